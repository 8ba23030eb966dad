//! The round loop, the registry of tools, and the tools.
//!
//! It reaches no storage, vendor or window: a round is handed a model, an executor and a sink.

mod conversation;
mod executor;
mod instructions;
mod ports;
mod registry;
mod round;
mod tool;
mod tools;

pub use conversation::Conversation;
pub use executor::Executor;
pub use instructions::instructions;
pub use ports::{Approver, CallResult, Decision, EventSink, ToolExecutor};
pub use round::{Limits, Round, interrupted_call};
