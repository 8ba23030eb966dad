//! One scan: bring the index up to date, and give what differs to the commands that are running.

use std::collections::{BTreeMap, BTreeSet};

use belay_protocol::Author;
use belay_storage::{FileLock, now_milliseconds};
use rusqlite::Connection;

use super::capture::{Progress, Unread};
use super::differences::{Differences, Gap};
use super::kept::KeptListings;
use super::moved_in;
use super::tracked::IgnoredFolders;
use super::walk::{Findings, Walk, needs_reading, reuse};
use crate::Result;
use crate::history::History;
use crate::path::TreePath;
use crate::platform;
use crate::state::{Change, Node, ObjectId, Reason, State};
use crate::store::index::{self, Lookup};
use crate::store::log::{self, OpenStep};
use crate::store::objects::{self, Packed};
use crate::store::{journal, put_setting, setting};

pub const COVERED_FILES: &str = "covered files";
/// The user's answer to the question about a huge folder.
pub const COVER_COMMANDS: &str = "cover commands";
/// The folders that hold a `.git`, and the ignored ones, which may.
pub const REPOSITORIES: &str = "checkouts and ignored folders";
const TRACKED_FINGERPRINT: &str = "tracked fingerprint";
const CLOCK_SLACK: i64 = 10_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// With no command in sight. This and the next may stop to ask about a huge folder.
    Ahead,
    /// Before a command.
    Opening,
    Closing,
    /// Closing, while other work goes on. The command ended at this time, in nanoseconds.
    After(i64),
}

impl History {
    /// `finish` runs inside the scan's commit.
    pub(super) fn scan<T>(
        &self,
        purpose: Purpose,
        progress: &(dyn Fn(Progress) + Sync),
        finish: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        self.scan_holding(self.lock_scans()?, purpose, progress, finish)
    }

    pub(super) fn scan_holding<T>(
        &self,
        _scanning: FileLock,
        purpose: Purpose,
        progress: &(dyn Fn(Progress) + Sync),
        finish: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let started = now_milliseconds() as i64 * 1_000_000;
        // A scan that fails gives none back.
        let kept = self.kept_listings.lock().take();
        let (mut kept, open, answer) = self.store.read(|connection| {
            Ok((
                KeptListings::current(connection, kept)?,
                log::open_steps(connection)?,
                setting(connection, COVER_COMMANDS)?,
            ))
        })?;
        let abandoned = self.abandoned(&open)?;
        let rules = self.rules.read().clone();
        let mut findings = Walk {
            root: &self.root,
            rules: &rules,
            listings: &kept.listings,
            folders: &self.folders,
            started,
            during_command: !open.is_empty(),
            ask_when_huge: matches!(purpose, Purpose::Ahead | Purpose::Opening) && answer != Some(true),
        }
        .run()?;
        let mut packed = self.capture_findings(&mut findings, started, progress)?;
        let mut differences = Differences::between(&kept.listings, &findings)?;
        let ignored = IgnoredFolders::new(&self.root, &findings.ignored);
        let fingerprint = ignored.fingerprint()?;
        let (known, round_began): (Option<ObjectId>, _) = self
            .store
            .read(|connection| Ok((setting(connection, TRACKED_FINGERPRINT)?, log::open_rounds_began(connection)?)))?;
        let tracked = if known == Some(fingerprint) { BTreeSet::new() } else { ignored.tracked_paths() };

        // A write during the walk left a pin, so from here on the pins overrule what the walk saw.
        let _writing = self.lock_writes()?;
        let pins = self.scan_pins(tracked, started, &mut differences, &mut packed)?;
        if let Some(began) = round_began.map(|milliseconds| milliseconds * 1_000_000) {
            moved_in::set_apart(&self.root, began, &mut differences);
            // A file that git began to track in an ignored folder is covered only from now on.
            let unseen = pins
                .iter()
                .filter(|(_, (before, now))| before.is_none() && now.state.is_file() && now.stamp.changed >= began);
            differences.uncovered.extend(unseen.map(|(path, _)| Gap {
                path: path.clone(),
                reason: Reason::NeverSeen,
                removed: false,
            }));
        }
        // Only these two are sure to be followed by another scan, or by their round's end.
        let keeps = matches!(purpose, Purpose::Opening | Purpose::After(_));
        let finished = self.store.write(|connection| {
            packed.iter().try_for_each(|object| objects::insert(connection, object))?;
            for folder in &differences.dropped {
                index::remove_listing(connection, folder)?;
                kept.listings.remove(folder);
            }
            for folder in findings.changed {
                let stored = index::put_listing(connection, &folder.path, &folder.entries)?;
                kept.listings.extend(keeps.then_some((folder.path, stored)));
            }
            store_pins(connection, &pins, open.is_empty())?;
            self.attribute(connection, purpose, &open, &abandoned, differences)?;
            put_setting(connection, COVERED_FILES, &findings.files)?;
            put_setting(connection, REPOSITORIES, &(&findings.checkouts, &findings.ignored))?;
            put_setting(connection, TRACKED_FINGERPRINT, &fingerprint)?;
            finish(connection)
        })?;
        *self.kept_listings.lock() = keeps.then_some(kept);
        Ok(finished)
    }

