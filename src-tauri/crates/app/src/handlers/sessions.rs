use std::collections::BTreeSet;
use std::sync::Arc;

use belay_protocol::*;

use super::review::{announce, workspace_of};
use crate::Result;
use crate::app::App;

fn complete(app: &Arc<App>, session: Session) -> Result<Session> {
    let session = app.settled(session)?;
    app.outlive_round(&session);
    let pending_files = app.workspaces.of_session(&session.workspace)?.workspace.history.pending_files(&session.id)?;
    Ok(Session { pending_files, ..session })
}

pub fn list(app: &Arc<App>, request: InWorkspace) -> Result<Vec<Session>> {
    let paths = app.workspaces.paths(&request.workspace)?;
    app.feed
        .record
        .sessions(&paths.root().to_string_lossy())?
        .into_iter()
        .map(|session| complete(app, session))
        .collect()
}

pub fn events(app: &Arc<App>, request: ReadEvents) -> Result<SessionEvents> {
    let session = complete(app, app.session(&request.session)?)?;
    Ok(SessionEvents { events: app.feed.record.events(&session.id, request.after.unwrap_or(0))?, session })
}

pub fn restore_checkpoint(app: &App, request: RestoreCheckpoint) -> Result<CheckpointResult> {
    let RestoreCheckpoint { session: id, round, revert_files, on_conflict, resolutions, stop_round } = request;
    let open = workspace_of(app, &id, Some(round))?;
    let (session, _held) = app.hold_session(&id, stop_round)?;
    let prompt = standing_prompt(app.feed.record.events(&id, 0)?, round).ok_or_else(|| {
        let message = format!("Round {round} is no longer part of the conversation.");
        Error::new(ErrorCode::NotFound, message, "Choose a round that has not been rewound.")
    })?;
    let history = &open.workspace.history;
    let mut undo = None;
    if revert_files {
        let revert = Undo {
            session: id.clone(),
            round: Some(round),
            include_kept: true,
            on_conflict,
            resolutions,
            ..Undo::default()
        };
        undo = Some(announce(app, &open, &id, ReviewAction::Undo, history.undo(&revert, &open.workspace.buffers)?)?);
    }
    if undo.as_ref().is_some_and(|report| !report.applied) {
        return Ok(CheckpointResult { restored: false, prompt, undo });
    }
    let mut files_kept = BTreeSet::new();
    for round in round..=session.rounds {
        let mut files =
            history.changes(&ListChanges { session: id.clone(), round: Some(round), pending_only: false })?.files;
        files.retain(|file| file.state != ReviewState::Undone);
        files_kept.extend(files.into_iter().flat_map(|file| file.from.into_iter().chain([file.path])));
    }
    app.feed.append(&id, EventBody::CheckpointRestored { to_round: round, files_kept: Vec::from_iter(files_kept) })?;
    Ok(CheckpointResult { restored: true, prompt, undo })
}

/// None if an earlier restore has dropped the round.
fn standing_prompt(events: Vec<Event>, round: u32) -> Option<String> {
    events.into_iter().fold(None, |found, event| match event.body {
        EventBody::RoundStart { prompt, .. } if event.round == round => Some(prompt),
        EventBody::CheckpointRestored { to_round, .. } if to_round <= round => None,
        _ => found,
    })
}
