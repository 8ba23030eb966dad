//! Agents that are programs of their own, and speak the Agent Client Protocol.

mod calls;
mod link;
mod links;
mod prompt;
mod round;

pub use links::ExternalAgents;
pub use round::ExternalRound;
