use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use belay_agent::{Jobs, read_original};
use belay_protocol::*;
use belay_trajectory::{Span, masked};

use super::review::{history_of, undo_held};
use crate::Result;
use crate::app::App;
use crate::open_workspaces::expand_home;
use crate::session_options::SessionOptions;

const MOST_FOLDERS: usize = 16;
const LONGEST_TITLE: usize = 200;

pub(super) fn complete(app: &Arc<App>, session: Session) -> Result<Session> {
    let session = app.settled(session)?;
    app.outlive_round(&session);
    let pending_files = app.history_of(&session)?.pending_files(&session.id)?;
    Ok(Session { pending_files, ..session })
}

pub fn list(app: &Arc<App>, request: ListSessions) -> Result<Vec<Session>> {
    let wanted = ListSessions { workspace: app.workspaces.name(&request.workspace)?, ..request };
    let masks = app.masks(&wanted.workspace)?;
    let shown = |mut session: Session| {
        masks.hide(&mut session.title);
        session
    };
    app.feed.record.sessions(&wanted)?.into_iter().map(|session| complete(app, session).map(shown)).collect()
}

pub fn events(
    app: &Arc<App>,
    ReadEvents { session, after, before_round, latest, brief }: ReadEvents,
) -> Result<SessionEvents> {
    let session = complete(app, app.session(&session)?)?;
    let (events, earlier) = app
        .feed
        .record
        .page(&session.id, Span { after: after.unwrap_or(0), from_round: 0, before_round, latest, brief })?;
    let masks = app.masks(&session.workspace)?;
    let events = events.into_iter().map(|event| masked(event, &masks)).collect();
    Ok(SessionEvents { session: masked(session, &masks), events, earlier })
}

pub fn event(app: &App, ReadEvent { session, sequence }: ReadEvent) -> Result<Event> {
    let masks = app.masks(&app.session(&session)?.workspace)?;
    app.feed.record.event(&session, sequence)?.map(|event| masked(event, &masks)).ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            format!("Session {session} has no event {sequence}."),
            "Read the session's events again.",
        )
    })
}

pub fn label(app: &Arc<App>, request: LabelSession) -> Result<Session> {
    let id = app.own_session(&request.session)?.id;
    let title = request.title.map(|title| {
        title
            .split(|character: char| character.is_whitespace() || character.is_control())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    });
    if title.as_ref().is_some_and(|title| !(1..=LONGEST_TITLE).contains(&title.chars().count())) {
        return Err(Error::new(
            ErrorCode::BadRequest,
            format!("A title has 1 to {LONGEST_TITLE} characters."),
            "Give a few words.",
        ));
    }
    app.feed.record.label(&id, title.as_deref(), request.archived)?;
    app.feed.append(&id, EventBody::Configured)?;
    complete(app, app.session(&id)?)
}

pub fn configure(app: &Arc<App>, request: ConfigureSession) -> Result<Session> {
    let open = app.workspace_for(request.session.as_deref(), &request.workspace)?;
    let agent = request.agent.map(|name| app.find_agent(&open, (&app.config()?, false), &name)).transpose()?;
    if let Some((session, agent)) = request.session.as_ref().zip(agent.as_ref()) {
        app.check_handover(&open, &app.config()?, &app.session(session)?, agent)?;
    }
    let mode = request.mode.or(agent.as_ref().and_then(|agent| agent.external.as_ref()).map(|_| Mode::Build));
    let options = app.options(request.session.as_deref())?;
    let added = request.add_folder.map(|given| admit_folder(app, &open.name, &options, &given)).transpose()?;
    let removed = request.remove_folder.as_deref().map(|folder| folder.trim_end_matches('/'));
    if let Some(folder) = removed.filter(|removed| !options.folders.iter().any(|folder| folder == removed)) {
        return Err(Error::new(
            ErrorCode::NotFound,
            format!("{folder} is not a folder of this session."),
            "Give its path as the session lists it.",
        ));
    }
    if request.policy.is_some() && request.tool.is_none() {
        return Err(Error::new(ErrorCode::BadRequest, "A policy is for a tool.", "Name it in `tool`."));
    }
    let named = |name: &String| Ok::<_, Error>(crate::settings::Provider::named(&app.config()?, Some(name))?.name);
    let provider = request
        .provider
        .map(|name| Some(name).filter(|name| !name.trim().is_empty()).as_ref().map(named).transpose())
        .transpose()?;
    let admit = |given: &String| app.admit_worktree(&open.name, given);
    let worktree = request
        .worktree
        .map(|given| Some(given).filter(|given| !given.is_empty()).as_ref().map(admit).transpose())
        .transpose()?;
    let id = app.session_or_new(request.session, &open, "New session")?;
    if let Some(worktree) = worktree {
        let _held = app.hold_session(&id, false)?;
        app.move_session(&id, worktree.as_deref())?;
    }
    app.feed.record.change_options(
        &id,
        agent.as_ref().map(|agent| agent.name.as_str()),
        |options: &mut SessionOptions| {
            options.mode = mode.unwrap_or(options.mode);
            options.effort = request.effort.unwrap_or(options.effort);
            if let Some(provider) = provider {
                (options.provider, options.model) = (provider, None);
            }
            if let Some(model) = request.model {
                options.model = Some(model.trim().to_owned()).filter(|model| !model.is_empty());
            }
            options.folders.retain(|folder| Some(folder.as_str()) != removed);
            for folders in [&mut options.folders, &mut options.covered_folders] {
                folders.extend(added.clone().filter(|added| !folders.contains(added)));
            }
            if let Some(tool) = request.tool {
                options.policy.remove(&tool);
                options.policy.extend(request.policy.map(|policy| (tool, policy)));
            }
        },
    )?;
    app.feed.append(&id, EventBody::Configured)?;
    complete(app, app.session(&id)?)
}

