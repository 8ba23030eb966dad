//! How anything is kept in the data folder: versioned, private to its owner, and safe to share
//! between processes. It knows nothing of what is stored.

mod database;
mod error;
mod files;
mod lock;
mod originals;
mod rotating_log;
mod system;

pub use database::{Durability, Opened, mark_if_damaged, open_database, release_cache};
pub use error::StorageError;
pub use files::{create_private_folder, read_document, write_atomically, write_document};
pub use lock::FileLock;
pub use originals::{OriginalText, Originals};
pub use rotating_log::append_to_log;
pub use system::{System, canonical, may_stand_for, other_spelling, spelling_among};

/// Milliseconds since 1970.
pub fn now_milliseconds() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
}
