//! A folder as tools and the editor see it: paths that stay inside it, text files, unsaved text,
//! search and watching. It writes only through a step of the history, and knows no model or session.

mod buffers;
mod editing;
mod error;
mod listing;
mod paths;
mod search;
mod text_file;
mod watch;
mod workspace;

pub use editing::{Replacement, replace_text};
pub use error::WorkspaceError;
pub use listing::{TreeListing, fuzzy_matches};
pub use paths::{Access, Paths};
pub use search::{Grep, Matches};
pub use text_file::{MAX_TEXT_BYTES, TextFile, encode_like, version_of};
pub use watch::{Watch, WatchEvent};
pub use workspace::Workspace;

type Result<T, E = WorkspaceError> = std::result::Result<T, E>;
