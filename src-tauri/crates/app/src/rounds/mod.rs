//! Running rounds: starting one, reaching into it from any process, and tidying up after a crash.

mod controls;
mod launch;
mod lifecycle;
mod recorder;

pub use controls::Controls;
