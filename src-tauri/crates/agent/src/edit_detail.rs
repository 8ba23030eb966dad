//! What a person is shown of one file's change.

use belay_history::text::{decode, summarize, summarize_as};
use belay_process::cut_middle;
use belay_protocol::{EditDetail, FileStatus};
use belay_workspace::FileChange;
use belay_workspace::secret_files::{hide_values, is_secret};

use crate::context::Context;

const LONGEST_PATCH: usize = 32 << 10;

pub fn edit_detail(change: &FileChange, context: &Context) -> EditDetail {
    let [before, after] = [&change.before, &change.after].map(|bytes| bytes.as_deref().unwrap_or_default());
    // The record must not get the values that lie around the change.
    let holds_secrets =
        decode(before).is_some_and(|file| change.before.is_some() && is_secret(&change.name, &file.text));
    let mut summary = if holds_secrets { summarize_as(before, after, hide_values) } else { summarize(before, after) };
    let status = match (&change.before, &change.after) {
        (None, _) => FileStatus::Added,
        (_, None) => FileStatus::Deleted,
        _ => FileStatus::Modified,
    };
    let (added, removed) = (summary.counts.added, summary.counts.removed);
    context.host.masks().hide(&mut summary.hunks);
    EditDetail { path: change.name.clone(), status, added, removed, patch: cut_middle(&summary.hunks, LONGEST_PATCH) }
}
