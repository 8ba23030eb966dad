use std::time::Duration;

use belay_process::cut_middle;
use belay_protocol::{ApprovalRequest, Error, ErrorCode};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::timeout;

use crate::call::{Call, Halt, Watch};
use crate::ports::CallResult;
use crate::sidecars::Backing;
use crate::terminals::OpenTerminal;
use crate::tool::{Declaration, Offer, Tool};
use crate::wording::{bad_request, count_of};

const LINES: u16 = 200;
const LARGEST_RESULT: usize = 20_000;
/// After input, the call ends once the terminal has been quiet this long with its shell in front.
const QUIET: Duration = Duration::from_millis(400);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    List,
    ReadOutput,
    WriteInput,
    Close,
}

#[derive(Deserialize, JsonSchema)]
pub struct InspectTerminals {
    action: Kind,
    /// An id from list. The default is the newest.
    terminal: Option<String>,
    /// Typed as it is: end it with a newline to run it.
    input: Option<String>,
}

impl Tool for InspectTerminals {
    const DECLARATION: Declaration = Declaration {
        name: "inspect_terminals",
        description: "List, read, type into or close the user's open terminals. Typing and closing ask the user.",
        writing_actions: &["write_input", "close"],
        backing: Some(Backing::Terminal),
        standard: Offer::OnDemand,
        ..Declaration::RUNNER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let all = call.context.terminals.of_workspace(call.context.roots.main().paths.root());
        if self.action == Kind::List {
            call.begin().await?;
            return Ok(CallResult::done(
                all.iter().map(describe).collect::<String>(),
                count_of(all.len(), "terminal", "terminals"),
            ));
        }
        let wanted = self.terminal.as_deref().filter(|id| !id.is_empty());
        let open = all.iter().rfind(|open| wanted.is_none_or(|id| open.id == id)).cloned().ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                format!("There is no terminal {:?}.", wanted.unwrap_or_default()),
                "List the terminals first.",
            )
        })?;
        match self.action {
            Kind::WriteInput => type_into(call, &open, &tab_name(&open, &all), self.input.unwrap_or_default()).await?,
            Kind::Close => {
                let (title, reason) = ("Close this terminal?".to_owned(), "All that runs in it would end.".to_owned());
                call.ask(ApprovalRequest {
                    title,
                    reason,
                    subject: describe(&open).trim_end().to_owned(),
                    ..ApprovalRequest::default()
                })
                .await?;
                call.inspect(move |context| {
                    context.terminals.close(|other| other.id == open.id);
                    Ok(())
                })
                .await?;
                return Ok(CallResult::done("The terminal is closed.", "closed".to_owned()));
            }
            Kind::List | Kind::ReadOutput => {}
        }
        call.inspect(move |context| {
            let mut screen = open.terminal.text(LINES);
            context.host.masks().hide(&mut screen);
            let summary = count_of(screen.lines().count(), "line", "lines");
            Ok(CallResult::done(format!("{}{}", describe(&open), cut_middle(&screen, LARGEST_RESULT)), summary))
        })
        .await
    }
}

fn describe(open: &OpenTerminal) -> String {
    let state = match open.terminal.exit_code() {
        Some(code) => format!("exited with code {code}"),
        None if open.terminal.is_busy() => "running a command".to_owned(),
        None => "open".to_owned(),
    };
    format!("{}: {} in {}, {state}\n", open.id, open.terminal.shell, open.terminal.folder().display())
}

/// As the window's tabs have it: "bash", then "bash 2".
fn tab_name(open: &OpenTerminal, all: &[OpenTerminal]) -> String {
    let shell = &open.terminal.shell;
    match all.iter().filter(|other| other.terminal.shell == *shell).position(|other| other.id == open.id) {
        None | Some(0) => shell.clone(),
        Some(place) => format!("{shell} {}", place + 1),
    }
}

async fn type_into(call: &Call<'_>, open: &OpenTerminal, tab: &str, input: String) -> Result<(), Halt> {
    if input.is_empty() {
        return Err(bad_request("write_input needs input.", "Give the text to type.").into());
    }
    // A control character could rub out what the user has read.
    let visible = |character: char| {
        if character.is_control() && character != '\n' {
            character.escape_debug().to_string()
        } else {
            character.to_string()
        }
    };
    let subject: String = input.trim_end_matches(['\r', '\n']).chars().map(visible).collect();
    call.ask(ApprovalRequest {
        title: "Type this into your terminal?".to_owned(),
        subject: subject.clone(),
        reason: format!(
            "It goes to {tab} with all your rights and no sandbox. Undo covers what changes in the next few seconds."
        ),
        ..ApprovalRequest::default()
    })
    .await?;
    let steps = call.watch(&subject, Watch::Call(LONGEST_WAIT)).await?;
    call.begin().await?;
    let mut length = open.terminal.scrollback.length();
    let written = open.terminal.write(&input.replace("\r\n", "\r").replace('\n', "\r"));
    let settling = async { while timeout(QUIET, length.changed()).await.is_ok() || open.terminal.is_busy() {} };
    call.context.stop.run_until_cancelled(timeout(LONGEST_WAIT, settling)).await;
    call.close(steps).await?;
    Ok(written?)
}
