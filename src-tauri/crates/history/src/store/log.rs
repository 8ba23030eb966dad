//! Steps and their changes, in the order that they happened.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use belay_protocol::{Author, Uncovered};
use belay_storage::now_milliseconds;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::marks::Review;
use super::{decode, encode, execute, select};
use crate::Result;
use crate::path::TreePath;
use crate::state::{Change, Reason};

/// Whose step it is. The user's own steps have no session.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub session: String,
    pub round: u32,
    /// The command, or the name of the tool or action.
    pub label: String,
    /// As the record names it. The journal leaves it out, so a step that is recovered after a crash has none.
    #[serde(skip)]
    pub call: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StepKind {
    Tool,
    Command,
    User,
    Undo,
    Redo,
}

pub struct LoggedChange {
    pub id: i64,
    pub step: i64,
    pub round: u32,
    pub label: String,
    pub interrupted: bool,
    pub author: Author,
    pub change: Change,
    pub segment: Option<i64>,
    pub review: Option<Review>,
}

pub struct OpenStep {
    pub id: i64,
    pub deadline: i64,
    pub session: String,
    pub label: String,
    pub job: bool,
    disturbed: bool,
}

pub fn add_step(connection: &Connection, kind: StepKind, origin: &Origin, deadline: Option<i64>) -> Result<i64> {
    let kind = match kind {
        StepKind::Tool => "tool",
        StepKind::Command => "command",
        StepKind::User => "user",
        StepKind::Undo => "undo",
        StepKind::Redo => "redo",
    };
    execute(
        connection,
        "INSERT INTO steps (kind, session, round, label, time, deadline, call) VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![kind, origin.session, origin.round, origin.label, now_milliseconds() as i64, deadline, origin.call],
    )?;
    Ok(connection.last_insert_rowid())
}

pub fn open_steps(connection: &Connection) -> Result<Vec<OpenStep>> {
    let sql = "SELECT id, deadline, session, label, job, disturbed FROM steps WHERE deadline IS NOT NULL ORDER BY id";
    select(connection, sql, [], |row| {
        Ok(OpenStep {
            id: row.get(0)?,
            deadline: row.get(1)?,
            session: row.get(2)?,
            label: row.get(3)?,
            job: row.get(4)?,
            disturbed: row.get(5)?,
        })
    })
}

pub fn mark_as_job(connection: &Connection, step: i64) -> Result<()> {
    execute(connection, "UPDATE steps SET job = 1 WHERE id = ?", [step]).map(drop)
}

pub fn name_step(connection: &Connection, step: i64, origin: &Origin) -> Result<()> {
    execute(connection, "UPDATE steps SET label = ?, call = ? WHERE id = ?", params![origin.label, origin.call, step])
        .map(drop)
}

pub fn disturb_open_steps(connection: &Connection) -> Result<()> {
    execute(connection, "UPDATE steps SET disturbed = 1 WHERE deadline IS NOT NULL AND NOT disturbed", []).map(drop)
}

pub fn close_step(connection: &Connection, step: i64, interrupted: bool) -> Result<()> {
    let sql = "UPDATE steps SET deadline = NULL, interrupted = ? WHERE id = ?";
    execute(connection, sql, params![interrupted, step]).map(drop)
}

const AUTHORS: [(Author, &str); 4] =
    [(Author::Tool, "tool"), (Author::Command, "command"), (Author::Background, "background"), (Author::User, "user")];

pub fn add_change(connection: &Connection, step: i64, author: Author, change: &Change) -> Result<()> {
    let author = AUTHORS.iter().find(|(known, _)| *known == author).map(|(_, word)| word);
    execute(
        connection,
        "INSERT INTO changes (step, path, author, before, after, seen) VALUES (?, ?, ?, ?, ?, ?)",
        params![
            step,
            change.path.as_bytes(),
            author,
            encode(&change.before)?,
            encode(&change.after)?,
            now_milliseconds() as i64
        ],
    )
    .map(drop)
}

/// What a session's tools and commands changed, oldest first.
pub fn changes_of(connection: &Connection, session: &str) -> Result<Vec<LoggedChange>> {
    let sql = "SELECT changes.id, step, round, label, interrupted, author, path, before, after, segment, review
               FROM steps JOIN changes ON changes.step = steps.id
               WHERE session = ? AND kind IN ('tool', 'command') AND NOT superseded ORDER BY changes.id";
    select(connection, sql, [session], |row| {
        let author: String = row.get(5)?;
        let review: Option<Vec<u8>> = row.get(10)?;
        Ok(LoggedChange {
            id: row.get(0)?,
            step: row.get(1)?,
            round: row.get(2)?,
            label: row.get(3)?,
            interrupted: row.get(4)?,
            author: AUTHORS.iter().find(|(_, word)| *word == author).map_or(Author::Background, |(known, _)| *known),
            change: Change { path: TreePath::from_bytes(row.get(6)?), before: decode(row, 7)?, after: decode(row, 8)? },
            segment: row.get(9)?,
            review: review.map(|bytes| postcard::from_bytes(&bytes)).transpose()?,
        })
    })
}

