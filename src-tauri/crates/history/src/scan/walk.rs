//! The parallel stat scan: which folders differ from their listings. It reads no file's bytes.

use std::borrow::Cow;
use std::fs::Metadata;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::ignore_rules::IgnoreRules;
use crate::Result;
use crate::disk::{describe, state_after};
use crate::error::HistoryError;
use crate::folder_reader::{FolderReader, Seen};
use crate::history::{MAX_FILE_BYTES, Rules};
use crate::path::TreePath;
use crate::platform;
use crate::stamp::Stamp;
use crate::state::{Node, Reason, State};
use crate::store::index::{Entry, Listings, decode_listing, find};

/// The listings of some hundred files. Waking other threads takes longer than looking at those.
const FEW_LISTED_BYTES: usize = 16 << 10;

/// A folder whose listing has to be written again.
pub struct ChangedFolder {
    pub path: TreePath,
    /// False when nothing is known of what it held before, so that its entries are no changes.
    pub known: bool,
    /// An entry that has an object and is not settled has yet to be read.
    pub entries: Vec<Entry<'static>>,
}

#[derive(Default)]
pub struct Findings {
    pub changed: Vec<ChangedFolder>,
    pub unreadable: Vec<TreePath>,
    pub ignored: Vec<TreePath>,
    /// The folders that hold a `.git`.
    pub checkouts: Vec<TreePath>,
    pub files: u64,
    failure: Option<HistoryError>,
}

pub struct Walk<'scan> {
    pub root: &'scan Path,
    pub rules: &'scan Rules,
    pub listings: &'scan Listings,
    pub folders: &'scan FolderReader,
    /// In nanoseconds.
    pub started: i64,
    /// A command's step is open, so what differs is about to be recorded.
    pub during_command: bool,
    /// Stop once the tree is larger than the rules allow without asking.
    pub ask_when_huge: bool,
}

struct Walker<'scan> {
    walk: Walk<'scan>,
    is_small: bool,
    files: AtomicU64,
    bytes: AtomicU64,
    findings: Mutex<Findings>,
}

impl Walk<'_> {
    pub fn run(self) -> Result<Findings> {
        let outer = IgnoreRules::above(self.root);
        self.folders.forget_unless(|folder| self.listings.contains_key(folder));
        let is_small = self.listings.values().map(Vec::len).sum::<usize>() <= FEW_LISTED_BYTES;
        let walker = Walker { walk: self, is_small, files: 0.into(), bytes: 0.into(), findings: Mutex::default() };
        rayon::in_place_scope(|scope| walker.spawn(scope, TreePath::default(), outer, false));
        walker.check_size()?;
        let mut findings = walker.findings.into_inner();
        findings.files = walker.files.into_inner();
        findings.changed.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        findings.ignored.sort_unstable();
        findings.checkouts.sort_unstable();
        findings.failure.take().map_or(Ok(findings), Err)
    }
}