/// Its canonical path. Two histories over one file would each undo the same change.
fn admit_folder(app: &App, workspace: &str, options: &SessionOptions, given: &str) -> Result<String> {
    let paths = app.workspaces.paths(&Path::new(workspace).join(expand_home(given)).to_string_lossy())?;
    let (root, name) = (paths.root(), paths.root().to_string_lossy().into_owned());
    let refused = |message: String| Err(Error::new(ErrorCode::BadRequest, message, "Choose another folder."));
    let mut others =
        options.covered_folders.iter().map(String::as_str).filter(|other| *other != name).chain([workspace]);
    if let Some(other) = others.find(|other| root.starts_with(other) || Path::new(other).starts_with(root)) {
        return refused(format!("{name} overlaps {other}, which this session has or had already."));
    }
    if app.folders.own().iter().any(|own| belay_storage::canonical(own).is_ok_and(|own| root.starts_with(own)))
        || root.iter().any(|part| part == ".git")
    {
        return refused(format!("{name} is Belay's or git's own data."));
    }
    if options.folders.len() >= MOST_FOLDERS {
        return refused(format!("A session has at most {MOST_FOLDERS} added folders."));
    }
    Ok(name)
}

pub fn delete(app: &App, request: InSession) -> Result<Done> {
    let (session, _held) = app.hold_session(&app.own_session(&request.session)?.id, false)?;
    let history = app.history_of(&session)?;
    tokio::runtime::Handle::current().block_on(Jobs::stop(&app.jobs.select(|job| job.session == session.id)));
    app.stop_jobs(&session.id, &history)?;
    tokio::runtime::Handle::current().block_on(app.external.stop(|id| id == session.id));
    app.browsers.close(|id| id == session.id);
    // What is kept can be pruned.
    history.keep(&Keep { session: session.id.clone(), ..Keep::default() })?;
    app.index.delete_session(&app.feed.record, &session.id)?;
    app.last_replay.lock().take();
    let logs = app.folders.logs_of(std::path::Path::new(&session.workspace));
    belay_process::remove_logs(&logs, &session.id).map_err(belay_storage::StorageError::at(&logs))?;
    app.feed.announce(Notice::SessionDeleted { workspace: session.workspace, session: session.id });
    Ok(Done {})
}

pub fn original(app: &App, request: ReadOriginal) -> Result<Original> {
    let session = app.session(&request.session)?;
    let mut original = read_original(&app.originals(&session.id), &request.id, request.offset, request.limit)?;
    app.masks(&session.workspace)?.hide(&mut original.text);
    Ok(original)
}

pub fn restore_checkpoint(app: &App, request: RestoreCheckpoint) -> Result<CheckpointResult> {
    let RestoreCheckpoint { session: id, round, revert_files, stop_round, .. } = request;
    let history = history_of(app, &app.own_session(&id)?.id, Some(round))?;
    let (session, _held) = app.hold_session(&id, stop_round)?;
    let (prompt, attachments) = standing_prompt(app.feed.record.brief_events(&id)?, round).ok_or_else(|| {
        let message = format!("Round {round} is no longer part of the conversation.");
        Error::new(ErrorCode::NotFound, message, "Choose a round that has not been rewound.")
    })?;
    let mut undo = None;
    if revert_files {
        let revert = Undo {
            session: id.clone(),
            round: Some(round),
            include_kept: true,
            on_conflict: request.on_conflict,
            resolutions: request.resolutions,
            stop_jobs: request.stop_jobs,
            ticket: request.ticket,
            ..Undo::default()
        };
        undo = Some(undo_held(app, &history, &revert)?);
    }
    if undo.as_ref().is_some_and(|report| !report.applied) {
        return Ok(CheckpointResult { restored: false, prompt, attachments, undo });
    }
    let mut files_kept = BTreeSet::new();
    for round in round..=session.rounds {
        let mut files =
            history.changes(&ListChanges { session: id.clone(), round: Some(round), pending_only: false })?.files;
        files.retain(|file| file.state != ReviewState::Undone);
        files_kept.extend(files.into_iter().flat_map(|file| file.from.into_iter().chain([file.path])));
    }
    app.feed.append(&id, EventBody::CheckpointRestored { to_round: round, files_kept: Vec::from_iter(files_kept) })?;
    Ok(CheckpointResult { restored: true, prompt, attachments, undo })
}

/// None if an earlier restore has dropped the round.
fn standing_prompt(events: Vec<Event>, round: u32) -> Option<(String, Vec<Attachment>)> {
    events.into_iter().fold(None, |found, event| match event.body {
        EventBody::RoundStart { prompt, attachments, .. } if event.round == round => Some((prompt, attachments)),
        EventBody::CheckpointRestored { to_round, .. } if to_round <= round => None,
        _ => found,
    })
}
