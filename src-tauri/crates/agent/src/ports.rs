//! What a round needs from around it.

use std::collections::BTreeMap;

use belay_model::ToolSchema;
use belay_process::SharedMasks;
use belay_protocol::{ApprovalRequest, CallDetail, Error, EventBody, Outcome, ToolCall};
use futures_util::future::BoxFuture;

use crate::policy::Policy;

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
}

pub trait EventSink: Send + Sync {
    /// Stores the event, publishes it, and returns it as it was stored.
    fn emit(&self, event: EventBody) -> Result<EventBody, Error>;
}

pub trait ToolExecutor: Send + Sync {
    fn schemas(&self) -> Vec<ToolSchema>;

    /// A call that goes wrong is a result. An error means that the round cannot go on.
    fn execute<'round>(&'round self, call: &'round ToolCall) -> BoxFuture<'round, Result<CallResult, Error>>;
}

pub enum Decision {
    /// With what the user typed for the request's keys.
    Allow {
        values: BTreeMap<String, String>,
    },
    Deny {
        note: Option<String>,
    },
}

pub trait Approver: Send + Sync {
    fn ask<'call>(&'call self, call: &'call str, request: ApprovalRequest)
    -> BoxFuture<'call, Result<Decision, Error>>;
}

#[derive(Debug)]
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
