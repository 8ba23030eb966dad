//! Taking over the log of a project that has moved here.

use std::path::Path;

use rusqlite::{Connection, params};

use crate::Result;
use crate::gauge::Gauge;
use crate::history::History;
use crate::path::TreePath;
use crate::state::State;
use crate::store::marks::{self, Undone};
use crate::store::{decode, execute, index, put_setting, select, setting};

/// Ids are shifted past this store's own, by ?1 for steps and by ?2 for changes.
const COPIES: [&str; 4] = [
    "INSERT INTO steps (id, kind, session, round, label, time, interrupted, rewound_to, job, disturbed, call)
     SELECT id + ?1, kind, session, round, label, time, interrupted OR deadline IS NOT NULL, rewound_to + ?1, job, disturbed, call
     FROM former.steps WHERE ?2 >= 0",
    "INSERT INTO changes (id, step, path, author, before, after, segment, review, superseded, seen)
     SELECT id + ?2, step + ?1, path, author, before, after, segment + ?2, review, superseded, seen FROM former.changes",
    "INSERT INTO uncovered SELECT step + ?1, path, reason, removed FROM former.uncovered WHERE ?2 >= 0",
    "INSERT INTO staged SELECT change + ?2, entry FROM former.staged WHERE ?1 >= 0",
];

impl History {
    /// Some of the files that the workspace held: those that were last changed through Belay, and those at its top.
    pub fn known_files(&self, limit: usize) -> Result<Vec<TreePath>> {
        self.store.read(|connection| {
            let sql = "SELECT path, after, max(id) FROM changes GROUP BY path ORDER BY 3 DESC LIMIT ?";
            let changed: Vec<(TreePath, State)> = select(connection, sql, [limit as i64], |row| {
                Ok((TreePath::from_bytes(row.get(0)?), decode(row, 1)?))
            })?;
            let top: Vec<Vec<u8>> =
                select(connection, "SELECT entries FROM listings WHERE length(folder) = 0", [], |row| Ok(row.get(0)?))?;
            let entries = top.first().map(|bytes| index::decode_listing(bytes)).transpose()?.unwrap_or_default();
            let listed = entries.iter().map(|entry| (TreePath::default().join(&entry.name), entry.node.state));
            Ok(changed
                .into_iter()
                .chain(listed)
                .filter(|(_, state)| state.is_file())
                .map(|(path, _)| path)
                .take(limit)
                .collect())
        })
    }

    /// Copies every step of the store in `folder` into this one, all or none, and at most once.
    pub fn adopt(&self, folder: &Path, gauge: Gauge<'_>) -> Result<()> {
        let (former, _) = Self::open(&self.root, folder, self.rules.read().clone())?;
        // A write that a crash cut off is settled where its files now are.
        drop(former.begin_writing()?);
        let mark = former.store.write(|connection| {
            let mark =
                setting(connection, "adoption")?.unwrap_or_else(|| format!("adopted {:016x}", fastrand::u64(..)));
            put_setting(connection, "adoption", &mark).map(|()| mark)
        })?;
        drop(former);
        let (_scanning, _writing) = (self.lock_scans()?, self.lock_writes()?);
        let file = folder.join("history.db");
        self.store.read(|connection| execute(connection, "ATTACH ? AS former", [file.to_string_lossy()]))?;
        let copied = self.store.write(|connection| match setting::<bool>(connection, &mark)? {
            Some(_) => Ok(()),
            None => {
                copy_objects(connection, gauge)?;
                copy_log(connection)?;
                gauge.pass(1, 1)?;
                put_setting(connection, &mark, &true)
            }
        });
        self.store.read(|connection| execute(connection, "DETACH former", []))?;
        copied
    }
}

/// They are most of a store, so they go a hundredth at a time.
fn copy_objects(connection: &Connection, gauge: Gauge<'_>) -> Result<()> {
    let last: i64 = connection.query_row("SELECT coalesce(max(rowid), 0) FROM former.objects", [], |row| row.get(0))?;
    (0..100).try_for_each(|part| {
        gauge.pass(part as usize, 100)?;
        let sql = "INSERT OR IGNORE INTO objects SELECT * FROM former.objects WHERE rowid > ? AND rowid <= ?";
        execute(connection, sql, [last * part / 100, last * (part + 1) / 100]).map(drop)
    })
}

fn copy_log(connection: &Connection) -> Result<()> {
    let last = |table: &str| {
        let sql = "SELECT coalesce(max(seq), 0) FROM main.sqlite_sequence WHERE name = ?";
        connection.query_row(sql, [table], |row| row.get::<_, i64>(0))
    };
    let (steps, changes) = (last("steps")?, last("changes")?);
    connection.execute_batch(
        "INSERT OR IGNORE INTO rounds SELECT * FROM former.rounds;
         INSERT INTO lineage SELECT * FROM former.lineage",
    )?;
    COPIES.iter().try_for_each(|sql| execute(connection, sql, params![steps, changes]).map(drop))?;
    let undone: Vec<(i64, Undone)> =
        select(connection, "SELECT step, entry FROM former.undone ORDER BY id", [], |row| {
            Ok((row.get(0)?, decode(row, 1)?))
        })?;
    for (step, mut entry) in undone {
        entry.taken.iter_mut().for_each(|taken| taken.segment += changes);
        marks::add_undone(connection, step + steps, &entry)?;
    }
    Ok(())
}
