use belay_protocol::{Error, FolderEntry};
use belay_workspace::Access;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ports::CallResult;
use crate::tool::{Action, Context, Inspects, Tool, count_of};

const MOST_ENTRIES: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct ListDir {
    path: String,
    /// Levels to list. The default is 1.
    max_depth: Option<u32>,
}

impl Tool for ListDir {
    const NAME: &str = "list_dir";
    const DESCRIPTION: &str = "List a folder. The project's own is \".\".";

    fn into_action(self) -> Action {
        Action::Inspects(Box::new(self))
    }
}

impl Inspects for ListDir {
    fn run(&self, context: &Context) -> Result<CallResult, Error> {
        let paths = &context.workspace.paths;
        let listing =
            paths.list_tree(&paths.resolve(&self.path, Access::Read)?, self.max_depth.unwrap_or(1), MOST_ENTRIES)?;
        let line = |entry: &FolderEntry| {
            format!(
                "{}{}{}\n",
                entry.path,
                if entry.folder { "/" } else { "" },
                if entry.ignored { " (ignored)" } else { "" }
            )
        };
        let mut text: String = listing.entries.iter().map(line).collect();
        if listing.cut {
            text += &format!("[Only the first {MOST_ENTRIES} entries. List a subfolder, or search.]");
        } else if text.is_empty() {
            text += "The folder is empty.";
        }
        Ok(CallResult::done(text, count_of(listing.entries.len(), "entry", "entries")))
    }
}
