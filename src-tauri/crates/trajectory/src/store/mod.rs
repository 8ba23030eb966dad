//! Every session and its events, in one SQLite file that processes share.

mod appending;
mod reading;
mod record;
mod sessions;
mod texts;
mod workspaces;

pub(crate) use reading::Located;
pub use reading::Span;
pub use record::Record;
pub(crate) use record::Result;
