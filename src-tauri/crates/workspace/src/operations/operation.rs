use belay_history::Kind;
use serde_json::Value;

use crate::Result;
use crate::editor::{Editor, Finished};
use crate::error::WorkspaceError;
use crate::roots::Located;

pub trait Operation {
    /// Its answer, which [`complete`] finishes once the change is made.
    fn apply(&self, editor: &mut Editor<'_>) -> Result<Value>;

    /// The call's own `git` argument.
    fn git(&self) -> Option<bool>;
}

pub fn complete(mut answer: Value, finished: &Finished) -> Value {
    answer["git"] = finished.staged.into();
    if let Some(problem) = &finished.git_problem {
        answer["warning"] = problem.as_str().into();
    }
    answer
}

pub(super) fn set_mode(editor: &mut Editor<'_>, located: &Located, given: Option<&str>) -> Result<()> {
    let Some(given) = given.map(str::trim).filter(|given| !given.is_empty()) else { return Ok(()) };
    let digits = Some(given.trim_start_matches("0o")).filter(|digits| !digits.starts_with('+'));
    let mode = digits.and_then(|digits| u32::from_str_radix(digits, 8).ok()).filter(|mode| *mode <= 0o7777);
    editor.set_mode(located, mode.ok_or_else(|| WorkspaceError::BadMode(given.to_owned()))?)
}

/// Such as "0644".
pub(super) fn mode_of(editor: &mut Editor<'_>, located: &Located) -> Result<Option<String>> {
    Ok(match editor.kind(located)? {
        Kind::File { mode } | Kind::Folder { mode } => Some(format!("{mode:04o}")),
        Kind::Absent | Kind::Link => None,
    })
}

/// Without `parents`, the folder that is to hold it must exist.
pub(super) fn require_parent(editor: &mut Editor<'_>, located: &Located, parents: Option<bool>) -> Result<()> {
    let parent = located.path.parent();
    match editor.step(located)?.kind(&parent)? {
        Kind::Absent if parents != Some(true) => Err(WorkspaceError::NoParent(format!("{}{parent}", located.prefix))),
        _ => Ok(()),
    }
}
