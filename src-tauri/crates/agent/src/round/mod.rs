//! One prompt and all that follows from it. Every call gets a result, however the round ends.

mod asking;
mod compaction;
mod repetition;
mod state;
mod steps;
mod summary;

pub(crate) use state::call_end;
pub use state::{Ended, Limits, Round, interrupted_call};