    /// The open steps whose process is gone.
    pub(super) fn abandoned(&self, open: &[OpenStep]) -> Result<Vec<i64>> {
        let is_free = |step: &OpenStep| Ok(FileLock::try_take(&self.command_lock(step.id))?.map(|_| step.id));
        open.iter().filter_map(|step| is_free(step).transpose()).collect()
    }

    pub(super) fn command_lock(&self, step: i64) -> std::path::PathBuf {
        self.folder.join(format!("commands/{step}.lock"))
    }

    fn capture_findings(
        &self,
        findings: &mut Findings,
        started: i64,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Vec<Packed>> {
        let mut unread = Vec::new();
        for folder in &mut findings.changed {
            for entry in folder.entries.iter_mut().filter(|entry| needs_reading(&entry.node)) {
                unread.push(Unread { folder: &folder.path, name: &entry.name, node: &mut entry.node });
            }
        }
        let packed = self.capture(&mut unread, started, progress)?;
        for folder in &mut findings.changed {
            folder.entries.retain(|entry| entry.node.state != State::Absent);
        }
        Ok(packed)
    }

    /// Each pin as it was, if it was, and as it is.
    fn scan_pins(
        &self,
        tracked: BTreeSet<TreePath>,
        started: i64,
        differences: &mut Differences,
        packed: &mut Vec<Packed>,
    ) -> Result<BTreeMap<TreePath, (Option<Node>, Node)>> {
        let stored = self.store.read(index::pins)?;
        let mut disk = self.disk();
        let mut pins: BTreeMap<_, _> = (tracked.iter().chain(stored.keys()))
            .map(|path| {
                let before = stored.get(path).copied();
                (path.clone(), (before, reuse(disk.describe(path), before)))
            })
            .collect();
        let top = TreePath::default();
        let mut unread: Vec<_> = (pins.iter_mut().filter(|(_, (_, node))| needs_reading(node)))
            .map(|(path, (_, node))| Unread { folder: &top, name: path.as_bytes(), node })
            .collect();
        packed.extend(self.capture(&mut unread, started, &|_| {})?);

        differences.changes.retain(|change| !stored.contains_key(&change.path));
        differences.uncovered.retain(|gap| gap.reason != Reason::TooLarge || !stored.contains_key(&gap.path));
        for (path, (before, after)) in &pins {
            if let Some(before) = before {
                differences.compare(path.clone(), *before, *after);
            }
        }
        Ok(pins)
    }

    /// With no command running, a difference is someone else's and is not recorded.
    fn attribute(
        &self,
        connection: &Connection,
        purpose: Purpose,
        open: &[OpenStep],
        abandoned: &[i64],
        mut differences: Differences,
    ) -> Result<()> {
        // A write that a crash left half done is no command's work.
        if let Some(plan) = journal::pending(connection)? {
            let half_done: BTreeSet<_> = plan.writes.iter().map(|write| &write.path).collect();
            differences.changes.retain(|change| !half_done.contains(&change.path));
        }
        for (step, author) in log::recipients(open) {
            for change in &differences.changes {
                let late = abandoned.contains(&step.id) && self.changed_at(&change.path) / 1_000_000 > step.deadline;
                let late = late || matches!(purpose, Purpose::After(ended) if self.was_saved_after(change, ended));
                log::add_change(connection, step.id, if late { Author::Background } else { author }, change)?;
            }
            for gap in &differences.uncovered {
                log::add_uncovered(connection, step.id, &gap.path, gap.reason, gap.removed)?;
            }
        }
        abandoned.iter().try_for_each(|step| log::close_step(connection, *step, true))
    }

    /// A time in the future comes from a file server's clock, and says nothing.
    fn was_saved_after(&self, change: &Change, ended: i64) -> bool {
        let since = ended + CLOCK_SLACK..=now_milliseconds() as i64 * 1_000_000 + CLOCK_SLACK;
        change.after.is_file() && since.contains(&self.changed_at(&change.path))
    }

    /// A removal leaves its time on the nearest folder that remains.
    fn changed_at(&self, path: &TreePath) -> i64 {
        let location = path.under(&self.root);
        let found = location.ancestors().find_map(|path| std::fs::symlink_metadata(path).ok());
        found.map_or(i64::MAX, |metadata| platform::stamp(&metadata).changed)
    }
}

/// While no command runs, a pin that says the same as the listings has done its job.
fn store_pins(connection: &Connection, pins: &BTreeMap<TreePath, (Option<Node>, Node)>, tidy: bool) -> Result<()> {
    let mut lookup = Lookup::new(connection);
    for (path, (before, after)) in pins {
        if tidy && after.state.is_covered() && lookup.listed(path)? == after.state {
            index::remove_pin(connection, path)?;
        } else if *before != Some(*after) {
            index::put_pin(connection, path, *after)?;
        }
    }
    Ok(())
}
