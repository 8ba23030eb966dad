//! The index has a file of its own, so that keeping it up never holds a round back. It is derived from the record, and
//! is made again when it is missing or damaged.

use std::path::PathBuf;

use belay_storage::{Durability, StorageError, mark_if_damaged, open_database, release_cache};
use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior, params};

use super::passages::{fold, passages};
use super::rarity::{Clue, rarest};
use crate::store::{Record, Result};

const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
const EVENTS_AT_ONCE: u32 = 5000;
const BYTES_AT_ONCE: usize = 8 << 20;
/// More of a long text's trigrams would cost more in the index than they save in the record.
const MOST_TRIGRAMS: usize = 24;
/// Fewer are sooner looked up in the record than ruled out by more trigrams.
const FEW_CANDIDATES: u32 = 64;
/// A text of one or two characters that has more postings is so common that reading the latest events finds it sooner.
const MOST_POSTINGS: usize = 50_000;

pub struct Index {
    path: PathBuf,
    connection: Mutex<Option<Connection>>,
}

/// Three characters that no text has, by which the index knows a workspace or a session.
pub(super) fn tag(name: &str) -> String {
    let character = |pair: &[u8]| char::from_u32(0xf0000 + u32::from(u16::from_le_bytes([pair[0], pair[1]])));
    blake3::hash(name.as_bytes()).as_bytes()[..6].chunks(2).filter_map(character).collect()
}

fn quoted(term: &str) -> String {
    format!("\"{}\"", term.replace('"', "\"\""))
}

impl Index {
    /// Nothing is opened yet.
    pub fn of(record: &Record) -> Self {
        Self { path: record.path.with_file_name("search.db"), connection: Mutex::default() }
    }

    fn with<T>(&self, mut work: impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        let mut slot = self.connection.lock();
        let mut attempt = || {
            let mut connection = slot.take().map_or_else(|| self.open(), Ok)?;
            let outcome = work(&mut connection);
            match &outcome {
                Err(StorageError::Database(error)) => mark_if_damaged(&self.path, error),
                _ => *slot = Some(connection),
            }
            outcome
        };
        attempt().or_else(|_| attempt())
    }

    fn open(&self) -> Result<Connection> {
        let opened = open_database(&self.path, MIGRATIONS, Durability::Kill)?;
        opened.discard_damaged();
        opened.connection.pragma_update(None, "secure_delete", "fast")?;
        Ok(opened.connection)
    }

    /// Returns the last event that is in the index. `goes_on` is asked between batches.
    pub fn catch_up(&self, record: &Record, goes_on: impl Fn() -> bool) -> Result<u64> {
        let (identity, last) = (record.identity()?, record.last_sequence()?);
        loop {
            let reached = self.with(|connection| match progress(connection)? {
                (known, reached) if known == identity && reached >= last => Ok(reached),
                _ => add_batch(connection, record, identity, last),
            })?;
            if reached >= last || !goes_on() {
                return Ok(reached);
            }
        }
    }

    /// Its own and the record's.
    pub fn release_caches(&self, record: &Record) -> Result<()> {
        self.connection.lock().as_ref().map(release_cache).transpose()?;
        record.release_cache()
    }

