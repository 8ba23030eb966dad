//! Files that a command moved in from an ignored folder, or from outside the workspace.
//!
//! Such a file looks new and is not: Undo could not put it back where it came from, so deleting it
//! would destroy the only copy. It is recognised by having been born before its round.

use std::collections::BTreeSet;
use std::path::Path;

use super::differences::{Differences, Gap};
use crate::platform;
use crate::state::{Change, Reason, State};

/// File times come from a clock that lags by up to one tick.
const TICK: i64 = 10_000_000;

/// Turns such arrivals from changes into uncovered paths. `round_began` is in nanoseconds.
pub fn set_apart(root: &Path, round_began: i64, differences: &mut Differences) {
    let boundary = round_began - TICK;
    let was_moved_in = |change: &Change| {
        if change.before != State::Absent || !change.after.is_file() || change.after.is_hard_linked() {
            return false;
        }
        let Ok(metadata) = std::fs::symlink_metadata(change.path.under(root)) else { return false };
        let stamp = platform::stamp(&metadata);
        // A move renews the time of the last change, of the file or of the folder that carried it.
        // Asking for that too keeps a file server's slow clock from making new files look old.
        let moved_since = |path: &Path| {
            std::fs::symlink_metadata(path).is_ok_and(|found| platform::stamp(&found).changed >= boundary)
        };
        platform::born(&metadata).is_some_and(|born| born < boundary)
            && !differences.departed.contains(&stamp.inode)
            && change.path.under(root).ancestors().take_while(|path| path.starts_with(root)).any(moved_since)
    };
    let (moved, changes): (Vec<_>, Vec<_>) =
        std::mem::take(&mut differences.changes).into_iter().partition(was_moved_in);

    // A new folder that holds nothing else is named once, for all that is in it.
    let files = changes.iter().filter(|change| change.after.object().is_some());
    let mixed: BTreeSet<_> = files.flat_map(|change| change.path.ancestors()).collect();
    let is_new_folder =
        |change: &&Change| change.before == State::Absent && change.after.is_folder() && !mixed.contains(&change.path);
    let new_folders: BTreeSet<_> = changes.iter().filter(is_new_folder).map(|change| &change.path).collect();
    let name = |change: Change| {
        change.path.ancestors().find(|folder| new_folders.contains(folder)).unwrap_or_else(|| change.path.clone())
    };
    let named: BTreeSet<_> = moved.into_iter().map(name).collect();
    differences.uncovered.extend(named.into_iter().map(|path| Gap { path, reason: Reason::MovedIn, removed: false }));
    differences.changes = changes;
}
