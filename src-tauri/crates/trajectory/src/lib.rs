//! The record: every session and its events, in one SQLite file that processes share.
//! It stores and returns events, and knows nothing of what produces them.

mod record;

pub use record::Record;
