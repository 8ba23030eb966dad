use crate::{Event, OnConflict, Resolution, UndoReport};

parameters! {
    pub struct InSession {
        pub session: String,
    }

    pub struct ReadEvents {
        pub session: String,
        /// Only events with a higher sequence number.
        pub after: Option<u64>,
    }

    pub struct StartRound {
        pub workspace: String,
        /// Leave it out to start a session.
        pub session: Option<String>,
        pub prompt: String,
        /// Another model of the configured provider.
        pub model: Option<String>,
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub approvals: Approvals,
    }

    pub struct AnswerApproval {
        pub session: String,
        pub call: String,
        pub allow: bool,
        /// Passed to the model with a denial.
        pub note: Option<String>,
    }

    pub struct RestoreCheckpoint {
        pub session: String,
        /// The conversation goes back to just before this round's prompt.
        pub round: u32,
        /// Take back the files changed since, kept ones too, or leave them as they are.
        pub revert_files: bool,
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub on_conflict: OnConflict,
        /// Choices for single files, which come before `on_conflict`.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub resolutions: Vec<Resolution>,
        /// Stop the session's running round first. Without it, one is a `busy` error.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub stop_round: bool,
    }
}

words! {
    /// How a round's questions are answered.
    #[derive(Default)]
    pub enum Approvals {
        #[default]
        Ask,
        Deny,
        Allow,
    }
}

records! {
    pub struct Session {
        pub id: String,
        pub workspace: String,
        pub title: String,
        pub agent: String,
        pub rounds: u32,
        /// Milliseconds since 1970.
        pub updated: u64,
        pub running: bool,
        /// How many files have changes that are neither kept nor undone.
        pub pending_files: u32,
    }

    pub struct SessionEvents {
        pub session: Session,
        pub events: Vec<Event>,
    }

    pub struct RoundStarted {
        pub session: String,
        pub round: u32,
    }

    pub struct CheckpointResult {
        /// False when a conflict stopped it, and nothing changed.
        pub restored: bool,
        /// That round's prompt, for the composer.
        pub prompt: String,
        pub undo: Option<UndoReport>,
    }
}
