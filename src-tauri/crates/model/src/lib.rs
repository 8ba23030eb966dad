//! One conversation type, and a module for each provider protocol. It knows no tool, workspace or
//! storage.

mod chat;
mod conversation;
mod endpoint;
mod error;
mod server_events;
mod text_calls;

pub use chat::{ChatCompletions, ReplyAssembler};
pub use conversation::{Message, Model, Piece, Reply, Request, ToolSchema};
pub use endpoint::{BaseUrl, Endpoint};
pub use error::ModelError;
pub use server_events::EventParser;
