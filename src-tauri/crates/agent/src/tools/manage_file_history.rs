use belay_history::{Rewound, StepSummary};
use belay_process::cut_middle;
use belay_protocol::{Error, ErrorCode, ReviewState};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::context::Context;
use crate::ports::CallResult;
use crate::tool::{Declaration, Offer, Tool};
use crate::wording::count_of;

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
    const DECLARATION: Declaration = Declaration {
        name: "manage_file_history",
        description: "List your steps that changed the project's files, take some back, or redo the last rewind.",
        writing_actions: &["rewind", "redo"],
        standard: Offer::OnDemand,
        ..Declaration::FILE_WRITER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let deed = match (self.action, self.step) {
            (Kind::List, _) => None,
            (Kind::Rewind, Some(step)) => Some(format!("Take back the agent's step {step} and the later ones")),
            (Kind::Rewind, None) => Some("Take back the agent's last step".to_owned()),
            (Kind::Redo, _) => Some("Bring back what the agent took back".to_owned()),
        };
        if let Some(question) = deed.and_then(|deed| call.edit_question(deed)) {
            call.ask(question).await?;
        }
        let id = call.id().to_owned();
        call.inspect(move |context| self.act(context, &id)).await
    }
}

impl ManageFileHistory {
    /// What it asks of the history opens a step there.
    fn act(&self, context: &Context, call: &str) -> Result<CallResult, Error> {
        let (history, buffers, session) =
            (&context.roots.main().history, &context.roots.main().buffers, &context.session);
        let steps = history.steps(session)?;
        let mut elsewhere = Vec::new();
        for folder in &context.roots.all()[1..] {
            elsewhere.extend(
                folder
                    .history
                    .steps(session)?
                    .into_iter()
                    .filter(|step| step.state != ReviewState::Undone)
                    .map(|step| step.round),
            );
        }
        match self.action {
            Kind::List if steps.is_empty() && elsewhere.is_empty() => {
                Ok(CallResult::done("No step has changed a file yet.", "0 steps".to_owned()))
            }
            Kind::List => {
                let remark = (!elsewhere.is_empty()).then(|| "Steps in the added folders are not listed.".to_owned());
                let text: String = steps.iter().enumerate().map(describe).chain(remark).collect();
                Ok(CallResult::done(cut_middle(&text, LARGEST_RESULT), count_of(steps.len(), "step", "steps")))
            }
            Kind::Rewind => {
                let found = match self.step {
                    Some(number) => number.checked_sub(1).and_then(|index| steps.get(index)),
                    None => steps.iter().rfind(|step| !step.rewound && step.state != ReviewState::Undone),
                };
                let message = format!("There is no such step among this session's {}.", steps.len());
                let step = found.ok_or_else(|| Error::new(ErrorCode::NotFound, message, "List the steps first."))?;
                if elsewhere.iter().any(|round| *round >= step.round) {
                    let message =
                        "Nothing changed: you have also changed an added folder since, and a rewind does not reach it.";
                    return Err(Error::new(
                        ErrorCode::BadRequest,
                        message,
                        "Edit the files back, or let the user undo the round.",
                    ));
                }
                report(
                    history.rewind(context.origin("rewind", call), step.step, buffers)?,
                    "Took back",
                    "What the user kept stays.",
                )
            }
            Kind::Redo => report(
                history.redo_rewind(context.origin("redo", call), buffers)?,
                "Brought back",
                "Only a rewind of yours can be redone.",
            ),
        }
    }
}

fn describe((index, step): (usize, &StepSummary)) -> String {
    let label = step.label.lines().next().unwrap_or_default();
    let state = if step.rewound { "rewound".to_owned() } else { format!("{:?}", step.state).to_lowercase() };
    format!("{}. round {}, {label} ({state}): {}\n", index + 1, step.round, cut_middle(&step.paths.join(", "), 600))
}

fn report(Rewound { paths, conflicts }: Rewound, verb: &str, when_nothing: &str) -> Result<CallResult, Error> {
    if !conflicts.is_empty() {
        let conflicts: Vec<_> =
            conflicts.iter().map(|conflict| format!("{}: {}", conflict.path, conflict.reason)).collect();
        let message =
            format!("Nothing changed, because of conflicts. {}.", cut_middle(&conflicts.join("; "), LARGEST_RESULT));
        return Err(Error::new(
            ErrorCode::ChangedOnDisk,
            message,
            "Edit those files instead, and keep what others wrote.",
        ));
    }
    let text = match paths.is_empty() {
        true => format!("No file changed. {when_nothing}"),
        false => format!("{verb} the changes to {}.", cut_middle(&paths.join(", "), LARGEST_RESULT)),
    };
    Ok(CallResult::done(text, count_of(paths.len(), "file", "files")))
}
