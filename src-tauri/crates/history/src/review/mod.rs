//! Listing, keeping, undoing and redoing what a session changed.

mod composition;
mod hunk_id;
mod keep;
mod listing;
mod notes;
mod patch;
mod plan;
mod redo;
mod reversal;
mod rewind;
mod segment;
mod selection;
mod sides;
mod undo;
mod view;

pub use plan::UndoOutcome;
pub use rewind::{Rewound, StepSummary};
pub(crate) use segment::{Cut, segments_of};
pub(crate) use selection::Followers;
pub(crate) use sides::Comparison;
pub use sides::{Version, compare};
