//! Freeing space, on request only.

use std::time::Duration;

use belay_protocol::Pruned;
use belay_storage::now_milliseconds;
use foldhash::HashSet;
use rusqlite::{Connection, params};

use crate::Result;
use crate::gauge::Gauge;
use crate::history::History;
use crate::lineage::archive_round;
use crate::review::{Cut, Followers, segments_of};
use crate::state::{ObjectId, State};
use crate::store::marks::{self, Undone};
use crate::store::{decode, execute, index, select};

impl History {
    /// The bytes that the store takes on disk.
    pub fn size(&self) -> u64 {
        let size = |name| std::fs::metadata(self.folder.join(name)).map_or(0, |metadata| metadata.len());
        size("history.db") + size("history.db-wal")
    }

    /// For a folder that is gone: drops its copy, and keeps its rounds.
    pub fn release(&self) -> Result<()> {
        let scanning = self.lock_scans()?;
        self.kept_listings.lock().take();
        self.store.write(|connection| Ok(connection.execute_batch("DELETE FROM listings; DELETE FROM pins")?))?;
        drop(scanning);
        self.prune(Duration::from_millis(now_milliseconds()), Gauge::default()).map(drop)
    }

    /// Drops the rounds older than `age` that have nothing pending and nothing to redo, and then
    /// every object that nothing names. It is one transaction, so a cancel drops nothing.
    pub fn prune(&self, age: Duration, gauge: Gauge<'_>) -> Result<Pruned> {
        drop(self.begin_writing()?);
        let (_scanning, _writing) = (self.lock_scans()?, self.lock_writes()?);
        let bytes_before = self.size();
        let cutoff = u128::from(now_milliseconds()).saturating_sub(age.as_millis()) as i64;
        let (rounds, objects) = self.store.write(|connection| {
            let rounds = prune_steps(connection, cutoff, gauge.between(0, 50))?;
            Ok((rounds, prune_objects(connection, gauge.between(50, 90))?))
        })?;
        self.store.read(|connection| {
            select::<_, ()>(connection, "PRAGMA incremental_vacuum", [], |_| Ok(()))?;
            select::<_, ()>(connection, "PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
        })?;
        Ok(Pruned { rounds, objects, bytes_before, bytes_after: self.size() })
    }
}

fn prune_steps(connection: &Connection, cutoff: i64, gauge: Gauge<'_>) -> Result<u64> {
    let sql = "SELECT session, round FROM steps WHERE kind IN ('tool', 'command') GROUP BY session, round
               HAVING max(time) <= ? AND count(deadline) = 0 ORDER BY session";
    let old: Vec<(String, u32)> = select(connection, sql, [cutoff], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let (mut pruned, mut passed) = (0, 0);
    for rounds in old.chunk_by(|one, next| one.0 == next.0) {
        gauge.pass(passed, old.len())?;
        let session = &rounds[0].0;
        let segments = segments_of(connection, session, Cut::default())?;
        let followers = Followers::among(&segments);
        let mut needed: HashSet<u32> =
            segments.iter().filter(|segment| followers.awaits_review(segment)).map(|segment| segment.round).collect();
        needed.extend(
            marks::redoable(connection, session)?.iter().flat_map(|entry| &entry.undone.taken).map(|taken| taken.round),
        );
        for (index, (_, round)) in rounds.iter().enumerate().filter(|(_, (_, round))| !needed.contains(round)) {
            gauge.pass(passed + index, old.len())?;
            archive_round(connection, session, *round, cutoff)?;
            let sql = "DELETE FROM steps WHERE session = ? AND round = ? AND kind IN ('tool', 'command')";
            execute(connection, sql, params![session, round])?;
            execute(connection, "DELETE FROM rounds WHERE session = ? AND round = ?", params![session, round])?;
            pruned += 1;
        }
        passed += rounds.len();
    }
    archive_round(connection, "", 0, cutoff)?;
    let sql = "DELETE FROM steps WHERE kind IN ('user', 'undo', 'redo') AND time <= ? AND id NOT IN (SELECT step FROM undone)";
    execute(connection, sql, [cutoff])?;
    Ok(pruned)
}

fn prune_objects(connection: &Connection, gauge: Gauge<'_>) -> Result<u64> {
    let mut pairs: Vec<[State; 2]> =
        select(connection, "SELECT before, after FROM changes", [], |row| Ok([decode(row, 0)?, decode(row, 1)?]))?;
    let undone: Vec<Undone> = select(connection, "SELECT entry FROM undone", [], |row| decode(row, 0))?;
    let half_done = crate::store::journal::pending(connection)?.map(|plan| plan.writes).unwrap_or_default();
    pairs
        .extend(undone.iter().map(|entry| &entry.change).chain(&half_done).map(|change| [change.before, change.after]));
    let mut named: HashSet<ObjectId> = pairs.into_iter().flatten().filter_map(State::object).collect();
    named.extend(index::pins(connection)?.values().filter_map(|node| node.state.object()));
    for listing in index::listings(connection)?.values() {
        named.extend(index::decode_listing(listing)?.iter().filter_map(|entry| entry.node.state.object()));
    }
    let stored: Vec<ObjectId> = select(connection, "SELECT id FROM objects", [], |row| Ok(ObjectId(row.get(0)?)))?;
    let unnamed: Vec<_> = stored.iter().filter(|id| !named.contains(id)).collect();
    for (index, id) in unnamed.iter().enumerate() {
        gauge.pass(index, unnamed.len())?;
        execute(connection, "DELETE FROM objects WHERE id = ?", [id.0])?;
    }
    gauge.pass(1, 1)?;
    Ok(unnamed.len() as u64)
}