/// The rewinds that have not been redone, oldest first: from the first step that each took back to its own.
pub fn rewinds(connection: &Connection, session: &str) -> Result<Vec<RangeInclusive<i64>>> {
    let sql = "SELECT rewound_to, id FROM steps WHERE session = ? AND rewound_to IS NOT NULL ORDER BY id";
    select(connection, sql, [session], |row| Ok(row.get(0)?..=row.get(1)?))
}

/// When the earliest round that has a command running took its first step, in milliseconds.
pub fn open_rounds_began(connection: &Connection) -> Result<Option<i64>> {
    let sql = "SELECT min(time) FROM steps WHERE (session, round) IN (SELECT session, round FROM steps WHERE deadline IS NOT NULL)";
    Ok(connection.prepare_cached(sql)?.query_row([], |row| row.get(0))?)
}

pub fn add_uncovered(connection: &Connection, step: i64, path: &TreePath, reason: Reason, removed: bool) -> Result<()> {
    let shown = format!("{path}{}", if reason.names_a_folder() { "/" } else { "" });
    let sql = "INSERT OR IGNORE INTO uncovered VALUES (?, ?, ?, ?)";
    execute(connection, sql, params![step, shown, reason.words(), removed]).map(drop)
}

/// Each with whether it was removed. Those that were come first.
pub fn uncovered_of(
    connection: &Connection,
    session: &str,
    rounds: RangeInclusive<u32>,
) -> Result<Vec<(Uncovered, bool)>> {
    let sql = "SELECT path, reason, max(removed) AS gone FROM steps JOIN uncovered ON uncovered.step = steps.id
               WHERE session = ? AND round BETWEEN ? AND ? GROUP BY path ORDER BY gone DESC, path";
    select(connection, sql, params![session, rounds.start(), rounds.end()], |row| {
        let (reason, removed): (String, bool) = (row.get(1)?, row.get(2)?);
        Ok((
            Uncovered { path: row.get(0)?, reason: if removed { format!("{reason}, removed") } else { reason } },
            removed,
        ))
    })
}

/// Where git stood during a round.
pub struct RoundPlace {
    pub first_commit: Option<String>,
    pub last_branch: Option<String>,
}

pub fn note_round(connection: &Connection, origin: &Origin, place: &RoundPlace) -> Result<()> {
    execute(
        connection,
        "INSERT INTO rounds VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET last_branch = ?4 WHERE last_branch IS NOT ?4",
        params![origin.session, origin.round, place.first_commit, place.last_branch],
    )
    .map(drop)
}

pub fn round_place(connection: &Connection, session: &str, round: u32) -> Result<Option<RoundPlace>> {
    let sql = "SELECT first_commit, last_branch FROM rounds WHERE session = ? AND round = ?";
    let read = |row: &rusqlite::Row<'_>| Ok(RoundPlace { first_commit: row.get(0)?, last_branch: row.get(1)? });
    Ok(connection.prepare_cached(sql)?.query_row(params![session, round], read).optional()?)
}

impl RoundPlace {
    pub fn now(root: &std::path::Path) -> Self {
        let head = belay_git::head(root);
        Self {
            first_commit: head.as_ref().and_then(|head| head.commit.clone()),
            // No branch can have this name, as it holds a space.
            last_branch: head.map(|head| head.branch.unwrap_or_else(|| "a detached HEAD".to_owned())),
        }
    }
}

/// The steps that a change seen now goes to: for each session its running call, or else its latest
/// job. It is that call's own work only if nobody else was running anything.
pub fn recipients(open: &[OpenStep]) -> Vec<(&OpenStep, Author)> {
    let sessions: BTreeSet<_> = open.iter().map(|step| &step.session).collect();
    let choose = |session: &&String| {
        let step = open.iter().filter(|step| step.session == **session).max_by_key(|step| (!step.job, step.id))?;
        let alone = sessions.len() == 1 && !step.job && !step.disturbed;
        Some((step, if alone { Author::Command } else { Author::Background }))
    };
    sessions.iter().filter_map(choose).collect()
}
