//! A round and its subagents ask one question at a time, all in the session that the user has before them.

use belay_agent::{Approver, Decision, EventSink};
use belay_protocol::{ApprovalRequest, Approvals, Error, EventBody};
use futures_util::future::BoxFuture;

use super::recorder::Recorder;
use crate::Result;

/// Closes a subagent's question if the subagent is stopped while it waits.
struct Unanswered<'call> {
    recorder: &'call Recorder,
    call: Option<String>,
}

fn decided(call: &str, allowed: bool, note: Option<String>) -> EventBody {
    EventBody::ApprovalDecided { call: call.to_owned(), allowed, note, answers: Vec::new() }
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        let Recorder { app, family, .. } = self.recorder;
        if let Some(Err(error)) =
            self.call.take().map(|call| app.feed.append(&family.session, decided(&call, false, None)))
        {
            app.feed.report(error);
        }
    }
}

impl Approver for Recorder {
    fn ask<'call>(&'call self, call: &'call str, request: ApprovalRequest) -> BoxFuture<'call, Result<Decision>> {
        Box::pin(async move {
            let (feed, family) = (&self.app.feed, &self.family);
            let _turn = family.asking.lock().await;
            let subagent = self.is_subagent().then(|| self.session.clone());
            let shown = belay_protocol::call_key(subagent.as_deref(), call);
            let decision = self.app.controls.expect_decision(&family.session, &shown);
            let needs_a_person = !request.keys.is_empty() || !request.questions.is_empty();
            if self.is_subagent() {
                self.emit(EventBody::ApprovalAsked {
                    call: call.to_owned(),
                    request: request.clone(),
                    subagent: None,
                })?;
            }
            feed.append(&family.session, EventBody::ApprovalAsked { call: shown.clone(), request, subagent })?;
            let mut unanswered = Unanswered { recorder: self, call: self.is_subagent().then(|| shown.clone()) };
            if family.approvals != Approvals::Ask {
                let allowed = family.approvals == Approvals::Allow && !needs_a_person;
                let note = (!allowed).then(|| "Nobody is there to answer in this round. Go on without it.".to_owned());
                feed.append(&family.session, decided(&shown, allowed, note))?;
            }
            let decision = decision.await.map_err(Error::internal)?;
            if unanswered.call.take().is_some() {
                self.emit(match &decision {
                    Decision::Allow { .. } => decided(call, true, None),
                    Decision::Deny { note } => decided(call, false, note.clone()),
                })?;
            }
            Ok(decision)
        })
    }
}
