//! Listing, keeping, undoing and redoing what a session changed.

mod hunk_id;
mod keep;
mod listing;
mod patch;
mod plan;
mod redo;
mod reversal;
mod segment;
mod selection;
mod sides;
mod undo;
mod view;

pub use listing::StepSummary;
pub use plan::UndoOutcome;
pub(crate) use segment::{Cut, segments_of};
pub(crate) use selection::Followers;
