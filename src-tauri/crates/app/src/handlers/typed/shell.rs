//! `!COMMAND` and `/build`. They are the user's own commands: no check, no sandbox, and nothing of
//! theirs for Undo to take back.

use std::sync::Arc;

use belay_agent::stream_for_model;
use belay_process::{Launch, ProcessError, Run};
use belay_protocol::*;
use belay_workspace::inspect_projects;

use super::table::misused;
use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;

pub fn build_command(open: &OpenWorkspace, rest: &str) -> Result<String> {
    if !rest.trim().is_empty() {
        return Err(misused("/build", "takes no arguments"));
    }
    inspect_projects(open.workspace.paths.root())?.projects.into_iter().find_map(|project| project.build).ok_or_else(
        || {
            let message = "No Cargo, npm, Python, Go or Make project with a build lies at the top of this workspace.";
            Error::new(ErrorCode::NotFound, message, "Type the command after a !.")
        },
    )
}

pub fn start(
    app: &Arc<App>,
    (open, folder): (&OpenWorkspace, &OpenWorkspace),
    session: Option<String>,
    (id, text): (String, &str),
    script: &str,
) -> Result<TypedResult> {
    if script.is_empty() {
        return Err(misused("!", "needs a command"));
    }
    let (root, masks) = (folder.workspace.paths.root(), open.masks.clone());
    masks.extend(&app.masks(&open.name)?);
    let (mut text, mut command) = (text.to_owned(), script.replace('\n', " "));
    masks.hide(&mut text);
    masks.hide(&mut command);
    folder.workspace.history.note_user_command()?;
    let session = app.session_or_new(session, open, &text)?;
    let run = Launch {
        script,
        folder: root,
        sandbox: None,
        logs: &app.logs_folder(open)?,
        owner: &session,
        masks: masks.clone(),
        streams_apart: false,
        variables: &[],
    }
    .start()?;

    // The job has to be known before its start is, and its end must not be recorded before that.
    let (started, has_started) = std::sync::mpsc::channel::<()>();
    let (recording, ended_id, within) = (app.clone(), id.clone(), session.clone());
    let finish = move |run: &Run| {
        has_started.recv().unwrap_or_default();
        let (progress, output) = (*run.progress().borrow(), &run.outputs()[0]);
        let (outcome, ending) = match progress.exit_code {
            _ if progress.stopped => (Outcome::Interrupted, "They stopped it.".to_owned()),
            code => (
                if code == Some(0) { Outcome::Done } else { Outcome::Failed },
                format!("Exit code: {}", code.unwrap_or(-1)),
            ),
        };
        let (mut compressed, _) = stream_for_model(output, &recording.originals(&within))?;
        let mut shown = output.shown().map_err(ProcessError::Log)?;
        [&mut compressed, &mut shown].into_iter().for_each(|text| masks.hide_in_output(text));
        let end = EventBody::TypedEnd {
            id: ended_id,
            outcome,
            output: shown,
            exit_code: progress.exit_code.filter(|_| !progress.stopped),
            for_model: Some(format!("The user ran `{command}`.\n{ending}\n{compressed}")),
        };
        recording.feed.append(&within, end).map(drop)
    };
    let job = Some(app.jobs.add(run, (root, &session, true), Vec::new(), finish).run.pid);
    app.feed.append(&session, EventBody::TypedStart { id: id.clone(), text, job })?;
    drop(started);
    Ok(TypedResult { session, id, job, round: None, output: String::new() })
}
