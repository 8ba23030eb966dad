use std::io;

use belay_history::HistoryError;
use belay_protocol::{Error, ErrorCode};
use belay_storage::StorageError;

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    #[error(transparent)]
    History(#[from] HistoryError),
    #[error(transparent)]
    Storage(#[from] StorageError),
    #[error("The folder {0} does not exist.")]
    NoSuchFolder(String),
    #[error("{0} does not exist.")]
    NotFound(String),
    #[error("{0} is outside the workspace.")]
    Outside(String),
    #[error("{path} is inside {place}.")]
    Protected { path: String, place: &'static str },
    #[error("{0} is a folder.")]
    IsFolder(String),
    #[error("{0} is not a folder.")]
    NotFolder(String),
    #[error("{path} is {what}.")]
    NotText { path: String, what: String },
    #[error("{path} could not be read: {source}.")]
    Io { path: String, source: io::Error },
    #[error("{0} has changed on disk since it was read.")]
    ChangedOnDisk(String),
    #[error("The text to replace is empty.")]
    EmptyText,
    #[error("The text to replace is not in {path}.{nearest}")]
    TextNotFound { path: String, nearest: String },
    #[error("The text to replace is in {path} {count} times, at lines {lines}.")]
    AmbiguousText { path: String, count: usize, lines: String },
    #[error("The pattern is not valid: {0}")]
    BadPattern(String),
    #[error("Changes on disk cannot be watched: {0}.")]
    Watch(#[from] notify::Error),
}

impl WorkspaceError {
    pub(crate) fn reading(path: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |source| match source.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::NotFound(path.to_string()),
            _ => Self::Io { path: path.to_string(), source },
        }
    }
}

impl From<WorkspaceError> for Error {
    fn from(error: WorkspaceError) -> Self {
        use WorkspaceError::*;
        let message = error.to_string();
        let (code, hint) = match error {
            History(error) => return error.into(),
            Storage(error) => return error.into(),
            NoSuchFolder(_) => (ErrorCode::NotFound, "Check the path, or open another folder."),
            NotFound(_) => (ErrorCode::NotFound, "Check the path: it is relative to the workspace."),
            Outside(_) | Protected { .. } => (ErrorCode::OutsideWorkspace, "Use a path among the project's own files."),
            IsFolder(_) => (ErrorCode::NotAFile, "Name a file."),
            NotFolder(_) => (ErrorCode::NotADirectory, "Name a folder."),
            NotText { .. } => (ErrorCode::NotAFile, "Use a program that is made for it."),
            Io { .. } => (ErrorCode::IoError, "Check the path and its permissions."),
            ChangedOnDisk(_) => (ErrorCode::ChangedOnDisk, "Read it again first, so that the newer text is not lost."),
            EmptyText => (ErrorCode::BadRequest, "Quote the text that should change."),
            TextNotFound { .. } => (ErrorCode::BadRequest, "Quote it exactly, with its indentation."),
            AmbiguousText { .. } => (ErrorCode::BadRequest, "Quote more of the lines around it, or replace all."),
            BadPattern(_) => (ErrorCode::BadRequest, "Escape special characters with a backslash."),
            Watch(_) => (ErrorCode::IoError, "Raise the system's limit on file watches. Undo does not depend on them."),
        };
        Error::new(code, message, hint)
    }
}
