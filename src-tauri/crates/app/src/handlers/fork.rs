//! A copy of a conversation. The changes that it made stay with the original, to be reviewed there.

use std::path::Path;
use std::sync::Arc;

use belay_agent::{Conversation, interrupted_call};
use belay_history::{Gauge, HistoryError};
use belay_protocol::*;
use belay_storage::{StorageError, create_private_folder};

use super::sessions::complete;
use crate::Result;
use crate::app::App;
use crate::session_options::SessionOptions;

pub fn fork(app: &Arc<App>, mut request: ForkSession) -> Result<Session> {
    app.gauged(request.ticket.take().as_deref(), |gauge| fork_watched(app, request, gauge))
}

fn fork_watched(app: &Arc<App>, request: ForkSession, gauge: Gauge<'_>) -> Result<Session> {
    let ForkSession { session, before_round, step, .. } = request;
    let (original, record) = (app.settled(app.own_session(&session)?)?, &app.feed.record);
    if let Some(round) = before_round.filter(|round| !(1..=original.rounds).contains(round)) {
        let message = format!("Session {session} has no round {round}.");
        return Err(Error::new(ErrorCode::NotFound, message, format!("Its rounds are 1 to {}.", original.rounds)));
    }
    let end = before_round.or((original.running && step.is_none()).then_some(original.rounds));
    let mut events = if end == Some(1) { Vec::new() } else { record.brief_events(&session)? };
    let starts_there = |event: &Event| matches!(event.body, EventBody::RoundStart { .. }) && Some(event.round) == end;
    events.truncate(events.iter().position(starts_there).unwrap_or(events.len()));
    if let Some(step) = step {
        end_at(&mut events, app.replay(&original, 0)?.step(&step)?.step.moment);
    }
    for event in &mut events {
        if let EventBody::RoundEnd { files, uncovered, .. } = &mut event.body {
            (*files, *uncovered) = Default::default();
        }
    }
    let title = format!("{} (fork)", original.title.trim_end_matches(" (fork)"));
    let copy = record.create_session(&original.workspace, &title, &original.agent, None)?;
    let fill = || {
        link_all(&record.folder_of(&session), &record.folder_of(&copy))?;
        let count = events.len();
        let goes_on = |done| gauge.between(20, 100).pass(done, count).is_ok();
        Ok(record.fill_copy(&copy, &session, events, goes_on)?.then_some(()).ok_or(HistoryError::Cancelled)?)
    };
    if let Err(error) = fill() {
        app.index.delete_session(record, &copy)?;
        return Err(error);
    }
    record.change_options(&copy, None, |options: &mut SessionOptions| options.spent_before = 0.0)?;
    app.feed.append(&copy, EventBody::Forked { from: session, title: original.title })?;
    complete(app, app.session(&copy)?)
}

/// A round that this cuts gets an end, and each of its open calls a result.
fn end_at(events: &mut Vec<Event>, moment: u64) {
    let later = events.split_off(events.partition_point(|event| event.sequence <= moment));
    events.retain(|event| !matches!(event.body, EventBody::ReplyPiece { .. } | EventBody::CallOutput { .. }));
    let bound =
        events.iter().rfind(|event| matches!(event.body, EventBody::RoundStart { .. } | EventBody::RoundEnd { .. }));
    let (Some(Event { body: EventBody::RoundStart { .. }, .. }), Some(last)) = (bound, events.last().cloned()) else {
        return;
    };
    if let Some(end) = later.into_iter().next().filter(|next| matches!(next.body, EventBody::RoundEnd { .. })) {
        return events.push(end);
    }
    let unanswered =
        Conversation::from_events(events.clone(), "").unanswered().iter().map(interrupted_call).collect::<Vec<_>>();
    let end = EventBody::RoundEnd {
        stop: Stop::Cancelled,
        error: None,
        files: Vec::new(),
        uncovered: Vec::new(),
        limit: None,
        usage: None,
    };
    let added = |body| Event { body, session: String::new(), abridged: false, ..last };
    events.extend(unanswered.into_iter().chain([end]).map(added));
}

/// The originals of cut results never change, so the two sessions can share their bytes.
fn link_all(from: &Path, to: &Path) -> Result<(), StorageError> {
    for entry in std::fs::read_dir(from).into_iter().flatten().flatten() {
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        create_private_folder(to)?;
        if source.is_dir() {
            link_all(&source, &target)?;
        } else if std::fs::hard_link(&source, &target).is_err() {
            std::fs::copy(&source, &target).map_err(StorageError::at(&target))?;
        }
    }
    Ok(())
}
