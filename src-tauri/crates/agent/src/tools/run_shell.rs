use std::path::PathBuf;
use std::time::Duration;

use belay_history::CommandStep;
use belay_process::{Command, Ending, clean_output, cut_middle};
use belay_protocol::{ApprovalRequest, Error, ErrorCode, Outcome};
use belay_workspace::{Access, WorkspaceError};
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ports::CallResult;
use crate::tool::{Action, Context, Executes, Tool};

const DEFAULT_SECONDS: f64 = 60.0;
const MOST_SECONDS: f64 = 3600.0;
const LONGEST_FOR_MODEL: usize = 20_000;

#[derive(Deserialize, JsonSchema)]
pub struct RunShell {
    command: String,
    /// The folder to run in. The default is the project's.
    cwd: Option<String>,
    /// Seconds until it is stopped. The default is 60.
    timeout: Option<f64>,
}

impl Tool for RunShell {
    const NAME: &str = "run_shell";
    const DESCRIPTION: &str = "Run a shell command to its end, with no input. Returns its exit code and output.";

    fn into_action(self) -> Action {
        Action::Executes(Box::new(self))
    }
}

impl RunShell {
    fn folder(&self, context: &Context) -> Result<PathBuf, Error> {
        let paths = &context.workspace.paths;
        let path = paths.resolve(self.cwd.as_deref().unwrap_or("."), Access::Read)?;
        match path.under(paths.root()) {
            folder if folder.is_dir() => Ok(folder),
            other if other.exists() => Err(WorkspaceError::NotFolder(path.to_string()).into()),
            _ => Err(WorkspaceError::NotFound(path.to_string()).into()),
        }
    }
}

impl Executes for RunShell {
    fn approval(&self, context: &Context) -> Result<ApprovalRequest, Error> {
        if self.command.trim().is_empty() {
            return Err(Error::new(ErrorCode::BadRequest, "The command is empty.", "Give one to run."));
        }
        let paths = &context.workspace.paths;
        let inside = paths.relative(&self.folder(context)?).filter(|folder| !folder.is_root());
        Ok(ApprovalRequest {
            title: inside
                .map_or_else(|| "Run this command?".to_owned(), |folder| format!("Run this command in {folder}?")),
            subject: self.command.clone(),
            reason: "It runs with your rights and no sandbox. Undo covers only what it changes in this folder."
                .to_owned(),
        })
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs_f64(
            self.timeout.filter(|seconds| *seconds > 0.0).unwrap_or(DEFAULT_SECONDS).min(MOST_SECONDS),
        )
    }

    fn run<'call>(
        &'call self,
        context: &'call Context,
        _: &'call CommandStep,
        live: &'call (dyn Fn(String) + Sync),
    ) -> BoxFuture<'call, Result<CallResult, Error>> {
        Box::pin(async move {
            let command = Command { script: &self.command, folder: &self.folder(context)?, timeout: self.timeout() };
            let finished = command.run(&context.stop, live).await.map_err(|error| {
                Error::new(
                    ErrorCode::IoError,
                    format!("{error}."),
                    "Check that the shell is installed and on the PATH.",
                )
            })?;
            let seconds = self.timeout().as_secs_f64();
            let (outcome, mut text) = match finished.ending {
                Ending::Exited(code) => {
                    (if code == 0 { Outcome::Done } else { Outcome::Failed }, format!("Exit code: {code}"))
                }
                Ending::TimedOut => {
                    (Outcome::Failed, format!("Stopped after {seconds} s. Raise timeout if it needs longer."))
                }
                Ending::Stopped => (Outcome::Interrupted, "Interrupted: the user stopped the round.".to_owned()),
            };
            if finished.ended_leftovers {
                text += "\nProcesses that it left running were ended.";
            }
            let output = cut_middle(clean_output(&finished.output).trim_end(), LONGEST_FOR_MODEL);
            let mut result = CallResult::new(outcome, format!("{text}\n{output}").trim_end());
            match finished.ending {
                Ending::Exited(code) => result.detail.exit_code = Some(code),
                Ending::TimedOut => result.detail.summary = Some("timed out".to_owned()),
                Ending::Stopped => {}
            }
            result.detail.output = Some(finished.output);
            Ok(result)
        })
    }
}
