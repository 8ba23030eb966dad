use crate::*;

parameters! {
    pub struct InSession {
        pub session: String,
    }

    pub struct ReadEvents {
        pub session: String,
        /// Only events with a higher sequence number.
        pub after: Option<u64>,
        /// Only the rounds before this one.
        pub before_round: Option<u32>,
        /// Only the latest whole rounds that hold about this many events, or about 2 MiB of them, and one round at least.
        pub latest: Option<u32>,
        /// Leave out large results, outputs and images. Such an event is `abridged`.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub brief: bool,
    }

    pub struct ReadEvent {
        pub session: String,
        pub sequence: u64,
    }

    pub struct ListSessions {
        pub workspace: String,
        /// Only the archived ones, or only the others. The default is both.
        pub archived: Option<bool>,
        /// Only those whose title holds this text, in any case.
        pub title: Option<String>,
        pub limit: Option<u32>,
        /// The id of the last session of the page before.
        pub after: Option<String>,
    }

    /// What is left out stays as it is.
    pub struct LabelSession {
        pub session: String,
        /// One line of up to 200 characters.
        pub title: Option<String>,
        pub archived: Option<bool>,
    }

    pub struct RelinkSessions {
        pub workspace: String,
        /// Where the project was, as `sessions.moved` gives it.
        pub from: String,
        /// For `calls.cancel` and `progress` notices.
        pub ticket: Option<String>,
    }

    pub struct StartRound {
        pub workspace: String,
        /// Leave it out to start a session.
        pub session: Option<String>,
        /// `/compact`, `/continue`, `/init` and a skill's `/NAME` are carried out, and each `@PATH`,
        /// `@"PATH"` or `@PATH:FIRST-LAST` that exists is attached.
        pub prompt: String,
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub attachments: Vec<Attachment>,
        /// For this round. The default is the session's own, or the one in the settings.
        pub provider: Option<String>,
        /// Another model of that provider, for this round.
        pub model: Option<String>,
        /// For this round.
        pub effort: Option<Effort>,
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub approvals: Approvals,
        /// The session keeps it. The default is the session's own, or `coder`.
        pub agent: Option<String>,
        /// The session keeps it. The default is the session's own, or `build`.
        pub mode: Option<Mode>,
        /// Commands run as on a system that has no sandbox.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub no_sandbox: bool,
        /// Count the workspace as trusted for this round.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub trust: bool,
        /// Move the session into a new worktree first.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub worktree: bool,
        /// End the session's jobs before the round's last event.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub stop_jobs: bool,
    }

    /// What is left out stays as it is.
    pub struct ConfigureSession {
        pub workspace: String,
        /// Leave it out to start a session.
        pub session: Option<String>,
        pub agent: Option<String>,
        pub mode: Option<Mode>,
        /// A folder outside the workspace, which tools may then use and Undo covers.
        pub add_folder: Option<String>,
        /// Tools lose it. What they changed there can still be undone.
        pub remove_folder: Option<String>,
        /// A worktree's `folder` to work in, or empty to go back to the workspace. A running round is `busy`.
        pub worktree: Option<String>,
        /// The tool that `policy` is for.
        pub tool: Option<String>,
        /// With `tool`: leave it out to go by the settings again.
        pub policy: Option<Permission>,
        /// Empty goes by the settings again. Setting it without `model` takes that provider's model.
        pub provider: Option<String>,
        /// Empty goes by the provider again.
        pub model: Option<String>,
        pub effort: Option<Effort>,
    }

    pub struct ForkSession {
        pub session: String,
        /// The copy ends just before this round's prompt. The default is after the last round that has ended.
        pub before_round: Option<u32>,
        /// The copy ends with this step of the trajectory, also within a round. For a subagent's step, with the call that began it.
        pub step: Option<String>,
        /// For `calls.cancel` and `progress` notices.
        pub ticket: Option<String>,
    }

    pub struct ReadOriginal {
        pub session: String,
        /// From a call's `detail.original`.
        pub id: String,
        /// The first line, from 1.
        pub offset: Option<u64>,
        /// How many lines. At most 1 MiB is returned.
        pub limit: Option<u64>,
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
        /// Stop the session's jobs before files are reverted.
        #[serde(default)]
        #[ts(as = "Option<_>")]
        pub stop_jobs: bool,
        /// For `calls.cancel` and `progress` notices.
        pub ticket: Option<String>,
    }
}

records! {
    pub struct Session {
        pub id: String,
        pub workspace: String,
        pub title: String,
        pub agent: String,
        pub mode: Mode,
        /// The absolute paths of the folders that were added to it. A changed file in one of them is
        /// named by its absolute path.
        pub folders: Vec<String>,
        /// The worktree in which it works now, and from which its calls' relative paths start.
        pub worktree: Option<String>,
        /// Every worktree that it or its subagents have worked in. A changed file in one is named by its absolute path.
        pub worktrees: Vec<String>,
        pub rounds: u32,
        /// Milliseconds since 1970.
        pub updated: u64,
        pub running: bool,
        /// How many files have changes that are neither kept nor undone.
        pub pending_files: u32,
        /// Its round waits for an approval or an answer.
        pub needs_you: bool,
        /// How its latest round ended.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub stop: Option<Stop>,
        /// For a subagent, which is not listed and takes no prompt: the session that started it.
        pub parent: Option<String>,
        /// Of all its rounds and subagents.
        pub usage: Usage,
        /// Null for the default one.
        pub provider: Option<String>,
        /// Null for the provider's.
        pub model: Option<String>,
        pub effort: Effort,
        /// It is out of the usual list until its next round, and is still found by a search.
        pub archived: bool,
    }

    pub struct SessionEvents {
        pub session: Session,
        pub events: Vec<Event>,
        /// `latest` left earlier rounds out. This is the `before_round` that reads them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub earlier: Option<u32>,
    }

    /// A folder that has sessions and is gone.
    pub struct MovedProject {
        pub path: String,
        pub sessions: u32,
        /// When its latest session was, in milliseconds since 1970.
        pub updated: u64,
        /// Its name or its files are like this workspace's.
        pub likely: bool,
    }

    pub struct Relinked {
        pub sessions: u32,
    }

    pub struct Original {
        pub text: String,
        /// The `offset` of the rest. Null at the end.
        pub next: Option<u64>,
        /// Of the whole.
        pub lines: u64,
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
        pub attachments: Vec<Attachment>,
        pub undo: Option<UndoReport>,
    }
}
