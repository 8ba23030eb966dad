use belay_protocol::{EditDetail, RoundSummary, Step};

/// A step with what leads back to its events.
pub struct Placed {
    pub step: Step,
    /// The session whose events it is made of.
    pub session: String,
    pub events: Vec<u64>,
    /// The reply that asked for it or answered it, or else the event up to which the conversation goes.
    pub reply: Option<u64>,
    /// The order in which steps came to an end. A fork's copies have later numbers than the subagents that they name.
    pub order: (u64, u64),
    /// When that was, in milliseconds since 1970.
    pub ended: u64,
    /// What a file tool recorded of its changes, without the patches.
    pub edits: Vec<EditDetail>,
}

#[derive(Default)]
pub struct Outline {
    pub rounds: Vec<RoundSummary>,
    pub steps: Vec<Placed>,
    /// The sessions that its first steps were copied from, each with the event that follows the copies.
    pub origins: Vec<(String, u64)>,
}