impl Walker<'_> {
    fn check_size(&self) -> Result<()> {
        let rules = self.walk.rules;
        if self.walk.ask_when_huge && self.files.load(Relaxed) > rules.ask_over_files {
            return Err(HistoryError::TooLarge(format!("{} files", rules.ask_over_files)));
        }
        if self.walk.ask_when_huge && self.bytes.load(Relaxed) > rules.ask_over_bytes {
            return Err(HistoryError::TooLarge(format!("{} GiB", rules.ask_over_bytes >> 30)));
        }
        Ok(())
    }

    fn spawn<'walk>(
        &'walk self,
        scope: &rayon::Scope<'walk>,
        folder: TreePath,
        outer: Option<Arc<IgnoreRules>>,
        is_new: bool,
    ) {
        // A folder that has no listing may hold any number.
        let is_quick = self.is_small && self.walk.listings.contains_key(&folder);
        let visit = move |scope: &rayon::Scope<'walk>| {
            if let Err(error) = self.check_size().and_then(|()| self.visit(scope, folder, outer, is_new)) {
                self.findings.lock().failure = Some(error);
            }
        };
        if is_quick { visit(scope) } else { scope.spawn(visit) }
    }

    /// `is_new` says that the folder is known not to have existed before.
    fn visit<'walk>(
        &'walk self,
        scope: &rayon::Scope<'walk>,
        folder: TreePath,
        outer: Option<Arc<IgnoreRules>>,
        is_new: bool,
    ) -> Result<()> {
        let location = folder.under(self.walk.root);
        let listing = self.walk.listings.get(&folder);
        let previous = listing.map(|bytes| decode_listing(bytes)).transpose()?.unwrap_or_default();
        let found = match self.walk.folders.read(&folder, &location, &previous, self.walk.started) {
            Ok(found) => found,
            Err(error) if state_after(&error) == State::Absent => Vec::new(),
            Err(source) if folder.is_root() => return Err(HistoryError::Read { path: folder, source }),
            Err(_) => {
                self.findings.lock().unreadable.push(folder);
                return Ok(());
            }
        };
        let known = listing.is_some() || is_new;
        let holds = |name: &[u8]| found.binary_search_by(|(other, _)| other.as_ref().cmp(name)).is_ok();
        if holds(b".git") {
            self.findings.lock().checkouts.push(folder.clone());
        }
        let ignore_rules = match outer.filter(|_| !holds(b".git")) {
            Some(outer) if !holds(b".gitignore") => outer,
            outer => IgnoreRules::new(&location, outer),
        };

        let (mut files, mut bytes) = (0, 0);
        // The folder holds so many of the listing's first entries, and then the rest. Most hold nothing else.
        let (mut same, mut rest, mut unread) = (0, Vec::new(), false);
        for (position, (name, seen)) in found.into_iter().enumerate() {
            if let (Seen::Unchanged, true) = (&seen, same == position) {
                (same, files, bytes) = (same + 1, files + 1, bytes + previous[position].node.stamp.size);
                continue;
            }
            let in_place = previous.get(position).filter(|entry| *entry.name == *name);
            let before = in_place.map(|entry| entry.node).or_else(|| find(&previous, &name));
            let node = match seen {
                Seen::Unchanged => previous[position].node,
                Seen::Found(metadata) if metadata.is_dir() => {
                    let path = folder.join(&name);
                    let node = self.describe_folder(&path, &metadata, before, &ignore_rules);
                    if node.state.is_folder() {
                        let is_new = known && before.is_none_or(|before| before.state.object().is_some());
                        self.spawn(scope, path, Some(ignore_rules.clone()), is_new);
                    }
                    node
                }
                Seen::Found(metadata) => self.describe_file(&metadata, before),
                Seen::Failed(error) if state_after(&error) == State::Absent => continue,
                Seen::Failed(error) => Node::unstamped(state_after(&error)),
            };
            if node.state.object().is_some() {
                files += 1;
                bytes += node.stamp.size;
            }
            unread |= needs_reading(&node);
            match same == position
                && in_place.is_some_and(|entry| {
                    entry.node == node && entry.node.state.is_hard_linked() == node.state.is_hard_linked()
                }) {
                true => same += 1,
                false => rest.push(Entry { name, node }),
            }
        }
        self.files.fetch_add(files, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);

        if listing.is_none() || unread || rest != previous[same..] {
            let owned = |Entry { name, node }| Entry { name: Cow::Owned(name.into_owned()), node };
            let entries = previous[..same].iter().cloned().chain(rest).map(owned).collect();
            self.findings.lock().changed.push(ChangedFolder { path: folder, known, entries });
        }
        Ok(())
    }

    fn describe_folder(&self, path: &TreePath, metadata: &Metadata, before: Option<Node>, rules: &IgnoreRules) -> Node {
        if path.name() == b".git" {
            // git writes there all the time, so only another folder in its place counts as a change.
            let stamp = Stamp {
                inode: platform::stamp(metadata).inode,
                modified: platform::born(metadata).unwrap_or(0),
                ..Stamp::default()
            };
            return Node { state: State::NotCovered(Reason::GitFolder), stamp, settled: false };
        }
        if self.walk.rules.excluded.contains(path) {
            return Node::unstamped(State::NotCovered(Reason::DataFolder));
        }
        let ignored = match before.map(|node| node.state) {
            // Once covered, always covered, whatever becomes of the rules.
            Some(State::Folder { .. }) => false,
            // Its contents were never seen, so a command that lifts the rule did not make them.
            Some(State::NotCovered(Reason::IgnoredFolder)) if self.walk.during_command => true,
            _ => !self.walk.rules.cover_ignored_folders && rules.ignores_folder(&path.under(self.walk.root)),
        };
        if !ignored {
            return describe(metadata, 0);
        }
        self.findings.lock().ignored.push(path.clone());
        Node { state: State::NotCovered(Reason::IgnoredFolder), stamp: platform::stamp(metadata), settled: false }
    }

    fn describe_file(&self, metadata: &Metadata, before: Option<Node>) -> Node {
        let limit = self.walk.rules.max_file_bytes;
        // A covered file stays so when commands grow it past the limit, so that their changes have
        // both sides. One that grows at other times, as a log does, is let go.
        let exempt = before.is_some_and(|before| {
            before.state.is_file() && (self.walk.during_command || before.stamp == platform::stamp(metadata))
        });
        reuse(describe(metadata, if exempt { MAX_FILE_BYTES } else { limit }), before)
    }
}

/// The earlier node, if the key shows that its bytes are still those on disk.
pub fn reuse(now: Node, before: Option<Node>) -> Node {
    let same = |before: &Node| {
        before.settled
            && before.stamp == now.stamp
            && before.state.object().is_some_and(|object| now.state.with_object(object) == before.state)
    };
    before.filter(same).unwrap_or(now)
}

pub fn needs_reading(node: &Node) -> bool {
    !node.settled && node.state.object().is_some()
}
