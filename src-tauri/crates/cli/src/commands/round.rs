//! `belay run`.

use std::io::Read;
use std::path::Path;
use std::pin::Pin;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use belay_protocol::*;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::approval::answer;
use crate::arguments::{Acting, Run};
use crate::client::{Client, Result, Status};
use crate::printing::*;
use crate::question::someone_is_there;
use crate::signals::Interrupts;
use crate::transcript::Transcript;

pub struct Ended {
    pub session: String,
    pub status: Status,
    pub changed_files: usize,
}

pub async fn run(client: &Client, run: Run) -> Result<Status> {
    let piped = run.prompt == "-";
    let request = prepare(client, run).await;
    let prompt = request.as_ref().map(|request| request.prompt.clone()).unwrap_or_default();
    let ended = async { follow(client, request?).await }.await.inspect_err(|error| {
        if client.json {
            print_failed_start(error);
        }
        if piped && !prompt.trim().is_empty() && error.code != ErrorCode::TooLarge {
            aside_line(format_args!("The prompt was:\n{}", plain(prompt.trim_end())));
        }
    })?;
    let id = &ended.session;
    match ended.changed_files {
        _ if client.json => {}
        0 if ended.status == Status::Failed => {
            aside_line(paint(DIM, format_args!("The prompt is kept: belay show {id}")))
        }
        0 => aside_line(paint(DIM, format_args!("\nSession {id}. No file changed."))),
        _ => aside_line(paint(DIM, format_args!("\nNext: belay diff {id}, then belay keep {id} or belay undo {id}"))),
    }
    Ok(ended.status)
}

/// Programs are promised a last `round_end`, also when no round began.
pub fn print_failed_start(error: &Error) {
    out_json(
        &json!({ "type": "round_end", "session": null, "round": 0, "stop": "error", "error": error, "files": [], "uncovered": [] }),
    );
}

async fn prepare(client: &Client, run: Run) -> Result<StartRound> {
    let mut prompt = run.prompt;
    if prompt == "-" {
        prompt = read_standard_input()?;
    }
    let attachments = run.attachments.iter().map(|file| upload(file)).collect::<Result<_>>()?;
    let mut session = run.session;
    if run.go_on {
        let request = belay_protocol::ListSessions {
            workspace: client.workspace.clone(),
            archived: Some(false),
            limit: Some(1),
            ..Default::default()
        };
        let latest = client.call::<Vec<Session>>("sessions.list", request).await?.into_iter().next();
        let none = || {
            Error::new(
                ErrorCode::NotFound,
                "This workspace has no session to continue.",
                "Leave out --continue to start one.",
            )
        };
        session = Some(latest.ok_or_else(none)?.id);
    }
    let approvals = run.approvals.map_or(if someone_is_there() { Approvals::Ask } else { Approvals::Deny }, Into::into);
    for folder in run.folders {
        let add_folder = Some(std::path::absolute(&folder).unwrap_or(folder).display().to_string());
        let request = ConfigureSession {
            workspace: client.workspace.clone(),
            session,
            add_folder,
            ..ConfigureSession::default()
        };
        session = Some(client.call::<Session>("sessions.configure", request).await?.id);
    }
    let (Acting { agent, mode, trust }, model, no_sandbox) = (run.acting, run.model, run.no_sandbox);
    Ok(StartRound {
        attachments,
        provider: run.provider,
        effort: run.effort,
        workspace: client.workspace.clone(),
        session,
        prompt,
        model,
        approvals,
        agent,
        mode,
        no_sandbox,
        trust,
        stop_jobs: true,
        worktree: run.worktree,
    })
}

fn upload(file: &Path) -> Result<Attachment> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough to have it refused.
    std::fs::File::open(file).and_then(|opened| opened.take((20 << 20) + 8).read_to_end(&mut bytes)).map_err(
        |error| {
            Error::new(
                ErrorCode::NotFound,
                format!("{} could not be attached: {error}.", file.display()),
                "Name a file.",
            )
        },
    )?;
    let (name, data) =
        (file.file_name().unwrap_or_default().to_string_lossy().into_owned(), Some(BASE64_STANDARD.encode(bytes)));
    Ok(Attachment {
        kind: AttachmentKind::Upload,
        name,
        first_line: None,
        last_line: None,
        text: None,
        data,
        image: None,
    })
}

pub fn read_standard_input() -> Result<String> {
    let refused = |cause: String| {
        Error::new(ErrorCode::BadRequest, format!("Standard input {cause}."), "Send up to 128 MiB of text.")
    };
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(128 << 20)
        .read_to_end(&mut bytes)
        .map_err(|error| refused(format!("could not be read: {error}")))?;
    belay_app::decode_text(&bytes).ok_or_else(|| refused("is not text".to_owned()))
}

type Answering<'client> = Pin<Box<dyn Future<Output = ()> + 'client>>;

