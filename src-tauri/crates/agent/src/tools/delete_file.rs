use belay_history::WriteStep;
use belay_protocol::Error;
use belay_workspace::{Access, WorkspaceError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::written::written;
use crate::ports::CallResult;
use crate::tool::{Action, Context, Tool, Writes};

#[derive(Deserialize, JsonSchema)]
pub struct DeleteFile {
    #[serde(alias = "file_path")]
    path: String,
}

impl Tool for DeleteFile {
    const NAME: &str = "delete_file";
    const DESCRIPTION: &str = "Delete one file.";

    fn into_action(self) -> Action {
        Action::Writes(Box::new(self))
    }
}

impl Writes for DeleteFile {
    fn run(&self, context: &Context, step: &mut WriteStep<'_>) -> Result<CallResult, Error> {
        let path = context.workspace.paths.resolve(&self.path, Access::Remove)?;
        let before = step.read(&path)?.ok_or_else(|| WorkspaceError::NotFound(path.to_string()))?;
        step.remove(&path)?;
        Ok(written(&path, Some(&before), None))
    }
}
