//! What Belay keeps for the Database panel. Nothing here is handed to the agent.

mod command;
mod connections;
mod history;

pub use command::{CommandQuery, QueryEnd};
pub use connections::{Connections, Stored, locate};
pub use history::{NewQuery, QueryHistory};
