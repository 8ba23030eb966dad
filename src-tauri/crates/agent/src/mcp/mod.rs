//! MCP servers: finding their tools, and calling them.

mod answering;
mod connection;
mod content;
mod definition;
mod faults;
mod oauth;
mod pace;
mod server;
mod servers;
mod tool;

pub(crate) use content::read_result;
pub use definition::{McpDefinition, McpEnvironment, Vault};
pub use oauth::PendingSignIn;
pub use server::Server as McpConnection;
pub use servers::Mcp;
pub use tool::{PREFIX, RemoteTool, tool_name};
