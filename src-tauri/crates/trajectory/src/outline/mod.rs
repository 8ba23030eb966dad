//! A session's events as rounds and steps.

mod building;
mod describing;
mod placed;

pub use placed::{Outline, Placed};
