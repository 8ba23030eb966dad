//! A file for each tool. The doc comment of an argument is its description for the model.

mod code_search;
mod delete_file;
mod edit_file;
mod list_dir;
mod manage_file_history;
mod read_file;
mod run_shell;
mod written;

pub use code_search::CodeSearch;
pub use delete_file::DeleteFile;
pub use edit_file::EditFile;
pub use list_dir::ListDir;
pub use manage_file_history::ManageFileHistory;
pub use read_file::ReadFile;
pub use run_shell::RunShell;
