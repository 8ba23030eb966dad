//! What a round needs from around it.

use std::collections::BTreeMap;
use std::sync::Arc;

use belay_code::{CodeMap, ServerSettings, Servers};
use belay_model::ToolSchema;
use belay_process::SharedMasks;
use belay_protocol::{
    AddedWorktree, ApprovalRequest, CallDetail, Error, EventBody, Outcome, Steering, ToolCall, Worktree,
};
use belay_workspace::Roots;
use futures_util::future::BoxFuture;

use crate::mcp::Mcp;
use crate::policy::Policy;
use crate::subagents::{Delegation, Subagent};

/// What changes when a session moves into a worktree, or out of one.
pub struct Place {
    pub roots: Roots,
    pub servers: Arc<Servers>,
    pub map: Arc<CodeMap>,
    pub mcp: Arc<Mcp>,
}

pub type JobRecorder = Box<dyn FnOnce(&belay_process::Run) -> Result<(), Error> + Send>;

/// What tools need of the app.
pub trait Host: Send + Sync {
    /// As it is now.
    fn policy(&self) -> Result<Policy, Error>;

    fn masks(&self) -> SharedMasks;

    /// The value is masked from now on, in every session.
    fn keep_secret(&self, key: &str, value: &str) -> Result<(), Error>;

    /// The registered workspaces.
    fn workspaces(&self) -> Result<Vec<String>, Error>;

    fn register_workspace(&self, path: &str, registered: bool) -> Result<(), Error>;
    fn server_settings(&self) -> Result<ServerSettings, Error>;
    fn enable_server(&self, id: &str, enabled: bool) -> Result<(), Error>;
    fn worktrees(&self) -> Result<Vec<Worktree>, Error>;
    fn enter_new_worktree(&self, branch: Option<String>, base: Option<String>) -> Result<AddedWorktree, Error>;
    /// Gives the workspace. None if the session was there already.
    fn leave_worktree(&self) -> Result<Option<String>, Error>;
    /// Where it works now.
    fn place(&self) -> Result<Place, Error>;
    /// Where a web search goes, and its key. It blocks.
    fn search_access(&self) -> Result<(reqwest::Url, String), Error>;
    /// While an agent drives the desktop.
    fn hide_window(&self, hides: bool);
    /// It records a job's end, which may come long after the round.
    fn job_recorder(&self) -> JobRecorder;
    /// Returns once it is running.
    fn start_subagent(&self, delegation: Delegation) -> Result<Subagent, Error>;
}

pub trait EventSink: Send + Sync {
    /// Stores the event, publishes it, and returns it as it was stored.
    fn emit(&self, event: EventBody) -> Result<EventBody, Error>;
}

pub trait ToolExecutor: Send + Sync {
    fn schemas(&self) -> Vec<ToolSchema>;

    fn only_reads(&self, call: &ToolCall) -> bool;
    fn may_run_together(&self, one: &ToolCall, next: &ToolCall) -> bool;
    /// A call that goes wrong is a result, of about `room` bytes at most. An error means that the round cannot go on.
    fn execute<'round>(
        &'round self,
        call: &'round ToolCall,
        room: usize,
    ) -> BoxFuture<'round, Result<CallResult, Error>>;
    /// The provider refuses these tools' schemas, so they are no longer among `schemas`.
    fn set_aside(&self, tools: &[String], reason: &str);
    /// The earlier results have left the model's context.
    fn forget_texts(&self);
    /// Waits for work in the background that the model has to hear of. None if there is none.
    fn outstanding_reports(&self) -> BoxFuture<'_, Option<String>>;
}

/// The user's hold on a running round, apart from Stop.
pub trait Supervisor: Send + Sync {
    /// What they have said since the last step.
    fn take_messages(&self) -> Vec<Steering>;
    fn has_messages(&self) -> bool;
    fn message_arrived(&self) -> BoxFuture<'_, ()>;
    fn has_spent_its_limit(&self) -> Result<bool, Error>;
}

pub enum Decision {
    /// With what the user typed for the request's keys.
    Allow {
        values: BTreeMap<String, String>,
        /// For each of its questions.
        answers: Vec<Vec<String>>,
    },
    Deny {
        note: Option<String>,
    },
}

pub trait Approver: Send + Sync {
    fn ask<'call>(&'call self, call: &'call str, request: ApprovalRequest)
    -> BoxFuture<'call, Result<Decision, Error>>;
}

#[derive(Clone, Debug)]
pub struct CallResult {
    pub outcome: Outcome,
    /// For the model.
    pub text: String,
    pub detail: CallDetail,
    /// Without the wait for an approval.
    pub duration: std::time::Duration,
}

impl CallResult {
    pub fn new(outcome: Outcome, text: impl Into<String>) -> Self {
        Self { outcome, text: text.into(), detail: CallDetail::default(), duration: Default::default() }
    }

    pub fn done(text: impl Into<String>, summary: String) -> Self {
        Self {
            detail: CallDetail { summary: Some(summary), ..CallDetail::default() },
            ..Self::new(Outcome::Done, text)
        }
    }
}

impl From<Error> for CallResult {
    fn from(error: Error) -> Self {
        Self::new(Outcome::Failed, error.to_string())
    }
}
