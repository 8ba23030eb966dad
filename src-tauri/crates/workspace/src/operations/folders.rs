use belay_history::Kind;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::operation::{Operation, mode_of, require_parent, set_mode};
use crate::Result;
use crate::editor::Editor;
use crate::error::WorkspaceError;
use crate::paths::Access;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateDirectory {
    path: String,
    mode: Option<String>,
    parents: Option<bool>,
    /// git has no entry for a folder, so this changes nothing.
    #[schemars(skip)]
    git: Option<bool>,
}

impl Operation for CreateDirectory {
    fn apply(&self, editor: &mut Editor<'_>) -> Result<Value> {
        let folder = editor.locate(&self.path, Access::Write)?;
        let created = match editor.kind(&folder)? {
            Kind::Absent => true,
            Kind::Folder { .. } if self.parents == Some(true) => false,
            _ => return Err(WorkspaceError::AlreadyExists(folder.name)),
        };
        require_parent(editor, &folder, self.parents)?;
        editor.step(&folder)?.create_folder(&folder.path)?;
        set_mode(editor, &folder, self.mode.as_deref().filter(|_| created))?;
        Ok(json!({ "path": folder.name, "created": created, "mode": mode_of(editor, &folder)? }))
    }

    fn git(&self) -> Option<bool> {
        self.git
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteDirectory {
    path: String,
    #[schemars(skip)]
    git: Option<bool>,
}

impl Operation for DeleteDirectory {
    fn apply(&self, editor: &mut Editor<'_>) -> Result<Value> {
        let folder = editor.locate(&self.path, Access::Remove)?;
        match editor.kind(&folder)? {
            _ if folder.path.is_root() => Err(WorkspaceError::BadArguments("The workspace itself cannot be deleted.")),
            Kind::Absent => Err(WorkspaceError::NotFound(folder.name)),
            Kind::File { .. } | Kind::Link => Err(WorkspaceError::NotFolder(folder.name)),
            Kind::Folder { .. } if !editor.step(&folder)?.remove_folder(&folder.path)? => {
                Err(WorkspaceError::NotEmpty(folder.name))
            }
            Kind::Folder { .. } => Ok(json!({ "path": folder.name, "deleted": true })),
        }
    }

    fn git(&self) -> Option<bool> {
        self.git
    }
}
