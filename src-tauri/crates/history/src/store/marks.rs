//! What has been kept or undone, and what Redo can bring back.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{decode, encode, execute, select};
use crate::Result;
use crate::state::Change;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Pending,
    Kept,
    Undone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Review {
    Whole(Mark),
    /// The hunks are stored with their marks, so that they hold whatever a later diff would find.
    Hunks(Vec<(Span, Mark)>),
}

impl Review {
    pub fn marks(&self) -> Vec<Mark> {
        match self {
            Self::Whole(mark) => vec![*mark],
            Self::Hunks(hunks) => hunks.iter().map(|(_, mark)| *mark).collect(),
        }
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks().contains(&mark)
    }

    pub fn is_all(&self, mark: Mark) -> bool {
        self.marks().iter().all(|found| *found == mark)
    }
}

/// A new review for the changes that make up one segment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marking {
    pub changes: Vec<i64>,
    pub review: Review,
}

/// A review binds its changes together. One that is all pending frees them again.
pub fn put_marking(connection: &Connection, marking: &Marking) -> Result<()> {
    let segment = marking.changes.first().filter(|_| !marking.review.is_all(Mark::Pending));
    for change in &marking.changes {
        let review = (segment == Some(change)).then(|| encode(&marking.review)).transpose()?;
        execute(
            connection,
            "UPDATE changes SET segment = ?, review = ? WHERE id = ?",
            params![segment, review, change],
        )?;
    }
    Ok(())
}

/// The part of a segment that an undo took back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Taken {
    pub segment: i64,
    pub round: u32,
    /// None for all of it.
    pub spans: Option<Vec<Span>>,
}

/// What an undo did to one path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Undone {
    pub change: Change,
    pub taken: Vec<Taken>,
}

pub struct Redoable {
    pub id: i64,
    pub step: i64,
    pub undone: Undone,
}

pub fn add_undone(connection: &Connection, step: i64, undone: &Undone) -> Result<()> {
    execute(connection, "INSERT INTO undone (step, entry) VALUES (?, ?)", params![step, encode(undone)?]).map(drop)
}

pub fn remove_undone(connection: &Connection, id: i64) -> Result<()> {
    execute(connection, "DELETE FROM undone WHERE id = ?", [id]).map(drop)
}

/// Newest first.
pub fn redoable(connection: &Connection, session: &str) -> Result<Vec<Redoable>> {
    let sql = "SELECT undone.id, step, entry FROM steps JOIN undone ON undone.step = steps.id
               WHERE session = ? ORDER BY undone.id DESC";
    select(connection, sql, [session], |row| {
        Ok(Redoable { id: row.get(0)?, step: row.get(1)?, undone: decode(row, 2)? })
    })
}

pub fn latest_undo(connection: &Connection, session: &str) -> Result<Option<String>> {
    let sql = "SELECT label FROM steps JOIN undone ON undone.step = steps.id WHERE session = ? ORDER BY undone.id DESC LIMIT 1";
    Ok(select::<_, Vec<_>>(connection, sql, [session], |row| Ok(row.get(0)?))?.pop())
}
