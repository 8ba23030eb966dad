use std::sync::Arc;

use belay_protocol::*;

use crate::Result;
use crate::app::App;
use crate::settings::change_rules;

pub fn start(app: &Arc<App>, request: StartRound) -> Result<RoundStarted> {
    app.start_round(request)
}

pub fn stop(app: &App, request: InSession) -> Result<Done> {
    if app.settled(app.session(&request.session)?)?.running {
        app.request_stop(&request.session)?;
    }
    Ok(Done {})
}

pub fn answer(
    app: &App,
    AnswerApproval { session, call, allow, always, note, values }: AnswerApproval,
) -> Result<Done> {
    let session = app.settled(app.session(&session)?)?;
    let question = open_question(app, &session.id, &call)?.ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            "That call is not waiting for an answer.",
            "It has been answered already, or its round has ended.",
        )
    })?;
    if allow && !question.keys.is_empty() {
        if values.values().any(|value| value.contains('\0') || value.len() > 64 << 10) {
            return Err(Error::new(
                ErrorCode::BadRequest,
                "A value is over 64 KiB, or holds a NUL character.",
                "Enter it again.",
            ));
        }
        // Values never pass through the record, so they cannot reach another process.
        if !app.controls.supply(&session.id, &call, values) {
            return Err(Error::new(
                ErrorCode::BadRequest,
                "This round runs in another Belay process.",
                "Type the values there.",
            ));
        }
    }
    if allow && always {
        if question.always.is_empty() {
            return Err(Error::new(
                ErrorCode::BadRequest,
                "This question has to be asked every time.",
                "Allow it once.",
            ));
        }
        change_rules(&app.folders, |rules| {
            rules.extend(question.always.into_iter().filter(|rule| !rules.contains(rule)).collect::<Vec<_>>())
        })?;
        app.feed.send(Notice::SettingsChanged);
    }
    let note = note.filter(|note| !note.trim().is_empty());
    app.feed.append(&session.id, EventBody::ApprovalDecided { call, allowed: allow, note })?;
    Ok(Done {})
}

/// A round that waits for an answer records nothing else, so only the user's own events can follow its question.
fn open_question(app: &App, session: &str, call: &str) -> Result<Option<ApprovalRequest>> {
    use EventBody::*;
    let is_users = |body: &EventBody| {
        matches!(body, Reviewed { .. } | TypedStart { .. } | TypedEnd { .. } | Configured | StopJobsRequested)
    };
    for count in [1, 64, u32::MAX] {
        match app
            .feed
            .record
            .last_events(session, count)?
            .into_iter()
            .map(|event| event.body)
            .rfind(|body| !is_users(body))
        {
            Some(ApprovalAsked { call: asked, request }) if asked == call => return Ok(Some(request)),
            Some(_) => break,
            None => {}
        }
    }
    Ok(None)
}
