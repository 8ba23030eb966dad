//! Commands, terminals, the command check and the sandbox. It knows nothing of workspaces, history
//! or models.

mod check;
mod compress;
mod environment;
mod log;
mod masks;
mod output;
mod platform;
mod run;
mod sandbox;
mod scrollback;
mod terminal;

pub use check::{Part, check_command};
pub use compress::{Compressed, compress};
pub use environment::{find_program, login_environment, variable};
pub use log::Output;
pub use masks::Masks;
pub use output::{clean_output, cut_middle};
pub use platform::{SHELL_NAME, open_external_terminal};
pub use run::{Launch, Progress, Run};
pub use sandbox::{Confinement, Sandbox, seatbelt_arguments};
pub use scrollback::{Piece, Scrollback};
pub use terminal::Terminal;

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

impl From<ProcessError> for belay_protocol::Error {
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
        Self::new(belay_protocol::ErrorCode::IoError, error.to_string(), hint)
    }
}
