//! `list_dir` and `list_directory`: two faces of one listing.

use belay_protocol::FolderEntry;
use belay_workspace::Access;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::ports::CallResult;
use crate::tool::{Declaration, Tool};
use crate::wording::count_of;

const MOST_ENTRIES: usize = 20_000;
const LARGEST_RESULT: usize = 20_000;

#[derive(Deserialize, JsonSchema)]
pub struct ListDir {
    path: String,
    /// Levels to list. The default is 1.
    max_depth: Option<u32>,
}

impl Tool for ListDir {
    const DECLARATION: Declaration = Declaration {
        name: "list_dir",
        description: "List a folder. The project's own is \".\".",
        twin: Some("list_directory"),
        ..Declaration::FILE_READER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        list(call, self.path, self.max_depth.unwrap_or(1), |prefix, entry| {
            let (slash, remark) = (if entry.folder { "/" } else { "" }, if entry.ignored { " (ignored)" } else { "" });
            format!("{prefix}{}{slash}{remark}\n", entry.path)
        })
        .await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListDirectory {
    path: Option<String>,
    /// Default 2.
    max_depth: Option<u32>,
}

impl Tool for ListDirectory {
    const DECLARATION: Declaration =
        Declaration::FILE_READER.for_compact("list_directory", "List a folder, by default the project's.", "list_dir");

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        list(call, self.path.unwrap_or_default(), self.max_depth.unwrap_or(2), |prefix, entry| {
            format!("{}\t{prefix}{}\n", if entry.folder { "dir" } else { "file" }, entry.path)
        })
        .await
    }
}

async fn list(
    call: &Call<'_>,
    path: String,
    depth: u32,
    line: fn(&str, &FolderEntry) -> String,
) -> Result<CallResult, Halt> {
    call.inspect(move |context| {
        let folder = context.roots.locate(&path, Access::Read)?;
        let listing = folder.workspace.paths.list_tree(&folder.path, depth, MOST_ENTRIES)?;
        let mut text: String = listing.entries.iter().map(|entry| line(&folder.prefix, entry)).collect();
        if listing.cut {
            text += &format!("[Only the first {MOST_ENTRIES} entries. List a subfolder, or search.]");
        } else if text.is_empty() {
            text += "The folder is empty.";
        }
        context.cut(CallResult::done(text, count_of(listing.entries.len(), "entry", "entries")), LARGEST_RESULT)
    })
    .await
}
