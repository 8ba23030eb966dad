//! Finding, exporting and tidying sessions.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use belay_protocol::*;

use crate::client::{Client, Result, Status, absolute, tell};
use crate::printing::*;
use crate::question::{ask, is_yes, someone_is_there};
use crate::record_arguments::RecordCommand;

const USUAL_HITS: u32 = 50;

pub async fn run(client: &Client, command: RecordCommand) -> Result<Status> {
    match command {
        RecordCommand::Sessions { archived, limit } => list(client, archived, limit).await,
        RecordCommand::Search { text, everywhere, limit } => search(client, text, everywhere, limit).await,
        RecordCommand::Export { session, format, output, force } => {
            export(client, session, format, output, force).await
        }
        RecordCommand::Rename { session, title } => {
            label(client, LabelSession { session, title: Some(title), archived: None }, "Renamed").await
        }
        RecordCommand::Archive { session, undo } => {
            label(
                client,
                LabelSession { session, title: None, archived: Some(!undo) },
                if undo { "Brought back" } else { "Archived" },
            )
            .await
        }
        RecordCommand::Delete { session, yes } => return delete(client, session, yes).await,
        RecordCommand::Relink { from: Some(from) } => relink(client, &from).await,
        RecordCommand::Relink { from: None } => list_moved(client).await,
    }
    .map(|()| Status::Done)
}

async fn list(client: &Client, archived: bool, limit: Option<u32>) -> Result<()> {
    let request = ListSessions {
        workspace: client.workspace.clone(),
        archived: Some(archived),
        limit,
        ..ListSessions::default()
    };
    let sessions: Vec<Session> = client.call("sessions.list", request).await?;
    if client.json {
        out_json(&sessions);
        return Ok(());
    }
    if sessions.is_empty() {
        let moved: Vec<MovedProject> = client.call("sessions.moved", client.here()).await?;
        aside_line(if archived {
            "This workspace has no archived session."
        } else if moved.iter().any(|project| project.likely) {
            "This workspace has no session yet. If it was moved here, `belay relink` finds its sessions."
        } else {
            "This workspace has no session yet, unless --archived lists one. `belay run PROMPT` starts one."
        });
    }
    for session in sessions {
        let state = match session.pending_files {
            _ if session.needs_you => "  needs you".to_owned(),
            _ if session.running => "  running".to_owned(),
            _ if session.stop == Some(Stop::Error) => "  failed".to_owned(),
            _ if session.stop == Some(Stop::Limit) => "  at a limit".to_owned(),
            0 => String::new(),
            count => format!("  {} to review", count_of(count as usize, "file")),
        };
        let details = format!("{}  {:>9}", date(session.updated), count_of(session.rounds as usize, "round"));
        out_line(format_args!(
            "{}  {}  {}{}",
            paint(BOLD, &session.id),
            paint(DIM, details),
            plain(&session.title),
            paint(YELLOW, state)
        ));
    }
    Ok(())
}

async fn search(client: &Client, text: String, everywhere: bool, limit: Option<u32>) -> Result<()> {
    let limit = limit.unwrap_or(if client.json { u32::MAX } else { USUAL_HITS });
    let mut request =
        SearchRecord { workspace: (!everywhere).then(|| client.workspace.clone()), text, ..SearchRecord::default() };
    let mut hits = Vec::new();
    loop {
        request.limit = Some(limit - hits.len() as u32);
        let page: RecordHits = client.call("trajectory.search", &request).await?;
        hits.extend(page.hits);
        request.before = page.next;
        if page.next.is_none() || hits.len() >= limit as usize {
            break;
        }
    }
    hits.truncate(limit as usize);
    if client.json {
        out_json(&hits);
        return Ok(());
    }
    for group in hits.chunk_by(|one, next| one.session == next.session) {
        let RecordHit { session, title, time, workspace, .. } = &group[0];
        let place = format!("{}  {}", date(*time), if everywhere { workspace } else { "" });
        out_line(format_args!("{}  {}  {}", paint(BOLD, session), plain(title), paint(DIM, place.trim_end())));
        for hit in group {
            let units: Vec<u16> = hit.snippet.encode_utf16().collect();
            let (start, end) = (hit.start as usize, hit.end as usize);
            let [lead, found, trail] =
                [&units[..start], &units[start..end], &units[end..]].map(String::from_utf16_lossy);
            let place = format!("round {}  {}", hit.round, hit.tool.as_deref().unwrap_or("message"));
            out_line(format_args!(
                "  {}  {}{}{}",
                paint(DIM, place),
                plain(&lead),
                paint(YELLOW.bold(), found),
                plain(&trail)
            ));
        }
    }
    match (hits.is_empty(), request.before) {
        (true, _) if everywhere => aside_line("No session has that text."),
        (true, _) => aside_line("No session of this workspace has that text. --everywhere searches the others too."),
        (false, Some(_)) => aside_line(paint(DIM, "There are more. --limit shows them.")),
        (false, None) => {}
    }
    Ok(())
}

