//! Staging as `git add`, `git mv` and `git rm` would, in a way that can be taken back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use git2::{AttrCheckFlags, Index, IndexEntry, IndexTime, Repository};
use serde::{Deserialize, Serialize};

use crate::repository::{GitError, checkout_of};

const STAGE_SHIFT: u16 = 12;
const ASSUME_UNCHANGED: u16 = 0x8000;
const SKIP_WORKTREE: u16 = 0x4000;
const INTENT_TO_ADD: u16 = 0x2000;

/// What the index holds for a path at one stage. It is stored with postcard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    stage: u16,
    mode: u32,
    id: String,
    flags: u16,
    extended_flags: u16,
}

impl Entry {
    /// The user has told git to pass over this file's changes.
    fn is_left_alone(&self) -> bool {
        self.flags != 0 || self.extended_flags & SKIP_WORKTREE != 0
    }
}

/// What staging did to one path. It is stored with postcard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Staged {
    before: Vec<Entry>,
    after: Vec<Entry>,
    /// HEAD's commit at the time.
    head: Option<String>,
}

/// Paths are absolute.
pub enum Staging {
    /// As it is on disk now: there or gone.
    Path(PathBuf),
    /// The entry moves as it is, so edits that were not staged stay so.
    Move { from: PathBuf, to: PathBuf },
}

struct Checkout {
    repository: Repository,
    index: Index,
    /// The index changes as a whole or not at all, so this says whether to write it.
    changed: bool,
}

/// The checkouts that some paths lie in, each opened once.
#[derive(Default)]
struct Checkouts(BTreeMap<PathBuf, Checkout>);

impl Checkouts {
    /// None outside a repository.
    fn of<'path>(&mut self, location: &'path Path) -> Result<Option<(&mut Checkout, &'path Path)>, GitError> {
        let Some(top) = location.parent().and_then(checkout_of) else { return Ok(None) };
        if !self.0.contains_key(top) {
            let repository = Repository::open(top)?;
            self.0.insert(top.to_owned(), Checkout { index: repository.index()?, repository, changed: false });
        }
        Ok(self.0.get_mut(top).zip(location.strip_prefix(top).ok()))
    }

    fn write(self) -> Result<(), GitError> {
        self.0.into_values().filter(|checkout| checkout.changed).try_for_each(Checkout::write)
    }
}

/// With no time, git compares the file's content the next time that it looks.
fn never() -> IndexTime {
    IndexTime::new(0, 0)
}

fn modified(location: &Path) -> Option<IndexTime> {
    let time = location.symlink_metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(IndexTime::new(time.as_secs() as i32, time.subsec_nanos()))
}

impl Checkout {
    /// git compares whole seconds, and reads a file again only while its entry is as young as the index. libgit2
    /// goes by nanoseconds, so a newer index of its writing would hide from git an edit made in that second.
    fn write(mut self) -> Result<(), GitError> {
        if let Some((written, top)) = self.index.path().and_then(modified).zip(self.repository.workdir()) {
            let is_edited = |entry: &IndexEntry| {
                let on_disk = str::from_utf8(&entry.path).ok().and_then(|path| modified(&top.join(path)));
                on_disk != Some(entry.mtime)
            };
            let young = self.index.iter().filter(|entry| entry.mtime.seconds() >= written.seconds());
            for entry in young.filter(is_edited).collect::<Vec<_>>() {
                self.index.add(&IndexEntry { mtime: never(), ..entry })?;
            }
        }
        Ok(self.index.write()?)
    }

    fn entries(&self, path: &Path) -> Vec<Entry> {
        let at = |stage: u16| {
            let found = self.index.get_path(path, stage.into())?;
            Some(Entry {
                stage,
                mode: found.mode,
                id: found.id.to_string(),
                flags: found.flags & ASSUME_UNCHANGED,
                extended_flags: found.flags_extended & (SKIP_WORKTREE | INTENT_TO_ADD),
            })
        };
        (0..4).filter_map(at).collect()
    }

    fn head(&self) -> Option<String> {
        Some(self.repository.head().ok()?.target()?.to_string())
    }

