//! Composes Belay. The window's backend, the loopback server and the command line each hold an [`App`] and
//! reach it through the method table alone.

mod app;
mod commit_message;
mod databases;
mod dispatch;
mod export_file;
mod feed;
mod folders;
mod frames;
mod handlers;
mod language_support;
mod launches;
mod lineage;
mod logbook;
mod masked_values;
mod models;
mod open_workspaces;
mod origins;
mod progress;
mod reach;
mod replay;
mod repositories;
mod rounds;
mod secrets;
mod server;
mod session_history;
mod session_options;
mod sessions;
mod settings;
mod tickets;
mod tour;
mod trace_format;
mod traces;
mod window_backend;
mod worktrees;

pub use app::App;
pub use belay_database::{Cancel, Layout};
pub use belay_process::{let_window_go_first, return_spare_memory};
pub use belay_storage::canonical;
pub use databases::{CommandQuery, QueryEnd};
pub use feed::Notices;
pub use handlers::system::desktop_program;
pub use handlers::typed::describe_mcp_server;
pub use server::{Server, missing_ui};
pub use window_backend::serve_window;

type Result<T, E = belay_protocol::Error> = std::result::Result<T, E>;

/// Text as people save it, in any encoding. None for binary data.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    belay_history::text::decode(bytes).map(|decoded| decoded.text)
}

/// Belay runs itself to read a PDF or hold a SQLite file. `belay` calls this first, and exits with what it returns.
pub fn act_as_helper_if_asked() -> Option<std::process::ExitCode> {
    belay_workspace::read_pdf_if_asked().or_else(belay_database::serve_sqlite_if_asked)
}
