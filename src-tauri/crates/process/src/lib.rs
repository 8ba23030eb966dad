//! Commands, terminals, the command check and the sandbox. It knows nothing of workspaces, history
//! or models.

mod check;
mod compress;
mod environment;
mod errand;
mod error;
mod launch;
mod log;
mod masks;
mod output;
mod peer;
mod platform;
mod powershell;
mod run;
mod sandbox;
mod scrollback;
mod service;
mod spare;
mod terminal;

pub use check::{Part, check_command, check_command_on};
pub use compress::{Compressed, compress};
pub use environment::{
    find_program, is_login_environment_known, is_same_variable, login_environment, merge_environments, own_program,
    program_files, program_in, variable, withhold_variable,
};
pub use errand::{Errand, Ran};
pub use error::ProcessError;
pub use launch::Launch;
pub use log::{Output, remove_logs};
pub use masks::{Masks, SharedMasks};
pub use output::{clean_output, cut_middle};
pub use peer::{LARGEST_MESSAGE, Peer, PeerLines, PeerLog};
pub use platform::{
    Mark, SHELL_NAME, end_daemon, give_way, give_way_with_thread, is_root, let_window_go_first, limit_spare_memory,
    open_external_terminal, return_spare_memory,
};
pub use powershell::{powershell_arguments, without_cursor_question};
pub use run::{Progress, Run};
pub use sandbox::{Confinement, Sandbox, seatbelt_arguments};
pub use scrollback::{Piece, Scrollback};
pub use service::Service;
pub use spare::Spare;
pub use terminal::Terminal;
