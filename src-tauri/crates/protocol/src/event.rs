//! The record's events. Chat, the command line and the model's next request derive from them.

use serde_json::{Map, Value};

use crate::*;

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
        /// Its large texts are cut to their two ends, and an image has no data. `sessions.event` gives it whole.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<_>", optional)]
        pub abridged: bool,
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
            #[serde(default)]
            #[ts(as = "Option<_>", optional)]
            kind: RoundKind,
            #[serde(default)]
            #[ts(as = "Option<_>", optional)]
            provider: String,
            /// What the model is sent in place of a prompt that calls a skill or a command.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            expansion: Option<String>,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            #[ts(as = "Option<_>", optional)]
            attachments: Vec<Attachment>,
        },
        /// More of the reply that is streaming. The next `reply` replaces all such pieces.
        ReplyPiece { text: String, reasoning: String },
        /// The request failed and is sent again after a wait. Pieces streamed so far are void.
        Retry { reason: String, wait_ms: u64, attempt: u32 },
        /// A whole reply of the model. Each of its calls gets exactly one `call_end`.
        Reply {
            text: String,
            reasoning: String,
            calls: Vec<ToolCall>,
            usage: Option<Usage>,
            /// With this reply in it.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            context: Option<ContextUse>,
            #[serde(default)]
            #[ts(skip)]
            native: Native,
        },
        /// A round has one open question at a time. A subagent's question is asked and answered in its
        /// parent's session, under a `call` of its own, and the subagent's session keeps a copy.
        ApprovalAsked {
            call: String,
            request: ApprovalRequest,
            /// The session of the subagent that asks.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            subagent: Option<String>,
        },
        ApprovalDecided {
            call: String,
            allowed: bool,
            note: Option<String>,
            /// For each of the request's questions.
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            #[ts(as = "Option<_>", optional)]
            answers: Vec<Vec<String>>,
        },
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
        ImagesDropped {
            /// Another model is sent them again. Empty for all.
            #[serde(default)]
            #[ts(skip)]
            speaker: String,
        },
        /// The provider refused these MCP tools' schemas, so it is no longer sent them.
        ToolsSetAside { tools: Vec<String> },
        /// The external agent's own name for this session, by which it takes the conversation up again.
        ExternalSession { agent: String, id: String },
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
        /// A job of the agent's has ended. It may come at any time, also after its round, and the model is not sent it.
        JobEnded {
            pid: u32,
            command: String,
            /// Null for one that was stopped.
            exit_code: Option<i32>,
            /// As a typed command's.
            output: String,
        },
        /// The session's title, archiving, agent, mode, folders or policy changed. `sessions.events` has them.
        Configured,
        /// Whichever process runs the session's jobs ends them.
        StopJobsRequested,
        /// Something that the user should know, which did not end the round.
        Warning { message: String },
        StopRequested,
        /// What the round is waiting for, such as a local model that is loading. It holds until the next event.
        Waiting { message: String },
        /// It waits for the round's next step. One that the round's end finds undelivered never reaches the model.
        MessageQueued { message: Steering },
        MessageWithdrawn { id: String },
        MessageDelivered { message: Steering },
        /// Belay's own words to the model within a round, such as a subagent's report.
        ModelTold { text: String },
        /// The model is writing a summary. `compacted` follows, unless the round ends first.
        Compacting,
        /// From here on the model is sent the summary in place of the earlier messages, which stay in the record.
        Compacted {
            summary: String,
            tokens_before: u64,
            usage: Option<Usage>,
            context: ContextUse,
            /// How many of the latest messages stay as they are.
            #[ts(skip)]
            kept: u32,
            /// The system prompt from here on.
            #[ts(skip)]
            instructions: String,
            /// The summary as the model is sent it.
            #[ts(skip)]
            message: String,
        },
        /// The server has said that this model's window is smaller than was assumed.
        WindowFound { speaker: String, assumed: u64, tokens: u64 },
        /// The `agent` call began a session of its own, whose events are published like any other's.
        SubagentStarted { call: String, subagent: String, agent: String, background: bool },
        SubagentEnded { subagent: String, stop: Stop, usage: Usage },
        /// The events before this one are copies from that session, where their changes stay to be reviewed.
        Forked { from: String, title: String },
        RoundEnd {
            stop: Stop,
            error: Option<Error>,
            /// As the round left them. `review.changes` has their present state.
            files: Vec<ChangedFile>,
            uncovered: Vec<Uncovered>,
            /// Which one, when `stop` is `limit`. `/continue` goes on.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            limit: Option<Limit>,
            /// Of the whole round, with its subagents and summaries.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            usage: Option<Usage>,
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

    /// What only the model that wrote a reply may be sent again.
    #[derive(Default)]
    #[serde(default)]
    pub struct Native {
        /// Its protocol, server and name. Empty for a reply that may go to any Chat Completions server.
        pub speaker: String,
        /// Signed or encrypted reasoning, as the protocol gave it.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[ts(skip)]
        pub parts: Vec<Value>,
        /// The server refused the reasoning of the replies before this one, so that is not sent again.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        #[ts(skip)]
        pub forgets_earlier: bool,
    }

    /// What a round runs as.
    #[derive(Default)]
    pub struct Setup {
        pub agent: String,
        pub mode: Mode,
        /// The folders that were added to the session.
        pub folders: Vec<String>,
        /// The worktree in which the round begins. Relative paths in its calls start there, until one has `moved_to`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub worktree: Option<String>,
        /// The tools that passed their gates.
        pub tools: Vec<String>,
        /// The skills that the model was told of.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<_>", optional)]
        pub skills: Vec<String>,
        /// The MCP servers that the model was told of.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(skip)]
        pub servers: Vec<String>,
        /// A digest of the AGENTS.md files in the system prompt.
        #[serde(default)]
        #[ts(skip)]
        pub guidance: String,
        #[serde(default)]
        #[ts(skip)]
        pub date: String,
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
        /// The image that the call gave. A model without vision is not sent it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub image: Option<Image>,
        /// The image is for people alone.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(skip)]
        pub image_withheld: bool,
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
        /// The nested AGENTS.md files that came with the result.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<_>")]
        pub guides: Vec<String>,
        /// The folder in which the session works from this call on: a worktree, or its workspace again.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub moved_to: Option<String>,
        /// The whole checklist, as `manage_todo` left it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub todos: Option<Vec<Todo>>,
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
        Limit,
        Error,
    }

    pub enum Limit {
        /// `max_tool_rounds`.
        ToolRounds,
        /// The session has spent its limit. Going on allows as much again.
        Spending,
        /// The same call failed again and again.
        Loop,
    }

    pub enum ReviewAction {
        Keep,
        Unkeep,
        Undo,
        Redo,
    }
}

/// The name of a call in the session that the user has before them, where a subagent's calls are too.
pub fn call_key(subagent: Option<&str>, call: &str) -> String {
    subagent.map_or_else(|| call.to_owned(), |session| format!("{session}:{call}"))
}
