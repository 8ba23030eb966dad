//! An export's file, which appears whole or not at all.

use std::io;
use std::path::{Path, PathBuf};

use belay_database::is_sqlite_file;
use belay_protocol::{Error, ErrorCode};
use tempfile::NamedTempFile;

use crate::Result;

pub struct ExportFile {
    pub staged: NamedTempFile,
    path: PathBuf,
}

fn unwritable(path: &Path, cause: io::Error) -> Error {
    let (code, cause) = match cause.kind() {
        io::ErrorKind::NotFound => (ErrorCode::NotFound, "its folder does not exist".to_owned()),
        _ => (ErrorCode::IoError, cause.to_string()),
    };
    Error::new(
        code,
        format!("{} could not be written: {cause}.", path.display()),
        "Choose a folder that exists and has room.",
    )
}

impl ExportFile {
    pub fn create(path: &Path, may_overwrite: bool) -> Result<Self> {
        let existing = path.metadata().ok();
        let refusal = match &existing {
            Some(found) if !found.is_file() => {
                Some((ErrorCode::NotAFile, "is not a file", "Add a file's name to the path."))
            }
            Some(_) if is_sqlite_file(path).is_some() => {
                Some((ErrorCode::BadRequest, "is a database", "Choose another name."))
            }
            Some(_) if !may_overwrite => {
                Some((ErrorCode::AlreadyExists, "exists already", "Choose another name, or replace it."))
            }
            _ => None,
        };
        if let Some((code, cause, hint)) = refusal {
            return Err(Error::new(code, format!("{} {cause}.", path.display()), hint));
        }
        let open = |staged: &Path| std::fs::File::options().write(true).create_new(true).open(staged);
        let staged = tempfile::Builder::new()
            .prefix(".export-")
            .make_in(path.parent().unwrap_or(path), open)
            .map_err(|error| unwritable(path, error.kind().into()))?;
        if let Some(existing) = existing {
            staged.as_file().set_permissions(existing.permissions()).map_err(|error| unwritable(path, error))?;
        }
        Ok(Self { staged, path: path.to_owned() })
    }

    /// Gives its size.
    pub fn keep(self) -> Result<u64> {
        let file = self.staged.persist(&self.path).map_err(|error| unwritable(&self.path, error.error))?;
        Ok(file.metadata().map_err(|error| unwritable(&self.path, error))?.len())
    }
}
