//! Sessions are found by their workspace's path, so those of a project that was moved have to be given its new one.

use std::path::Path;

use belay_protocol::*;
use belay_storage::StorageError;

use crate::Result;
use crate::app::App;
use crate::origins::Origin;

const PATHS_COMPARED: usize = 40;

/// A worktree that was removed has not moved.
fn gone(app: &App) -> Result<Vec<MovedProject>> {
    let is_gone = |path: &Path| {
        // The record has canonical paths, so a link there was left by a move.
        (path.is_symlink() || path.try_exists().is_ok_and(|exists| !exists))
            && app.origins().of(path).is_ok_and(|origin| origin.is_none())
    };
    Ok(app
        .feed
        .record
        .projects()?
        .into_iter()
        .filter(|project| is_gone(Path::new(&project.path)) && !crate::tour::is_sample(Path::new(&project.path)))
        .collect())
}

pub fn moved(app: &App, request: InWorkspace) -> Result<Vec<MovedProject>> {
    let (paths, mut projects) = (app.workspaces.paths(&request.workspace)?, gone(app)?);
    for project in projects.iter_mut().take(20) {
        let known = app.workspaces.history_at(&project.path)?.known_files(PATHS_COMPARED)?;
        let here = known.iter().filter(|file| paths.root().join(file.to_string()).exists()).count();
        project.likely = Path::new(&project.path).file_name() == paths.root().file_name()
            || (here > 0 && here * 4 >= known.len() * 3);
    }
    projects.sort_by_key(|project| !project.likely);
    Ok(projects)
}

/// The record changes last, so one that is cut off can be run again.
pub fn relink(app: &App, request: RelinkSessions) -> Result<Relinked> {
    let open = app.workspaces.get(&request.workspace)?;
    let from = Path::new(&request.from);
    let Some(project) = gone(app)?.into_iter().find(|project| Path::new(&project.path) == from) else {
        let (code, cause) = if from.exists() {
            (ErrorCode::BadRequest, "is still there")
        } else {
            (ErrorCode::NotFound, "has no sessions")
        };
        return Err(Error::new(
            code,
            format!("{} {cause}.", request.from),
            "`belay relink` lists the folders that have sessions and are gone.",
        ));
    };
    let from = Path::new(&project.path);
    let running = app.feed.record.all_sessions(&project.path)?.into_iter().filter(|session| session.running);
    let _held = running.map(|session| app.hold_session(&session.id, false)).collect::<Result<Vec<_>>>()?;
    app.workspaces.close(&project.path);
    let store = app.folders.of_workspace(from);
    app.masked_values(&open.name).add_all(&app.masked_values(&project.path))?;
    app.gauged(request.ticket.as_deref(), |gauge| open.workspace.history.adopt(&store, gauge.between(0, 90)))?;
    open.workspace.buffers.adopt(&store)?;
    app.connections.relink(&project.path, &open.name)?;
    app.queries.relink(&project.path, &open.name)?;
    for worktree in app.origins().worktrees_of(from)? {
        if let Some(origin) = app.origins().of(Path::new(&worktree))? {
            app.origins().note(Path::new(&worktree), Origin { workspace: open.name.clone(), ..origin })?;
        }
    }
    app.feed.record.relink(&project.path, &open.name)?;
    app.last_replay.lock().take();
    for file in ["history.db", "history.db-wal", "history.db-shm"]
        .map(|name| store.join(name))
        .iter()
        .filter(|file| file.exists())
    {
        std::fs::remove_file(file).unwrap_or_else(|error| app.feed.report(StorageError::at(file)(error).into()));
    }
    app.feed.announce(Notice::SessionsRelinked { workspace: open.name.clone() });
    Ok(Relinked { sessions: project.sessions })
}
