//! The result of a call that wrote one file.

use belay_history::TreePath;
use belay_history::text::summarize;
use belay_process::cut_middle;
use belay_protocol::{EditDetail, FileStatus, Outcome, SeenFile};
use belay_workspace::version_of;

use crate::ports::CallResult;

const LONGEST_FOR_MODEL: usize = 2000;
const LONGEST_FOR_PEOPLE: usize = 32 << 10;

pub fn written(path: &TreePath, before: Option<&[u8]>, after: Option<&[u8]>) -> CallResult {
    let summary = summarize(before.unwrap_or_default(), after.unwrap_or_default());
    let (added, removed) = (summary.counts.added, summary.counts.removed);
    let (status, text) = match (before, after) {
        (None, _) => (FileStatus::Added, format!("Created {path}.")),
        (_, None) => (FileStatus::Deleted, format!("Deleted {path}.")),
        _ if before == after => (FileStatus::Modified, format!("{path} already had this text, so nothing changed.")),
        _ => (FileStatus::Modified, format!("Edited {path}.\n{}", cut_middle(&summary.hunks, LONGEST_FOR_MODEL))),
    };
    let mut result = CallResult::new(Outcome::Done, text);
    let patch = cut_middle(&summary.hunks, LONGEST_FOR_PEOPLE);
    result.detail.edit = Some(EditDetail { path: path.to_string(), status, added, removed, patch });
    result.detail.seen = Some(SeenFile { path: path.to_string(), version: after.map(version_of) });
    result
}
