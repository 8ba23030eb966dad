//! A round's link to the record: its events go out through it, and its answers come back.

use std::sync::Arc;

use belay_agent::{Approver, Decision, EventSink};
use belay_protocol::{ApprovalRequest, Approvals, Error, EventBody};
use futures_util::future::BoxFuture;

use crate::Result;
use crate::app::App;
use crate::secrets::mask_key;

pub struct Recorder {
    pub app: Arc<App>,
    pub session: String,
    pub approvals: Approvals,
    /// The model's key, which never enters the record.
    pub key: Option<String>,
}

impl Recorder {
    fn mask(&self, mut event: EventBody) -> EventBody {
        let texts: Vec<&mut String> = match &mut event {
            EventBody::Instructions { text } | EventBody::CallOutput { text, .. } => vec![text],
            EventBody::RoundStart { prompt: text, .. } | EventBody::Retry { reason: text, .. } => vec![text],
            EventBody::RoundEnd { error: Some(error), .. } => vec![&mut error.message],
            EventBody::CallEnd { result, detail, .. } => {
                [Some(result), detail.output.as_mut(), detail.edit.as_mut().map(|edit| &mut edit.patch)]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            _ => Vec::new(),
        };
        for text in texts {
            *text = mask_key(std::mem::take(text), self.key.as_deref());
        }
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
            self.emit(EventBody::ApprovalAsked { call: call.to_owned(), request })?;
            if self.approvals != Approvals::Ask {
                let allowed = self.approvals == Approvals::Allow;
                let note = (!allowed).then(|| "This round runs without commands. Use the other tools.".to_owned());
                self.emit(EventBody::ApprovalDecided { call: call.to_owned(), allowed, note })?;
            }
            decision.await.map_err(Error::internal)
        })
    }
}
