use std::sync::Arc;

use belay_protocol::{AnswerApproval, Done, Error, ErrorCode, EventBody, InSession, RoundStarted, StartRound};

use crate::Result;
use crate::app::App;

pub fn start(app: &Arc<App>, request: StartRound) -> Result<RoundStarted> {
    app.start_round(request)
}

pub fn stop(app: &App, request: InSession) -> Result<Done> {
    if app.settled(app.session(&request.session)?)?.running {
        app.request_stop(&request.session)?;
    }
    Ok(Done {})
}

pub fn answer(app: &App, request: AnswerApproval) -> Result<Done> {
    let session = app.settled(app.session(&request.session)?)?;
    // A round that waits for an answer records nothing else, so its question is among the last events.
    let question = app.feed.record.last_events(&session.id, 64)?.into_iter().rev().find_map(|event| match event.body {
        EventBody::Reviewed { .. } => None,
        EventBody::ApprovalAsked { call, .. } => Some(Some(call)),
        _ => Some(None),
    });
    if question.flatten().as_ref() != Some(&request.call) {
        let message = "That call is not waiting for an answer.";
        return Err(Error::new(ErrorCode::NotFound, message, "It has been answered already, or its round has ended."));
    }
    let note = request.note.filter(|note| !note.trim().is_empty());
    app.feed.append(&session.id, EventBody::ApprovalDecided { call: request.call, allowed: request.allow, note })?;
    Ok(Done {})
}
