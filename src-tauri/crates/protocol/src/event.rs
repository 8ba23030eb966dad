//! The record's events. Chat, the command line and the model's next request derive from them.

use serde_json::{Map, Value};

use crate::{ApprovalRequest, ChangedFile, EditDetail, Error, Mode, RepoSetup, Uncovered};

records! {
    pub struct Event {
        /// Rises through the whole record, with gaps.
        pub sequence: u64,
        pub session: String,
        /// Counts from 1. An event between rounds carries the latest round's number, and one
        /// before the first round carries 1.
        pub round: u32,
        /// Milliseconds since 1970.
        pub time: u64,
        #[serde(flatten)]
        pub body: EventBody,
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum EventBody {
        /// The system prompt. It is recorded once, so that later requests repeat it exactly.
        Instructions {
            text: String,
            #[serde(default)]
            #[ts(skip)]
            setup: Setup,
        },
        RoundStart {
            prompt: String,
            model: String,
            /// The replies are the tour's script, and no model wrote them.
            scripted: bool,
            #[serde(default)]
            #[ts(as = "Option<_>", optional)]
            setup: Setup,
            /// What the model is told of the ways in which the setup differs from the one before.
            #[serde(default)]
            #[ts(as = "Option<_>", optional)]
            briefing: String,
        },
        /// More of the reply that is streaming. The next `reply` replaces all such pieces.
        ReplyPiece { text: String, reasoning: String },
        /// The request failed and is sent again after a wait. Pieces streamed so far are void.
        Retry { reason: String, wait_ms: u64, attempt: u32 },
        /// A whole reply of the model. Each of its calls gets exactly one `call_end`.
        Reply { text: String, reasoning: String, calls: Vec<ToolCall>, usage: Option<Usage> },
        ApprovalAsked { call: String, request: ApprovalRequest },
        ApprovalDecided { call: String, allowed: bool, note: Option<String> },
        /// The call passed its gates and began.
        CallStart { call: String },
        /// More output of a running command, with its colour codes. `call_end` replaces all such
        /// pieces.
        CallOutput { call: String, text: String },
        CallEnd {
            call: String,
            tool: String,
            outcome: Outcome,
            /// The text that the model is sent.
            result: String,
            duration_ms: u64,
            detail: Box<CallDetail>,
        },
        /// The model does not take the images that it has read, so they are left out from here on.
        ImagesDropped,
        /// The user typed a command in the chat. It may come at any time, also within a round.
        TypedStart {
            id: String,
            text: String,
            /// The pid under which `jobs.read` has its output while it runs.
            job: Option<u32>,
        },
        TypedEnd {
            id: String,
            outcome: Outcome,
            /// In full and with its colour codes, cut in the middle only when it is huge.
            output: String,
            exit_code: Option<i32>,
            /// What the model is sent with the next prompt, if anything.
            for_model: Option<String>,
        },
        /// The session's agent, mode, folders or policy changed. `sessions.events` has them.
        Configured,
        /// Whichever process runs the session's jobs ends them.
        StopJobsRequested,
        /// Something that the user should know, which did not end the round.
        Warning { message: String },
        StopRequested,
        RoundEnd {
            stop: Stop,
            error: Option<Error>,
            /// As the round left them. `review.changes` has their present state.
            files: Vec<ChangedFile>,
            uncovered: Vec<Uncovered>,
        },
        /// The user kept, undid or redid changes. The model is told of all but keeping.
        Reviewed {
            action: ReviewAction,
            paths: Vec<String>,
            /// The old paths of the renamed files among them.
            #[serde(default)]
            #[ts(as = "Option<_>", optional)]
            renamed_from: Vec<String>,
            /// The earliest round whose changes it concerned.
            first_round: u32,
        },
        /// The conversation went back to just before the prompt of round `to_round`. That round
        /// and those up to this event stay in the record, and the model no longer sees them.
        CheckpointRestored {
            to_round: u32,
            /// The files that those rounds changed and that stay changed.
            files_kept: Vec<String>,
        },
    }

    pub struct ToolCall {
        /// Unique within the session.
        pub id: String,
        pub name: String,
        /// JSON, exactly as the model wrote it: it may be malformed.
        pub arguments: String,
        /// Fields of the provider's own, which go back to it as they came.
        #[serde(default, skip_serializing_if = "Map::is_empty")]
        #[ts(skip)]
        pub extra: Map<String, Value>,
    }

    pub struct Usage {
        pub input_tokens: u64,
        pub output_tokens: u64,
    }

    /// What a round runs as.
    #[derive(Default)]
    pub struct Setup {
        pub agent: String,
        pub mode: Mode,
        /// The folders that were added to the session.
        pub folders: Vec<String>,
        /// The tools that passed their gates.
        pub tools: Vec<String>,
    }

    pub struct Image {
        pub media_type: String,
        /// In base64.
        pub data: String,
    }

    /// What a person is shown of a call's result.
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct CallDetail {
        /// A few words, such as "88 lines" or "4 matches".
        #[serde(skip_serializing_if = "Option::is_none")]
        pub summary: Option<String>,
        /// For a call that wrote one file.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub edit: Option<EditDetail>,
        /// For a call that wrote several.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<_>")]
        pub edits: Vec<EditDetail>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub exit_code: Option<i32>,
        /// A command's output with its colour codes, cut in the middle only when it is huge.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub output: Option<String>,
        /// The command goes on as the job with this pid.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub job: Option<u32>,
        /// The image that the model was sent.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub image: Option<Image>,
        /// The card that `setup_repo` shows.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub repo_setup: Option<RepoSetup>,
        /// The id under which `sessions.original` has what was cut from the result.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub original: Option<String>,
        /// The versions of files that the model now knows, which guard them against a stale overwrite.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(skip)]
        pub seen_files: Vec<SeenFile>,
        /// The tools that the call added to the request.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<_>")]
        pub loaded: Vec<String>,
    }

    pub struct SeenFile {
        pub path: String,
        /// None once the model has deleted it.
        pub version: Option<String>,
        /// The result holds all of its text.
        pub whole: bool,
    }
}

words! {
    pub enum Outcome {
        Done,
        /// A bad call, a refusal by the tool, or a command whose exit code was not 0.
        Failed,
        Denied,
        /// Stopped by the user, or cut off by the end of Belay's process.
        Interrupted,
    }

    pub enum Stop {
        Done,
        Cancelled,
        /// The round reached its cap on tool rounds.
        Limit,
        Error,
    }

    pub enum ReviewAction {
        Keep,
        Unkeep,
        Undo,
        Redo,
    }
}
