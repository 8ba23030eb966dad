use belay_protocol::{Error, ErrorCode};

use crate::platform::SHELL_NAME;

#[derive(Debug, thiserror::Error)]
pub enum ProcessError {
    #[error("{shell} could not be run: {0}.", shell = SHELL_NAME)]
    Shell(#[source] std::io::Error),
    #[error("The sandbox could not be set up: {0}.")]
    Sandbox(String),
    #[error("The command's log could not be written or read: {0}.")]
    Log(#[source] std::io::Error),
    #[error("The terminal could not be used: {0}.")]
    Terminal(String),
}

impl From<ProcessError> for Error {
    fn from(error: ProcessError) -> Self {
        let hint = match &error {
            ProcessError::Shell(cause) if cause.kind() == std::io::ErrorKind::ArgumentListTooLong => {
                "Put the command in a file, and run that."
            }
            ProcessError::Shell(_) => "Check that the shell is installed and on the PATH.",
            ProcessError::Sandbox(_) => "`belay doctor` says what this system offers.",
            ProcessError::Log(_) => "Check that the disk has room.",
            ProcessError::Terminal(_) => "Open another terminal.",
        };
        Self::new(ErrorCode::IoError, error.to_string(), hint)
    }
}
