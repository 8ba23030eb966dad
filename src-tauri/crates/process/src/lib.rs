//! Runs a shell command to its end. It knows nothing of workspaces, history or models.

mod output;
#[cfg(unix)]
#[path = "unix.rs"]
mod platform;
#[cfg(windows)]
#[path = "windows.rs"]
mod platform;
mod run;

pub use output::{clean_output, cut_middle};
pub use platform::SHELL_NAME;
pub use run::{Command, Ending, Finished, ProcessError, find_program};