/// Starts a round and prints it to its end. It fails only if the round did not begin.
pub async fn follow(client: &Client, request: StartRound) -> Result<Ended> {
    let (mut interrupts, mut notices) = (Interrupts::listen()?, client.app.notices());
    let approvals = request.approvals;
    let RoundStarted { session, round } = client.call("rounds.start", request).await?;
    let mut follower =
        Follower { client, approvals, transcript: Transcript::new(true), spinner: None, answering: None };
    let (mut last_seen, mut interrupted) = (0, false);
    loop {
        let notice = tokio::select! {
            Some(notice) = notices.next() => notice,
            () = async { follower.answering.as_mut().expect("the branch's condition holds").await }, if follower.answering.is_some() => {
                follower.answering = None;
                continue;
            }
            () = interrupts.next() => {
                // A second one does not wait. The next process closes what this one leaves open.
                if std::mem::replace(&mut interrupted, true) {
                    return Ok(Ended { session, status: Status::Interrupted, changed_files: 0 });
                }
                let stopping = client.call::<Done>("rounds.stop", InSession { session: session.clone() }).await;
                if let Err(error) = stopping {
                    report("warning", &error);
                }
                continue;
            }
        };
        let events = match &*notice {
            Notice::Event { event, .. } if event.session == session => vec![Event::clone(event)],
            Notice::Lagged => {
                let missed = ReadEvents { session: session.clone(), after: Some(last_seen), ..ReadEvents::default() };
                client.call::<SessionEvents>("sessions.events", missed).await?.events
            }
            other => {
                follower.show_notice(other);
                continue;
            }
        };
        for event in events.into_iter().filter(|event| event.round == round) {
            if event.sequence <= last_seen {
                continue;
            }
            last_seen = event.sequence;
            follower.show(&event);
            if let EventBody::RoundEnd { stop, error, files, .. } = event.body {
                error.iter().for_each(|error| report("error", error));
                let status = match stop {
                    Stop::Done => Status::Done,
                    Stop::Cancelled => Status::Interrupted,
                    Stop::Limit | Stop::Error => Status::Failed,
                };
                return Ok(Ended { session, status, changed_files: files.len() });
            }
        }
    }
}

struct Follower<'client> {
    client: &'client Client,
    approvals: Approvals,
    transcript: Transcript,
    spinner: Option<ProgressBar>,
    answering: Option<Answering<'client>>,
}

impl Follower<'_> {
    fn show(&mut self, event: &Event) {
        if self.client.json {
            out_json(event);
        } else if !matches!(event.body, EventBody::CallOutput { .. }) {
            self.spin(None);
            self.transcript.print(event);
            self.spin(match &event.body {
                _ if self.answering.is_some() && !matches!(event.body, EventBody::ApprovalDecided { .. }) => None,
                EventBody::RoundStart { .. }
                | EventBody::CallEnd { .. }
                | EventBody::Retry { .. }
                | EventBody::Compacted { .. }
                | EventBody::MessageDelivered { .. }
                | EventBody::ModelTold { .. } => Some("Waiting for the model"),
                EventBody::Compacting => Some("Summarising the conversation"),
                EventBody::Waiting { message } => Some(message),
                EventBody::SubagentStarted { .. } | EventBody::SubagentEnded { .. } => Some("Running"),
                EventBody::ReplyPiece { .. } if !self.transcript.is_mid_line() => Some("The model is thinking"),
                EventBody::ApprovalDecided { .. } | EventBody::CallStart { .. } => Some("Running"),
                _ => None,
            });
        }
        match &event.body {
            EventBody::ApprovalAsked { call, request, .. } if self.approvals == Approvals::Ask => {
                self.answering =
                    Some(Box::pin(answer(self.client, event.session.clone(), call.clone(), request.clone())));
            }
            EventBody::ApprovalAsked { request, .. }
                if !self.client.json
                    && (self.approvals == Approvals::Deny
                        || !request.keys.is_empty()
                        || !request.questions.is_empty()) =>
            {
                let why = request.objections.first().map(|found| format!(" ({})", found.reason)).unwrap_or_default();
                let way = if !request.questions.is_empty() {
                    "--approvals ask lets you answer"
                } else if request.keys.is_empty() {
                    "--approvals allow answers yes"
                } else {
                    "--approvals ask lets you type the values"
                };
                aside_line(paint(
                    DIM,
                    format_args!("  {}{why} Denied, as this round asks nobody. {way}.", request.title),
                ));
            }
            // The window may have answered, or stopped the round.
            EventBody::ApprovalDecided { .. } | EventBody::StopRequested => self.answering = None,
            _ => {}
        }
    }

    fn show_notice(&self, notice: &Notice) {
        match (notice, &self.spinner) {
            (Notice::Problem { error }, _) => report("warning", error),
            (Notice::Coverage { coverage: Coverage::Capturing { done, total }, .. }, Some(spinner)) if done < total => {
                spinner.set_prefix(format!("(first copy for Undo: {done} of {total} files)"));
            }
            (Notice::Coverage { .. }, Some(spinner)) => spinner.set_prefix(""),
            _ => {}
        }
    }

    fn spin(&mut self, message: Option<&str>) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
        self.spinner = message
            .map(|message| ProgressBar::new_spinner().with_message(plain(message)))
            .filter(|spinner| !spinner.is_hidden());
        if let Some((spinner, style)) =
            self.spinner.as_ref().zip(ProgressStyle::with_template("{spinner} {msg} {elapsed} {prefix}").ok())
        {
            spinner.set_style(style);
            spinner.enable_steady_tick(Duration::from_millis(120));
        }
    }
}
