use belay_history::WriteStep;
use belay_protocol::{Error, ErrorCode};
use belay_workspace::{Access, Replacement, TextFile, WorkspaceError, encode_like, replace_text, version_of};
use schemars::JsonSchema;
use serde::Deserialize;

use super::written::written;
use crate::ports::CallResult;
use crate::tool::{Action, Context, Tool, Writes};

#[derive(Deserialize, JsonSchema)]
pub struct EditFile {
    #[serde(alias = "path")]
    file_path: String,
    /// The exact text to replace, without line numbers. It must occur once.
    old_string: Option<String>,
    new_string: Option<String>,
    /// Replace every occurrence.
    replace_all: Option<bool>,
    /// The whole file, to create or overwrite it.
    content: Option<String>,
}

impl Tool for EditFile {
    const NAME: &str = "edit_file";
    const DESCRIPTION: &str = "Change a file with old_string and new_string, or create or overwrite one with content.";

    fn into_action(self) -> Action {
        Action::Writes(Box::new(self))
    }
}

impl Writes for EditFile {
    fn run(&self, context: &Context, step: &mut WriteStep<'_>) -> Result<CallResult, Error> {
        let path = context.workspace.paths.resolve(&self.file_path, Access::Write)?;
        let name = path.to_string();
        let before = step.read(&path)?;
        let seen = context.seen_files.lock().get(&name).cloned();
        let stale = seen.zip(before.as_deref()).is_some_and(|(seen, bytes)| seen != version_of(bytes));
        // Some models fill in every argument, and leave those that they do not mean empty.
        let is_given = |text: &Option<String>| text.as_ref().is_some_and(|text| !text.is_empty());
        let after = match (&self.content, &self.old_string, &self.new_string) {
            (Some(content), old, new) if !is_given(old) && !is_given(new) => {
                if stale {
                    return Err(WorkspaceError::ChangedOnDisk(name).into());
                }
                encode_like(&path, before.as_deref(), content)?
            }
            (content, Some(old), Some(new)) if !is_given(content) => {
                let file = TextFile::from_bytes(
                    &path,
                    before.as_deref().ok_or_else(|| WorkspaceError::NotFound(name.clone()))?,
                )?;
                let replacement = Replacement { old, new, all: self.replace_all.unwrap_or(false) };
                file.encode(&path, &replace_text(&name, &file.text, &replacement)?.0)?
            }
            _ => {
                let message = "edit_file takes either content, or both old_string and new_string.";
                return Err(Error::new(
                    ErrorCode::BadRequest,
                    message,
                    "Nothing changed. Call it again with one of the two.",
                ));
            }
        };
        let mut result = written(&path, before.as_deref(), Some(&after));
        // The model still has not read what someone else changed.
        result.detail.seen.take_if(|_| stale);
        step.write(&path, after)?;
        Ok(result)
    }
}
