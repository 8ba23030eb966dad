//! The handlers of the method table, a file for each domain.

pub mod files;
pub mod history;
pub mod review;
pub mod rounds;
pub mod sessions;
pub mod settings;
pub mod system;
pub mod workspaces;
