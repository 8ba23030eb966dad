//! The round loop, agents, the registry of tools, approvals, and the tools.
//!
//! It reaches no record, vendor or window: a round is handed a model, an executor and a sink.

mod call;
mod commands;
mod context;
mod conversation;
mod definitions;
mod edit_detail;
mod executor;
mod instructions;
mod jobs;
mod policy;
mod ports;
mod reference;
mod registry;
mod round;
mod terminals;
mod tool;
mod tools;
mod wording;

pub use commands::{output_for_model, stream_for_model};
pub use context::Context;
pub use conversation::{Conversation, Knowledge};
pub use definitions::{AgentLibrary, DEFAULT_AGENT, parse_definition};
pub use executor::Executor;
pub use instructions::{briefing, instructions};
pub use jobs::{Job, Jobs};
pub use policy::Policy;
pub use ports::{Approver, CallResult, Decision, EventSink, Host, ToolExecutor};
pub use reference::tool_reference;
pub use registry::{Circumstances, Registry};
pub use round::{Limits, Round, interrupted_call};
pub use terminals::Terminals;
pub use tools::{OPERATIONS, Operated, is_tool, operate_as_user, read_original};
