use std::sync::Arc;

use base64::Engine;
use belay_history::UndoOutcome;
use belay_protocol::*;
use belay_storage::FileLock;

use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;

/// The session's workspace, once the session is known to have that round.
pub(super) fn workspace_of(app: &App, session: &str, round: Option<u32>) -> Result<Arc<OpenWorkspace>> {
    let session = app.session(session)?;
    if let Some(round) = round.filter(|round| !(1..=session.rounds).contains(round)) {
        let message = format!("Session {} has no round {round}.", session.id);
        return Err(Error::new(ErrorCode::NotFound, message, format!("Its rounds are 1 to {}.", session.rounds)));
    }
    app.workspaces.of_session(&session.workspace)
}

pub fn changes(app: &App, request: ListChanges) -> Result<Changes> {
    Ok(workspace_of(app, &request.session, request.round)?.workspace.history.changes(&request)?)
}

pub fn diff(app: &App, request: ReadDiff) -> Result<FileDiff> {
    Ok(workspace_of(app, &request.session, request.round)?.workspace.history.diff(&request)?)
}

pub fn patch(app: &App, request: ListChanges) -> Result<Patch> {
    let bytes = workspace_of(app, &request.session, request.round)?.workspace.history.patch(&request)?;
    Ok(match String::from_utf8(bytes) {
        Ok(patch) => Patch { patch, base64: false },
        Err(error) => Patch { patch: base64::prelude::BASE64_STANDARD.encode(error.as_bytes()), base64: true },
    })
}

pub fn keep(app: &App, request: Keep) -> Result<Kept> {
    let files = workspace_of(app, &request.session, request.round)?.workspace.history.keep(&request)?;
    let action = if request.unkeep { ReviewAction::Unkeep } else { ReviewAction::Keep };
    app.feed.append(&request.session, reviewed(action, &files, request.round.unwrap_or(1)))?;
    Ok(Kept { files })
}

pub fn undo(app: &App, request: Undo) -> Result<UndoReport> {
    let open = workspace_of(app, &request.session, request.round)?;
    let _held = hold(app, &request.session, request.dry_run, request.stop_round)?;
    let outcome = open.workspace.history.undo(&request, &open.workspace.buffers)?;
    announce(app, &open, &request.session, ReviewAction::Undo, outcome)
}

pub fn redo(app: &App, request: Redo) -> Result<UndoReport> {
    let open = workspace_of(app, &request.session, request.round)?;
    let _held = hold(app, &request.session, request.dry_run, request.stop_round)?;
    let outcome = open.workspace.history.redo(&request, &open.workspace.buffers)?;
    announce(app, &open, &request.session, ReviewAction::Redo, outcome)
}

/// Files must not change under a model that is working on them. A dry run changes none.
fn hold(app: &App, session: &str, dry_run: bool, stop_round: bool) -> Result<Option<FileLock>> {
    (!dry_run).then(|| Ok(app.hold_session(session, stop_round)?.1)).transpose()
}

/// Tells the model and every window what an undo or redo did.
pub(super) fn announce(
    app: &App,
    open: &OpenWorkspace,
    session: &str,
    action: ReviewAction,
    outcome: UndoOutcome,
) -> Result<UndoReport> {
    let UndoOutcome { report, written } = outcome;
    if !written.is_empty() {
        open.announce_files(written.iter().map(ToString::to_string).collect());
    }
    if let Some(&first_round) = report.rounds.first().filter(|_| report.applied) {
        app.feed.append(session, reviewed(action, &report.files, first_round))?;
    }
    Ok(report)
}

fn reviewed(action: ReviewAction, files: &[ChangedFile], first_round: u32) -> EventBody {
    let paths = files.iter().map(|file| file.path.clone()).collect();
    EventBody::Reviewed {
        action,
        paths,
        renamed_from: files.iter().filter_map(|file| file.from.clone()).collect(),
        first_round,
    }
}
