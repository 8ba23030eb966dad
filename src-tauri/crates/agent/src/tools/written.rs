//! The result of a call that wrote files.

use belay_process::cut_middle;
use belay_protocol::{CallDetail, FileStatus, Outcome, SeenFile};
use belay_workspace::Finished;

use crate::context::Context;
use crate::edit_detail::edit_detail;
use crate::ports::CallResult;
use crate::wording::count_of;

const LONGEST_FOR_MODEL: usize = 2000;

/// Its text is a sentence for each file, with a short diff for an edited one.
pub fn written(context: &Context, finished: &Finished, licensed: &[String]) -> CallResult {
    let (mut sentences, mut detail) = (Vec::new(), CallDetail::default());
    for change in &finished.changes {
        let (edit, name) = (edit_detail(change, context), &change.name);
        sentences.push(match edit.status {
            FileStatus::Added if licensed.contains(name) => {
                format!("Created {name}, with a licence header above your text.")
            }
            FileStatus::Added => format!("Created {name}."),
            FileStatus::Deleted => format!("Deleted {name}."),
            _ if change.before == change.after => format!("{name} already had this text, so nothing changed."),
            _ if finished.changes.len() > 1 => format!("Edited {name}."),
            _ => format!("Edited {name}.\n{}", cut_middle(&edit.patch, LONGEST_FOR_MODEL)),
        });
        // The model still has not read what someone else changed.
        if !change.stale || change.after.is_none() {
            detail.seen_files.push(SeenFile { path: name.clone(), version: change.version(), whole: false });
        }
        detail.edits.push(edit);
    }
    match detail.edits.len() {
        0 => {}
        1 => detail.edit = detail.edits.pop(),
        count => detail.summary = Some(count_of(count, "file", "files")),
    }
    sentences.extend(finished.git_problem.clone());
    CallResult { detail, ..CallResult::new(Outcome::Done, sentences.join("\n")) }
}
