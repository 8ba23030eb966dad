//! What Belay knows of source code: its grammars, and outlines from them.

mod language;
mod outline;

pub use language::Language;
pub use outline::{Detail, OutlineLine, outline};
