//! Commands that look at Belay.

use belay_protocol::{Check, CheckState, Error, ErrorCode, ForkSession, METHODS, ReadEvents, Session, SessionEvents};
use serde_json::{Value, json};

use super::round::read_standard_input;
use crate::client::{Client, Result, Status};
use crate::printing::*;
use crate::signals::Interrupts;
use crate::transcript::Transcript;

pub async fn fork(client: &Client, session: String, before_round: Option<u32>, step: Option<String>) -> Result<Status> {
    let copy: Session = client.call("sessions.fork", ForkSession { session, before_round, step, ticket: None }).await?;
    if client.json {
        out_json(&copy);
    } else {
        out_line(&copy.id);
        aside_line(paint(DIM, format_args!("Next: belay run --session {} PROMPT", copy.id)));
    }
    Ok(Status::Done)
}

pub async fn show(client: &Client, session: String) -> Result<Status> {
    let SessionEvents { session, events, .. } =
        client.call("sessions.events", ReadEvents { session, ..ReadEvents::default() }).await?;
    if client.json {
        events.iter().for_each(out_json);
    } else {
        out_line(format_args!("{}  {}", paint(BOLD, &session.title), paint(DIM, &session.workspace)));
        let mut transcript = Transcript::new(false);
        events.iter().for_each(|event| transcript.print(event));
    }
    Ok(Status::Done)
}

pub async fn call(client: &Client, method: Option<String>, parameters: Option<String>) -> Result<Status> {
    let Some(method) = method else { return list_methods(client) };
    let text = match parameters.as_deref() {
        Some("-") => read_standard_input()?,
        other => other.unwrap_or("{}").to_owned(),
    };
    let mut parameters: serde_json::Map<String, Value> = serde_json::from_str(&text).map_err(|error| {
        Error::new(
            ErrorCode::BadRequest,
            format!("The parameters are not a JSON object: {error}."),
            "Quote them, as in '{\"session\": \"ID\"}'.",
        )
    })?;
    if METHODS.iter().any(|row| row.name == method && row.parameters.contains(&"workspace")) {
        parameters.entry("workspace").or_insert(client.workspace.as_str().into());
    }
    let result: Value = client.call(&method, parameters).await?;
    if client.json {
        out_json(&result);
    } else {
        out_bytes(format!("{result:#}\n").as_bytes());
    }
    // A round or a typed command lives in the process that started it, so this one stays until its end.
    let mut status = Status::Done;
    if ["rounds.start", "typed.run"].contains(&method.as_str()) {
        let (mut interrupts, _hears_other_processes) = (Interrupts::listen()?, client.app.notices());
        tokio::select! {
            () = client.app.work_ended() => {}
            () = interrupts.next() => status = Status::Interrupted,
        }
    }
    client.app.shut_down().await;
    Ok(status)
}

fn list_methods(client: &Client) -> Result<Status> {
    if client.json {
        let row = |row: &belay_protocol::Method| json!({ "name": row.name, "description": row.description, "parameters": row.parameters });
        out_json(&METHODS.iter().map(row).collect::<Vec<_>>());
        return Ok(Status::Done);
    }
    for row in METHODS {
        out_line(format_args!(
            "{} {}\n    {}",
            paint(BOLD, row.name),
            paint(DIM, row.parameters.join(", ")),
            row.description
        ));
    }
    Ok(Status::Done)
}

pub async fn doctor(client: &Client) -> Result<Status> {
    let checks: Vec<Check> = client.call("app.doctor", client.here()).await?;
    if client.json {
        out_json(&checks);
    }
    for check in checks.iter().filter(|_| !client.json) {
        let sign = match check.state {
            CheckState::Good => paint(GREEN, "✓"),
            CheckState::Warning => paint(YELLOW, "!"),
            CheckState::Problem => paint(RED, "✗"),
        };
        out_line(format_args!("{sign} {:16} {}", check.name, plain(&check.detail)));
        check.hint.iter().for_each(|hint| out_line(format_args!("{:19}{}", "", paint(DIM, hint))));
    }
    Ok(if checks.iter().any(|check| check.state == CheckState::Problem) { Status::Failed } else { Status::Done })
}