    /// Deletes a session with its subagents from the record, from their folders, and from the index.
    pub fn delete_session(&self, record: &Record, session: &str) -> Result<()> {
        let sequences = record.sequences_of(session)?;
        record.delete_session(session)?;
        self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for sequence in &sequences {
                transaction.prepare_cached("DELETE FROM passages WHERE rowid = ?")?.execute([*sequence as i64])?;
            }
            // What is deleted leaves the file when its part of the index is next merged.
            transaction.execute("INSERT INTO passages (passages, rank) VALUES ('merge', -500)", [])?;
            Ok(transaction.commit()?)
        })
    }

    /// The next events before `before` that may hold the folded text, newest first. With `tags`, some that lack them all are
    /// left out. None if the index has nothing to go by.
    pub(super) fn candidates(&self, text: &str, tags: &[String], before: u64, limit: u32) -> Result<Option<Vec<u64>>> {
        let characters: Vec<char> = text.chars().collect();
        let trigrams = characters.windows(3).enumerate().step_by(characters.len().div_ceil(MOST_TRIGRAMS).max(1));
        let mut clues: Vec<Clue> = trigrams
            .map(|(place, trigram)| Clue { trigrams: vec![String::from_iter(trigram)], place: Some(place) })
            .collect();
        clues.sort_unstable_by(|one, other| one.trigrams.cmp(&other.trigrams));
        clues.dedup_by(|one, other| one.trigrams == other.trigrams);
        clues.extend((!tags.is_empty()).then(|| Clue { trigrams: tags.to_vec(), place: None }));
        if clues.is_empty() {
            return Ok(None);
        }
        let matching = |clues: Vec<&Clue>, limit: u32| {
            let any = |clue: &&Clue| clue.trigrams.iter().map(|term| quoted(term)).collect::<Vec<_>>().join(" OR ");
            let all = clues.iter().map(any).collect::<Vec<_>>().join(") AND (");
            let sql = "SELECT rowid FROM passages WHERE passages MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?";
            self.select(sql, params![format!("({all})"), before.min(i64::MAX as u64) as i64, limit])
        };
        let few = matching(self.with(|connection| rarest(connection, &clues))?, FEW_CANDIDATES.min(limit))?;
        match few.len() < FEW_CANDIDATES.min(limit) as usize {
            true => Ok(Some(few)),
            false => matching(clues.iter().collect(), limit).map(Some),
        }
    }

    /// For a folded text of one or two characters: all events that hold it, newest first. None if they are too many.
    pub(super) fn holders(&self, text: &str) -> Result<Option<Vec<u64>>> {
        let sql = "SELECT doc FROM postings WHERE term >= ? AND term <= ? LIMIT ?";
        let mut found = self.select(sql, params![text, format!("{text}{0}{0}", char::MAX), MOST_POSTINGS as i64])?;
        if found.len() == MOST_POSTINGS {
            return Ok(None);
        }
        found.sort_unstable_by(|one, other| other.cmp(one));
        found.dedup();
        Ok(Some(found))
    }

    fn select(&self, sql: &str, values: &[&dyn rusqlite::ToSql]) -> Result<Vec<u64>> {
        self.with(|connection| {
            let mut statement = connection.prepare_cached(sql)?;
            Ok(statement.query_map(values, |row| Ok(row.get::<_, i64>(0)? as u64))?.collect::<rusqlite::Result<_>>()?)
        })
    }
}

fn progress(connection: &Connection) -> Result<(i64, u64)> {
    let mut statement = connection.prepare_cached("SELECT record, sequence FROM progress")?;
    Ok(statement.query_row([], |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64)))?)
}

/// The record is read within the index's transaction, so a session that is deleted meanwhile leaves nothing behind.
fn add_batch(connection: &mut Connection, record: &Record, identity: i64, last: u64) -> Result<u64> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let (known, mut reached) = progress(&transaction)?;
    if known != identity {
        transaction.execute("INSERT INTO passages (passages) VALUES ('delete-all')", [])?;
        reached = 0;
    }
    let (sequences, mut bytes) = (record.sequences_after(reached, EVENTS_AT_ONCE)?, 0);
    if sequences.is_empty() {
        reached = reached.max(last);
    }
    for sequence in sequences {
        reached = sequence;
        let Some(located) = record.locate(sequence, None)? else { continue };
        // With two more characters, each of the text's own begins a trigram.
        let text: String = passages(record, &located).iter().map(|passage| fold(&passage.text) + "\n\n").collect();
        if !text.is_empty() {
            let sql = "INSERT INTO passages (rowid, text, workspace, session) VALUES (?, ?, ?, ?)";
            transaction.prepare_cached(sql)?.execute(params![
                sequence as i64,
                text,
                tag(&located.workspace),
                tag(&located.owner)
            ])?;
        }
        bytes += text.len();
        if bytes > BYTES_AT_ONCE {
            break;
        }
    }
    transaction.execute("UPDATE progress SET record = ?, sequence = ?", [identity, reached as i64])?;
    transaction.commit()?;
    Ok(reached)
}
