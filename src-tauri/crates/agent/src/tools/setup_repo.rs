use std::sync::LazyLock;
use std::time::Duration;

use belay_protocol::{Error, ErrorCode, Outcome, RepoSetup};
use belay_workspace::inspect_projects;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::commands::{Request, job_state, tail_of};
use crate::ports::CallResult;
use crate::tool::{Declaration, Offer, Tool};
use crate::wording::count_of;

const PATIENCE: Duration = Duration::from_secs(20);

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(https?://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{2,5})(/[\w/.?=&%-]*)?|(?i:listening|running|serving|started).* (?:port |:)(\d{2,5})\b")
        .expect("the pattern is valid")
});

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Inspect,
    Report,
    Launch,
}

#[derive(Deserialize, JsonSchema)]
pub struct SetupRepo {
    action: Kind,
}

impl Tool for SetupRepo {
    const DECLARATION: Declaration = Declaration {
        name: "setup_repo",
        description: "inspect finds the project's install, build, test and run commands and its missing variables. report \
                      also shows them to the user. launch starts the app as a job, and gives its address.",
        standard: Offer::OnDemand,
        ..Declaration::RUNNER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let root = call.context.roots.main().paths.root().to_owned();
        let setup = crate::blocking::blocking(move || Ok(inspect_projects(&root)?)).await?;
        if self.action == Kind::Launch {
            return launch(call, setup).await;
        }
        call.begin().await?;
        let mut result = CallResult::done(describe(&setup), count_of(setup.projects.len(), "project", "projects"));
        result.detail.repo_setup = (self.action == Kind::Report).then_some(setup);
        Ok(result)
    }
}

fn describe(setup: &RepoSetup) -> String {
    let mut text = String::new();
    for project in &setup.projects {
        let lack =
            if project.installed { String::new() } else { format!(", and {} is not installed", project.program) };
        text += &format!("{} project ({}){lack}\n", project.kind, project.manifest);
        for (job, command) in
            [("install", &project.install), ("build", &project.build), ("test", &project.test), ("run", &project.run)]
        {
            text.extend(command.iter().map(|command| format!("  {job}: {command}\n")));
        }
    }
    if text.is_empty() {
        text += "No Cargo, npm, Python, Go or Make project lies at the top of this workspace.\n";
    }
    if !setup.missing_variables.is_empty() {
        text += &format!(
            "Missing variables, which the user can enter through write_env_file: {}\n",
            setup.missing_variables.join(", ")
        );
    }
    text
}

async fn launch(call: &Call<'_>, mut setup: RepoSetup) -> Result<CallResult, Halt> {
    // It would be a way round a refusal of the shell.
    if let Some(reason) = call.tools.iter().find(|tool| tool.name == "run_shell").and_then(|tool| tool.reason.as_ref())
    {
        return Err(Halt::denied(format!("Launching runs a command, and run_shell is not available. {reason}")));
    }
    let script = setup.projects.iter().find_map(|project| project.run.clone()).ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            "No command that runs this project was found.",
            "Start it with run_shell in the background.",
        )
    })?;
    let run = Request { script, ..Request::default() }.run(call).await?.run;
    let line = call.context.stop.run_until_cancelled(tokio::time::timeout(PATIENCE, run.find(&ADDRESS))).await;
    setup.url = line.and_then(Result::ok).flatten().and_then(|line| address_in(&line));
    let address = setup
        .url
        .as_ref()
        .map_or_else(|| "It has printed no address.".to_owned(), |url| format!("Its address is {url}"));
    let state = job_state(&run);
    let text = format!(
        "`{}` is the job with pid {}, {state}. {address}\nLog: {}\n{}",
        run.script,
        run.pid,
        run.log_path().display(),
        tail_of(&run, 40, 8000)
    );
    let mut result = CallResult::done(text.trim_end(), state);
    if run.progress().borrow().exit_code.is_some_and(|code| code != 0) {
        result.outcome = Outcome::Failed;
    }
    (result.detail.job, result.detail.repo_setup) = (Some(run.pid), Some(setup));
    Ok(result)
}

fn address_in(line: &str) -> Option<String> {
    let found = ADDRESS.captures(line)?;
    let part = |index| found.get(index).map(|part| part.as_str());
    Some(format!(
        "{}localhost:{}{}",
        part(1).unwrap_or("http://"),
        part(2).or(part(4))?,
        part(3).unwrap_or_default().trim_end_matches('.')
    ))
}
