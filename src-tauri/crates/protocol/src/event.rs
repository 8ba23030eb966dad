//! The record's events. Chat, the command line and the model's next request derive from them.

use serde_json::{Map, Value};

use crate::{ChangedFile, Error, Uncovered};

records! {
    pub struct Event {
        /// Rises through the whole record, with gaps.
        pub sequence: u64,
        pub session: String,
        /// Counts from 1. An event between rounds carries the latest round's number.
        pub round: u32,
        /// Milliseconds since 1970.
        pub time: u64,
        #[serde(flatten)]
        pub body: EventBody,
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum EventBody {
        /// The system prompt. It is recorded once, so that later requests repeat it exactly.
        Instructions { text: String },
        RoundStart {
            prompt: String,
            model: String,
            /// The replies are the tour's script, and no model wrote them.
            scripted: bool,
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
            detail: CallDetail,
        },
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

    pub struct ApprovalRequest {
        /// The question, such as "Run this command?".
        pub title: String,
        /// The command or path in question.
        pub subject: String,
        pub reason: String,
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
        #[serde(skip_serializing_if = "Option::is_none")]
        pub exit_code: Option<i32>,
        /// A command's output with its colour codes, cut in the middle only when it is huge.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub output: Option<String>,
        /// The version of a file that the model now knows, which guards it against a stale overwrite.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(skip)]
        pub seen: Option<SeenFile>,
    }

    pub struct SeenFile {
        pub path: String,
        /// None once the model has deleted it.
        pub version: Option<String>,
    }

    pub struct EditDetail {
        pub path: String,
        pub status: crate::FileStatus,
        pub added: u32,
        pub removed: u32,
        /// Unified hunks from their `@@` lines on, cut when long.
        pub patch: String,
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
