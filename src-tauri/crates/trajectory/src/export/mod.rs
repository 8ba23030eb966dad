//! A session as a file. It is written step by step, so a long one takes no more memory than its outline.

mod document;
mod html;
mod lines;
mod markdown;
mod prose;
mod writing;

pub use writing::Export;
