//! Agents: Markdown files with YAML front matter.

mod library;
mod parse;

pub use library::{AgentLibrary, DEFAULT_AGENT};
pub use parse::parse_definition;
