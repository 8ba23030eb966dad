use belay_history::Kind;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::operation::{Operation, mode_of, require_parent, set_mode};
use crate::Result;
use crate::editing::{Ambiguity, Replacement, replace_text};
use crate::editor::Editor;
use crate::error::WorkspaceError;
use crate::line_edits::{LineEdit, apply_line_edits};
use crate::paths::Access;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateFile {
    path: String,
    content: Option<String>,
    /// Octal, as "0755".
    mode: Option<String>,
    /// Default true.
    overwrite: Option<bool>,
    /// Create missing folders.
    parents: Option<bool>,
    git: Option<bool>,
}

impl Operation for CreateFile {
    fn apply(&self, editor: &mut Editor<'_>) -> Result<Value> {
        let file = editor.locate_file(&self.path)?;
        let overwritten = editor.read(&file)?.is_some();
        if overwritten && self.overwrite == Some(false) {
            return Err(WorkspaceError::AlreadyExists(file.name));
        }
        require_parent(editor, &file, self.parents)?;
        let licensed = editor.put(&file, self.content.as_deref().unwrap_or_default())?;
        set_mode(editor, &file, self.mode.as_deref())?;
        Ok(json!({
            "path": file.name,
            "bytes_written": editor.read(&file)?.unwrap_or_default().len(),
            "mode": mode_of(editor, &file)?,
            "overwritten": overwritten,
            "licensed": licensed,
        }))
    }

    fn git(&self) -> Option<bool> {
        self.git
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModifyFile {
    path: String,
    /// Exact text, without line numbers.
    old_text: Option<String>,
    new_text: Option<String>,
    replace_all: Option<bool>,
    /// Instead of old_text: whole lines by number, from 1.
    edits: Option<Vec<LineEdit>>,
    git: Option<bool>,
}

impl Operation for ModifyFile {
    fn apply(&self, editor: &mut Editor<'_>) -> Result<Value> {
        let file = editor.locate_file(&self.path)?;
        let before = editor.read(&file)?;
        let (mut remaining, mut licensed) = (0, false);
        // Some models fill in every argument, and leave those that they do not mean empty.
        match (self.edits.as_deref().filter(|edits| !edits.is_empty()), &self.old_text, &self.new_text) {
            (Some(edits), ..) if before.is_none() => licensed = editor.put(&file, &apply_line_edits("", edits)?)?,
            (Some(edits), ..) => {
                editor.refuse_if_renumbered(&file)?;
                editor.edit(&file, |text| Ok((apply_line_edits(text, edits)?, ())))?;
            }
            (None, old, Some(new)) if before.is_none() || old.as_deref() == Some("") => {
                licensed = editor.put(&file, new)?
            }
            (None, Some(old), Some(new)) => {
                let ambiguity = if self.replace_all == Some(true) { Ambiguity::All } else { Ambiguity::First };
                remaining =
                    editor.edit(&file, |text| replace_text(&file.name, text, &Replacement { old, new, ambiguity }))?;
            }
            _ => return Err(WorkspaceError::BadArguments("modify_file takes both old_text and new_text, or edits.")),
        }
        let after = editor.read(&file)?;
        Ok(json!({
            "path": file.name,
            "created": before.is_none(),
            "updated": before.is_some() && before != after,
            "original_bytes": before.unwrap_or_default().len(),
            "new_bytes": after.unwrap_or_default().len(),
            "mode": mode_of(editor, &file)?,
            "remaining_matches": remaining,
            "licensed": licensed,
        }))
    }

    fn git(&self) -> Option<bool> {
        self.git
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteFile {
    #[serde(alias = "file_path")]
    path: String,
    git: Option<bool>,
}

impl Operation for DeleteFile {
    fn apply(&self, editor: &mut Editor<'_>) -> Result<Value> {
        let file = editor.locate(&self.path, Access::Remove)?;
        if matches!(editor.kind(&file)?, Kind::Folder { .. }) {
            return Err(WorkspaceError::IsFolder(file.name));
        }
        editor.remove(&file)?;
        Ok(json!({ "path": file.name, "deleted": true }))
    }

    fn git(&self) -> Option<bool> {
        self.git
    }
}
