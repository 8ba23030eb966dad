//! The two faces of browser control. A session has the one whose provider is chosen.

use std::path::Path;

use belay_protocol::{ApprovalRequest, Autonomy, BrowserProvider, Capability, ErrorCode, Outcome};
use belay_storage::StorageError;
use belay_workspace::Access;
use reqwest::Url;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::addresses::admit;
use crate::blocking::blocking;
use crate::call::{Call, Halt, Watch};
use crate::ports::CallResult;
use crate::sidecars::Backing;
use crate::sidecars::running::{admit_file, screenshot};
use crate::sidecars::words::Targets;
use crate::sidecars::{Browser, agent_browser, playwright};
use crate::tool::{Declaration, Offer, Tool};
use crate::wording::bad_request;

const MOST_CHARACTERS: usize = 40_000;

const CONTROL: Declaration = Declaration {
    capability: Some(Capability::Browser),
    group: Some("group:browser"),
    standard: Offer::OnDemand,
    ..Declaration::RUNNER
};

#[derive(Deserialize, JsonSchema)]
pub struct WithAgentBrowser {
    /// One subcommand with its words. There is no shell.
    command: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WithPlaywright(WithAgentBrowser);

impl Tool for WithAgentBrowser {
    const DECLARATION: Declaration = Declaration {
        name: "control_browser_with_agent_browser",
        description: "Drive a real browser, which stays open between calls: open URL, snapshot -i (elements with refs), click @e1, \
                      fill @e2 \"text\", press Enter, get text @e1, wait --text WORDS, eval CODE, console, screenshot [PATH], close.",
        backing: Some(Backing::Browser(BrowserProvider::AgentBrowser)),
        twin: Some(WithPlaywright::NAME),
        ..CONTROL
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        control(call, &self.command).await
    }
}

impl WithPlaywright {
    const NAME: &str = "control_browser_with_playwright";
}

impl Tool for WithPlaywright {
    const DECLARATION: Declaration = Declaration {
        name: Self::NAME,
        description: "Drive a real browser, which stays open between calls: open URL first, then goto URL, snapshot (elements with \
                      refs), click e1, fill e2 \"text\", press Enter, eval CODE, console, screenshot [PATH], close.",
        backing: Some(Backing::Browser(BrowserProvider::Playwright)),
        twin: Some(WithAgentBrowser::DECLARATION.name),
        ..CONTROL
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        control(call, &self.0.command).await
    }
}

async fn control(call: &Call<'_>, command: &str) -> Result<CallResult, Halt> {
    let context = call.context.clone();
    let browser = blocking(move || {
        context.browsers.of(context.subagent.as_ref().unwrap_or(&context.session), &context.reach.browser)
    })
    .await?;
    let (spare, is_playwright) =
        (browser.spare_file(), call.context.reach.browser.provider == BrowserProvider::Playwright);
    let mut words =
        if is_playwright { playwright::read(command, &spare) } else { agent_browser::read(command, &spare) }?;
    let is_screenshot = words.subcommand == "screenshot";
    let targets = if is_playwright { playwright::targets(&mut words) } else { agent_browser::targets(&mut words) };
    let written = admit_targets(call, &browser, targets).await?;
    call.begin().await?;
    // Only a command that names a file can write one in the workspace.
    let steps = match written.as_ref().filter(|file| **file != spare) {
        Some(_) => call.watch(command, Watch::Call(call.context.reach.browser.timeout)).await?,
        None => Vec::new(),
    };
    let context = call.context.clone();
    let outcome = blocking(move || {
        if let Some(folder) = written.as_ref().and_then(|file| Path::new(file).parent()) {
            std::fs::create_dir_all(folder).map_err(StorageError::at(folder))?;
        }
        let text = match browser.carry_out(words, &|| context.stop.is_cancelled())? {
            Ok(text) => text,
            Err(said) => return Ok(CallResult::new(Outcome::Failed, said)),
        };
        let (image, text) = match written.filter(|_| is_screenshot).and_then(|file| Some((screenshot(&file)?, file))) {
            Some(((image, description), file)) if file == spare => {
                (Some(image), format!("The screenshot is {description}."))
            }
            Some(((image, description), file)) => (Some(image), format!("Saved {file}, {description}.")),
            None => (None, text),
        };
        Ok(context.with_image(context.cut_to_characters(CallResult::new(Outcome::Done, text), MOST_CHARACTERS)?, image))
    })
    .await;
    call.close(steps).await?;
    outcome.map_err(|error| if error.code == ErrorCode::Cancelled { Halt::stopped() } else { error.into() })
}

/// Rewrites each as it was checked, and gives the file that is written.
async fn admit_targets(
    call: &Call<'_>,
    browser: &Browser,
    Targets { url, written, read }: Targets<'_>,
) -> Result<Option<String>, Halt> {
    let (roots, hidden) = (&call.context.roots, &call.policy.hidden);
    if let Some(url) = url.filter(|url| *url != "about:blank") {
        let (address, mut approved) = (address_of(url)?, browser.approved.lock().clone());
        admit(call, "Open", &address, &mut approved).await?;
        (*url, *browser.approved.lock()) = (address.into(), approved);
    }
    let mut uploads = Vec::new();
    for file in read {
        *file = admit_file(roots, hidden, file, Access::Read)?;
        uploads.push(file.clone());
    }
    if !uploads.is_empty() && call.policy.autonomy != Autonomy::Full {
        let (title, reason) = ("Upload to the page?".to_owned(), "Undo cannot take an upload back.".to_owned());
        call.ask(ApprovalRequest { title, subject: uploads.join("\n"), reason, ..ApprovalRequest::default() }).await?;
    }
    let Some(file) = written else { return Ok(None) };
    if *file != browser.spare_file() {
        *file = admit_file(roots, hidden, file, Access::Write)?;
        if let Some(question) = call.edit_question(file.clone()) {
            call.ask(question).await?;
        }
    }
    Ok(Some(file.clone()))
}

/// As an address bar takes it.
fn address_of(given: &str) -> Result<Url, Halt> {
    let has_port =
        given.split_once(':').is_some_and(|(_, rest)| rest.starts_with(|first: char| first.is_ascii_digit()));
    let whole = match () {
        () if given.contains(':') && !has_port => given.to_owned(),
        () if has_port || given.starts_with("localhost") => format!("http://{given}"),
        () => format!("https://{given}"),
    };
    let url = Url::parse(&whole)
        .ok()
        .filter(|_| !given.starts_with(['/', '.']) && (given.contains('/') || !given.ends_with(".html")));
    Ok(url.ok_or_else(|| {
        bad_request(
            format!("{given:?} is not a web address."),
            "Give one that begins with http or https. To see a file, serve its folder first.",
        )
    })?)
}
