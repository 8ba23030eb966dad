//! From a scan's findings to changes, and to the paths that changed without being covered.

use super::walk::Findings;
use crate::Result;
use crate::path::TreePath;
use crate::state::{Change, Node, Reason, State};
use crate::store::index::{Listings, decode_listing, find};

/// A path that was seen to change, and is not covered.
pub struct Gap {
    pub path: TreePath,
    pub reason: Reason,
    pub removed: bool,
}

#[derive(Default)]
pub struct Differences {
    pub changes: Vec<Change>,
    pub uncovered: Vec<Gap>,
    /// The inodes that covered paths had before they changed, by which a move among them is known.
    pub departed: foldhash::HashSet<u64>,
    /// Folders whose listings no longer hold.
    pub dropped: Vec<TreePath>,
}

impl Differences {
    pub fn between(listings: &Listings, findings: &Findings) -> Result<Self> {
        let mut differences = Self::default();
        for folder in findings.changed.iter().filter(|folder| folder.known) {
            let previous =
                listings.get(&folder.path).map(|bytes| decode_listing(bytes)).transpose()?.unwrap_or_default();
            let gone = previous.iter().filter(|entry| find(&folder.entries, &entry.name).is_none());
            let pairs = (gone.map(|entry| (&*entry.name, entry.node, Node::ABSENT))).chain(
                (folder.entries.iter())
                    .map(|entry| (&*entry.name, find(&previous, &entry.name).unwrap_or(Node::ABSENT), entry.node)),
            );
            for (name, before, after) in pairs.filter(|(_, before, after)| before != after) {
                let path = folder.path.join(name);
                if before.state.is_folder() && !after.state.is_folder() {
                    let removed =
                        matches!(after.state, State::Absent | State::NotCovered(Reason::Special | Reason::TooLarge));
                    differences.drop_folder(listings, &path, removed || after.state.is_covered())?;
                }
                differences.compare(path, before, after);
            }
        }
        for folder in &findings.changed {
            if !folder.known && !folder.path.is_root() && listings.contains_key(&folder.path.parent()) {
                differences.uncovered.push(Gap {
                    path: folder.path.clone(),
                    reason: Reason::NeverSeen,
                    removed: false,
                });
            }
        }
        for folder in findings.unreadable.iter().filter(|folder| listings.contains_key(folder)) {
            differences.drop_folder(listings, folder, false)?;
            differences.uncovered.push(Gap { path: folder.clone(), reason: Reason::Unreadable, removed: false });
        }
        Ok(differences)
    }

    pub fn compare(&mut self, path: TreePath, before: Node, after: Node) {
        if before.state.is_file() && before != after {
            self.departed.insert(before.stamp.inode);
        }
        match (before.state, after.state) {
            (State::NotCovered(Reason::DataFolder), _) | (_, State::NotCovered(Reason::DataFolder)) => {}
            (State::NotCovered(reason), _) | (State::Absent, State::NotCovered(reason)) => {
                if (before.state, before.stamp) != (after.state, after.stamp) {
                    let replaced = reason == Reason::GitFolder && before.state == after.state;
                    self.uncovered.push(Gap { path, reason, removed: replaced || after.state == State::Absent });
                }
            }
            (before, after) if before == after => {}
            (before, after) => {
                // The old bytes stay stored, and Undo can bring them back once the path is free.
                if let State::NotCovered(reason) = after {
                    self.uncovered.push(Gap { path: path.clone(), reason, removed: false });
                }
                self.changes.push(Change { path, before, after });
            }
        }
    }

    /// Forgets a folder's listings. If it was `removed`, so was all that they name.
    fn drop_folder(&mut self, listings: &Listings, folder: &TreePath, removed: bool) -> Result<()> {
        let mut waiting = vec![folder.clone()];
        while let Some(folder) = waiting.pop() {
            let Some(bytes) = listings.get(&folder) else {
                self.uncovered.push(Gap { path: folder, reason: Reason::Unreadable, removed: false });
                continue;
            };
            for entry in decode_listing(bytes)? {
                let path = folder.join(&entry.name);
                if entry.node.state.is_folder() {
                    waiting.push(path.clone());
                }
                if removed {
                    self.compare(path, entry.node, Node::ABSENT);
                }
            }
            self.dropped.push(folder);
        }
        Ok(())
    }
}
