//! `read_file` and `show_file`: two faces of one read.

mod read;
mod read_file;
mod show_file;

pub use read_file::ReadFile;
pub use show_file::ShowFile;