    fn set(&mut self, path: &Path, entries: &[Entry]) -> Result<(), GitError> {
        for stale in self.entries(path) {
            self.index.remove(path, stale.stage.into())?;
        }
        let names: Vec<_> = path.iter().map(|name| name.as_encoded_bytes()).collect();
        for entry in entries {
            self.index.add(&IndexEntry {
                ctime: never(),
                mtime: never(),
                dev: 0,
                ino: 0,
                mode: entry.mode,
                uid: 0,
                gid: 0,
                file_size: 0,
                id: entry.id.parse()?,
                flags: entry.stage << STAGE_SHIFT | entry.flags,
                flags_extended: entry.extended_flags,
                path: names.join(&b'/'),
            })?;
        }
        self.changed = true;
        Ok(())
    }

    /// Sets the path to `moved` entries, or to what is on disk. None if git would not stage it.
    fn stage(&mut self, location: &Path, path: &Path, moved: Option<&[Entry]>) -> Result<Option<Staged>, GitError> {
        let before = self.entries(path);
        let exists = location.symlink_metadata().is_ok() && belay_storage::other_spelling(location).is_none();
        match moved {
            Some(entries) => self.set(path, entries)?,
            None if before.is_empty() && (!exists || self.repository.is_path_ignored(path)?) => return Ok(None),
            None if before.iter().any(|entry| entry.is_left_alone()) => return Ok(None),
            None if !exists => self.set(path, &[])?,
            // libgit2 runs no filter program, so it would stage other bytes than git does.
            None if self.repository.get_attr(path, "filter", AttrCheckFlags::default())?.is_some() => {
                return Err(git2::Error::from_str("it has a filter, which only `git add` runs").into());
            }
            None => {
                self.index.add_path(path)?;
                self.changed = true;
            }
        }
        Ok(Some(Staged { before, after: self.entries(path), head: self.head() }))
    }
}

/// Leaves out what git would not stage: a path outside a repository, a new ignored file, a move of
/// an untracked one.
pub fn stage(wanted: &[Staging]) -> Result<Vec<(PathBuf, Staged)>, GitError> {
    let (mut checkouts, mut staged) = (Checkouts::default(), Vec::new());
    for staging in wanted {
        let steps = match staging {
            Staging::Path(location) => vec![(location, None)],
            Staging::Move { from, to } => {
                let entries = checkouts.of(from)?.map(|(checkout, path)| checkout.entries(path)).unwrap_or_default();
                let within_one = from.parent().and_then(checkout_of) == to.parent().and_then(checkout_of);
                match entries.as_slice() {
                    [] => Vec::new(),
                    [entry] if entry.is_left_alone() => Vec::new(),
                    [Entry { stage: 0, .. }] if within_one => vec![(from, None), (to, Some(entries))],
                    _ => vec![(from, None), (to, None)],
                }
            }
        };
        for (location, moved) in steps {
            if let Some((checkout, path)) = checkouts.of(location)? {
                staged.extend(checkout.stage(location, path, moved.as_deref())?.map(|done| (location.clone(), done)));
            }
        }
    }
    checkouts.write().map(|()| staged)
}

/// Takes stagings back in the order given, or with `again` makes them once more. An entry that has
/// changed since is left, and so is one that has been committed.
pub fn restage(stagings: &[(PathBuf, Staged)], again: bool) -> Result<(), GitError> {
    let mut checkouts = Checkouts::default();
    for (location, Staged { before, after, head }) in stagings {
        let Some((checkout, path)) = checkouts.of(location)? else { continue };
        let (expected, wanted) = if again { (before, after) } else { (after, before) };
        let is_committed = || {
            let in_head =
                || Some(checkout.repository.head().ok()?.peel_to_tree().ok()?.get_path(path).ok()?.id().to_string());
            !again && checkout.head() != *head && in_head().as_ref() == after.first().map(|entry| &entry.id)
        };
        if checkout.entries(path) == *expected && expected != wanted && !is_committed() {
            checkout.set(path, wanted)?;
        }
    }
    checkouts.write()
}

/// Whether the index holds the absolute path.
pub fn is_tracked(location: &Path) -> bool {
    Checkouts::default()
        .of(location)
        .is_ok_and(|found| found.is_some_and(|(checkout, path)| !checkout.entries(path).is_empty()))
}

/// Whether the absolute path lies in a repository that does not ignore it.
pub fn could_be_added(location: &Path) -> bool {
    let is_seen = |(checkout, path): (&mut Checkout, &Path)| checkout.repository.is_path_ignored(path) == Ok(false);
    Checkouts::default().of(location).is_ok_and(|found| found.is_some_and(is_seen))
}
