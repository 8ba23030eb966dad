use std::io;
use std::path::{Path, PathBuf};

use belay_protocol::{Error, ErrorCode};

#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("{} could not be used: {source}.", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("Belay's data could not be read or written: {0}.")]
    Database(#[from] rusqlite::Error),
    #[error("{} has format {found}, and this Belay reads up to format {known}.", path.display())]
    Newer { path: PathBuf, found: u32, known: u32 },
    #[error("{} is damaged: {cause}.", path.display())]
    Damaged { path: PathBuf, cause: String },
}

impl StorageError {
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

pub(crate) fn is_corruption(error: &rusqlite::Error) -> bool {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase))
}

impl From<StorageError> for Error {
    fn from(error: StorageError) -> Self {
        let (code, hint) = match &error {
            StorageError::Newer { .. } => (ErrorCode::NewerFormat, "Update Belay. The data was left as it is."),
            StorageError::Damaged { .. } => (ErrorCode::Damaged, "Repair the file, or move it away to start afresh."),
            StorageError::Database(cause) if is_corruption(cause) => {
                (ErrorCode::Damaged, "Start Belay again: it sets the damaged file aside and begins a new one.")
            }
            _ => (ErrorCode::IoError, "Check that the disk has room and that Belay's data folder is writable."),
        };
        Error::new(code, error.to_string(), hint)
    }
}
