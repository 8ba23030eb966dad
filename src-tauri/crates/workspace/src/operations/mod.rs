//! The seven file operations that write. A tool call, a typed command and a route all come here.
//! The doc comment of an argument is its description for a model.

mod files;
mod folders;
mod moves;
mod operation;

pub use files::{CreateFile, DeleteFile, ModifyFile};
pub use folders::{CreateDirectory, DeleteDirectory};
pub use moves::{MoveDirectory, MoveFile};
pub use operation::{Operation, complete};