async fn export(
    client: &Client,
    session: String,
    format: Option<SessionFormat>,
    output: Option<PathBuf>,
    overwrite: bool,
) -> Result<()> {
    let extension =
        output.as_deref().and_then(Path::extension).map(|extension| extension.to_string_lossy().to_lowercase());
    let format = match (format, extension.as_deref()) {
        (Some(format), _) => format,
        (_, Some("md" | "markdown")) => SessionFormat::Markdown,
        (_, Some("html" | "htm")) => SessionFormat::Html,
        (_, Some("jsonl" | "ndjson") | None) => SessionFormat::Jsonl,
        (_, Some(other)) => {
            let hint = "End the name with .jsonl, .md or .html, or pass --format.";
            return Err(Error::new(ErrorCode::BadRequest, format!("Belay does not export to .{other}."), hint));
        }
    };
    let Some(output) = output.filter(|output| output != "-") else {
        let app = client.app.clone();
        let writing = tokio::task::spawn_blocking(move || {
            app.export_session(&session, format, &mut BufWriter::new(std::io::stdout().lock()))
        });
        return writing
            .await
            .map_err(Error::internal)?
            .or_else(|error| if error.code == ErrorCode::Cancelled { Ok(()) } else { Err(error) });
    };
    let request = ExportSession { session, format, path: Some(absolute(&output)?), overwrite, ticket: None };
    let exported: ExportedSession = client.call("trajectory.export", request).await?;
    tell(client, &exported, format_args!("Wrote {}", output.display()));
    Ok(())
}

async fn label(client: &Client, request: LabelSession, done: &str) -> Result<()> {
    let session: Session = client.call("sessions.label", request).await?;
    tell(client, &session, format_args!("{done}: {}", session.title));
    Ok(())
}

async fn delete(client: &Client, session: String, yes: bool) -> Result<Status> {
    let request = ReadEvents { session, after: Some(u64::MAX), ..ReadEvents::default() };
    let Session { id, title, pending_files, .. } =
        client.call::<SessionEvents>("sessions.events", request).await?.session;
    if pending_files > 0 && !yes {
        let message = format!(
            "This session has {} to review, which could no longer be undone.",
            count_of(pending_files as usize, "file")
        );
        if !someone_is_there() {
            return Err(Error::new(
                ErrorCode::WouldLoseWork,
                message,
                "Keep or undo the changes first, or pass --yes.",
            ));
        }
        if !ask(&format!("{message} Delete it? [y/N]")).await.is_some_and(|typed| is_yes(&typed)) {
            return Ok(Status::Failed);
        }
    }
    let done: Done = client.call("sessions.delete", InSession { session: id }).await?;
    tell(client, &done, format_args!("Deleted: {title}"));
    Ok(Status::Done)
}

async fn relink(client: &Client, from: &Path) -> Result<()> {
    // The record has canonical paths, and a folder that is gone has none.
    let parent = from.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
    let resolved = belay_app::canonical(parent).ok().zip(from.file_name());
    let from = absolute(&resolved.map_or_else(|| from.to_owned(), |(parent, name)| parent.join(name)))?;
    let relinked: Relinked = client
        .call("sessions.relink", RelinkSessions { workspace: client.workspace.clone(), from, ticket: None })
        .await?;
    tell(client, &relinked, format_args!("Relinked {}.", count_of(relinked.sessions as usize, "session")));
    Ok(())
}

async fn list_moved(client: &Client) -> Result<()> {
    let projects: Vec<MovedProject> = client.call("sessions.moved", client.here()).await?;
    if client.json {
        out_json(&projects);
        return Ok(());
    }
    for project in &projects {
        let details = format!("{}, last on {}", count_of(project.sessions as usize, "session"), date(project.updated));
        out_line(format_args!(
            "{}  {}{}",
            plain(&project.path),
            paint(DIM, details),
            paint(GREEN, if project.likely { "  like this one" } else { "" })
        ));
    }
    aside_line(if projects.is_empty() {
        "Every folder that has sessions is in its place."
    } else {
        "`belay relink FOLDER` gives this workspace that one's sessions."
    });
    Ok(())
}
