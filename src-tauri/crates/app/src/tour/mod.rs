//! A round that needs no model: the replies are scripted, and all else is real.

mod sample;
mod script;

pub use sample::{create_sample, is_sample};
pub use script::Script;
