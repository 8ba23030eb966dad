//! `belay tour`: a round, its diff, and Undo, on a sample project.

use belay_protocol::{Approvals, Nothing, StartRound, Tour};

use super::{review, round};
use crate::arguments::{Applying, Keep, OnConflict, Scope, Undo};
use crate::client::{Client, Result, Status};
use crate::printing::{BLUE, BOLD, DIM, aside_line, paint};
use crate::question::{ask, someone_is_there};
use crate::signals::Interrupts;

pub async fn run(client: &Client) -> Result<Status> {
    let Tour { workspace, prompt } = client.call("app.tour", Nothing {}).await?;
    let attended = someone_is_there() && !client.json;
    aside_line(paint(BOLD, "The replies in this tour are scripted. The tools, the record and Undo are the real ones."));
    aside_line(paint(DIM, format_args!("The sample project is in {workspace}.")));
    aside_line(format_args!("\n{} {prompt}\n", paint(BLUE, ">")));
    // The only command is the sample's own build script.
    let approvals = if attended { Approvals::Ask } else { Approvals::Allow };
    let ended = round::follow(client, StartRound { workspace, prompt, approvals, ..StartRound::default() }).await?;
    if ended.status != Status::Done || client.json {
        return Ok(ended.status);
    }

    let session = ended.session;
    let scope = || Scope { session: session.clone(), round: None };
    let announce = |command: &str| aside_line(paint(BOLD, format_args!("\n$ belay {command} {session}")));
    let mut interrupts = Interrupts::listen()?;
    loop {
        let choice = tokio::select! {
            typed = ask("\nd shows the diff, k keeps the round, u undoes it:"), if attended => typed,
            () = async {}, if !attended => Some("u".to_owned()),
            () = interrupts.next() => None,
        };
        match choice.map(|typed| typed.to_lowercase()).as_deref() {
            None => return Ok(Status::Interrupted),
            Some("d") => {
                announce("diff");
                review::diff(client, scope(), None).await?;
            }
            Some("k") => {
                announce("keep");
                return review::keep(client, Keep { scope: scope(), files: Vec::new(), unkeep: false }).await;
            }
            Some("u") => break,
            Some(_) => {}
        }
    }
    announce("undo");
    let applying = Applying {
        session: session.clone(),
        files: Vec::new(),
        dry_run: false,
        on_conflict: OnConflict::Abort,
        stop_round: false,
    };
    let undo = Undo {
        after_step: None,
        applying,
        round: None,
        only: false,
        all: false,
        include_kept: false,
        include_background: false,
        exclude_commands: false,
        stop_jobs: false,
    };
    let status = review::undo(client, undo).await?;
    aside_line(paint(
        DIM,
        format_args!("\n`belay redo {session}` brings it back. `belay doctor` helps to connect a model."),
    ));
    Ok(status)
}
