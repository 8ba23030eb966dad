//! A command's way from the model to its result: judged, confined, watched, run and compressed.

mod admitted;
mod confinement;
mod judgement;
mod report;
mod running;
mod spares;

pub use report::{job_state, output_for_model, report, stream_for_model, tail_of};
pub use running::{Ending, Request, seconds};
pub use spares::Spares;
