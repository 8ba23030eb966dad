use belay_history::{StepSummary, UndoOutcome};
use belay_process::cut_middle;
use belay_protocol::{Error, ErrorCode, Redo};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ports::CallResult;
use crate::tool::{Action, Context, Inspects, Tool, count_of};

const LARGEST_RESULT: usize = 16 << 10;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    List,
    Rewind,
    Redo,
}

#[derive(Deserialize, JsonSchema)]
pub struct ManageFileHistory {
    action: Kind,
    /// For rewind: this step and the later ones are taken back. The default is the last.
    step: Option<usize>,
}

impl Tool for ManageFileHistory {
    const NAME: &str = "manage_file_history";
    const DESCRIPTION: &str = "List your steps that changed files, take some back, or redo the last rewind.";

    fn into_action(self) -> Action {
        Action::Inspects(Box::new(self))
    }
}

impl Inspects for ManageFileHistory {
    fn run(&self, context: &Context) -> Result<CallResult, Error> {
        let (history, buffers, session) = (&context.workspace.history, &context.workspace.buffers, &context.session);
        let steps = history.steps(session)?;
        match self.action {
            Kind::List if steps.is_empty() => {
                Ok(CallResult::done("No step has changed a file yet.", "0 steps".to_owned()))
            }
            Kind::List => {
                let text: String = steps.iter().enumerate().map(describe).collect();
                Ok(CallResult::done(cut_middle(&text, LARGEST_RESULT), count_of(steps.len(), "step", "steps")))
            }
            Kind::Rewind => {
                let found = match self.step {
                    Some(number) => number.checked_sub(1).and_then(|index| steps.get(index)),
                    None => steps.iter().rfind(|step| step.state != belay_protocol::ReviewState::Undone),
                };
                let message = format!("There is no such step among this session's {}.", steps.len());
                let step = found.ok_or_else(|| Error::new(ErrorCode::NotFound, message, "List the steps first."))?;
                report(history.rewind(session, step.step, buffers)?, "Took back", "What the user kept stays.")
            }
            Kind::Redo => {
                let outcome = history.redo(&Redo { session: session.clone(), ..Redo::default() }, buffers)?;
                report(outcome, "Brought back", "Nothing is undone.")
            }
        }
    }
}

fn describe((index, step): (usize, &StepSummary)) -> String {
    let label = step.label.lines().next().unwrap_or_default();
    let state = format!("{:?}", step.state).to_lowercase();
    format!("{}. round {}, {label} ({state}): {}\n", index + 1, step.round, cut_middle(&step.paths.join(", "), 600))
}

fn report(outcome: UndoOutcome, verb: &str, when_nothing: &str) -> Result<CallResult, Error> {
    let report = outcome.report;
    if !report.applied {
        let conflicts: Vec<_> =
            report.conflicts.iter().map(|conflict| format!("{}: {}", conflict.path, conflict.reason)).collect();
        let message =
            format!("Nothing changed, because of conflicts. {}.", cut_middle(&conflicts.join("; "), LARGEST_RESULT));
        return Err(Error::new(
            ErrorCode::ChangedOnDisk,
            message,
            "Edit those files instead, and keep what others wrote.",
        ));
    }
    let paths: Vec<_> = report.files.iter().map(|file| file.path.as_str()).collect();
    let text = match paths.is_empty() {
        true => format!("No file changed. {when_nothing}"),
        false => format!("{verb} the changes to {}.", cut_middle(&paths.join(", "), LARGEST_RESULT)),
    };
    Ok(CallResult::done([vec![text], report.notes].concat().join("\n"), count_of(paths.len(), "file", "files")))
}
