//! A round's link to the app: its events go out through it, and its answers and its policy come back.

use std::sync::Arc;

use belay_agent::{Approver, Decision, EventSink, Host, Policy};
use belay_process::SharedMasks;
use belay_protocol::{ApprovalRequest, Approvals, Error, EventBody};
use futures_util::future::BoxFuture;

use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;
use crate::secrets::add_key_mask;

pub struct Recorder {
    pub app: Arc<App>,
    pub open: Arc<OpenWorkspace>,
    pub session: String,
    pub approvals: Approvals,
    pub no_sandbox: bool,
    /// The model's key, which never enters the record.
    pub key: Option<String>,
}

impl Recorder {
    /// Another session may have been given a secret since.
    pub fn renew_masks(&self) -> Result<()> {
        let mut masks = self.app.masks(&self.open.name)?;
        add_key_mask(&mut masks, self.key.as_deref());
        self.open.masks.extend(&masks);
        Ok(())
    }

    fn mask(&self, mut event: EventBody) -> EventBody {
        let texts: Vec<&mut String> = match &mut event {
            EventBody::Instructions { text, .. } | EventBody::CallOutput { text, .. } => vec![text],
            EventBody::RoundStart { prompt: text, .. } | EventBody::Retry { reason: text, .. } => vec![text],
            EventBody::Warning { message } => vec![message],
            EventBody::RoundEnd { error: Some(error), .. } => vec![&mut error.message],
            EventBody::CallEnd { result, detail, .. } => [result].into_iter().chain(&mut detail.output).collect(),
            _ => Vec::new(),
        };
        texts.into_iter().for_each(|text| self.open.masks.hide_in_output(text));
        event
    }
}

impl EventSink for Recorder {
    fn emit(&self, event: EventBody) -> Result<EventBody> {
        Ok(self.app.feed.append(&self.session, self.mask(event))?.body)
    }
}

impl Approver for Recorder {
    fn ask<'call>(&'call self, call: &'call str, request: ApprovalRequest) -> BoxFuture<'call, Result<Decision>> {
        Box::pin(async move {
            let decision = self.app.controls.expect_decision(&self.session, call);
            let needs_a_person = !request.keys.is_empty();
            self.emit(EventBody::ApprovalAsked { call: call.to_owned(), request })?;
            if self.approvals != Approvals::Ask {
                let allowed = self.approvals == Approvals::Allow && !needs_a_person;
                let note = (!allowed).then(|| "Nobody is there to answer in this round. Go on without it.".to_owned());
                self.emit(EventBody::ApprovalDecided { call: call.to_owned(), allowed, note })?;
            }
            decision.await.map_err(Error::internal)
        })
    }
}

impl Host for Recorder {
    fn policy(&self) -> Result<Policy> {
        self.renew_masks()?;
        let policy = self.app.policy(&self.open, &self.app.config()?, self.app.options(Some(&self.session))?);
        Ok(Policy { no_sandbox: self.no_sandbox, ..policy })
    }

    fn masks(&self) -> SharedMasks {
        self.open.masks.clone()
    }

    fn keep_secret(&self, key: &str, value: &str) -> Result<()> {
        self.app.masked_values(&self.open.name).add(key, value)?;
        self.renew_masks()
    }

    fn workspaces(&self) -> Result<Vec<String>> {
        Ok(self.app.feed.record.recent_workspaces(1000)?.into_iter().map(|(path, _)| path).collect())
    }

    fn register_workspace(&self, path: &str, registered: bool) -> Result<()> {
        let record = &self.app.feed.record;
        Ok(if registered { record.note_opened(path) } else { record.forget_opened(path) }?)
    }
}
