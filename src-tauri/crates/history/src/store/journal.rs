//! The plan of the write in progress. It is durable before any file changes.

use belay_protocol::Author;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::log::{self, Origin, StepKind};
use super::marks::{Marking, Undone};
use super::{decode, encode, execute, select};
use crate::Result;
use crate::state::Change;

#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    /// Names this write's staged files, so that recovery finds them.
    pub token: u64,
    pub kind: StepKind,
    pub origin: Origin,
    /// Sorted by path, each path once.
    pub writes: Vec<Change>,
    /// The rest is recorded when all the writes are done, by whichever process finds them done.
    pub markings: Vec<Marking>,
    pub undone: Vec<Undone>,
    pub redone: Vec<i64>,
    pub replacements: Vec<Replacement>,
    pub rewinding: Option<Rewinding>,
}

/// What a tool's step is to the session's earlier steps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Rewinding {
    To(i64),
    Redoes(i64),
}

/// A redo that overwrote someone's edit. It joins its round as a change from that edit, so that
/// Undo brings the edit back.
#[derive(Debug, Serialize, Deserialize)]
pub struct Replacement {
    pub round: u32,
    pub change: Change,
    /// The changes that it stands for.
    pub supersedes: Vec<i64>,
}

impl Plan {
    pub fn new(kind: StepKind, origin: Origin, writes: Vec<Change>) -> Self {
        let token = fastrand::u64(..);
        Self {
            token,
            kind,
            origin,
            writes,
            markings: Vec::new(),
            undone: Vec::new(),
            redone: Vec::new(),
            replacements: Vec::new(),
            rewinding: None,
        }
    }
}

pub fn begin(connection: &Connection, plan: &Plan) -> Result<()> {
    execute(connection, "INSERT INTO journal VALUES (1, ?)", [encode(plan)?]).map(drop)
}

pub fn pending(connection: &Connection) -> Result<Option<Plan>> {
    Ok(select::<_, Vec<Plan>>(connection, "SELECT plan FROM journal", [], |row| decode(row, 0))?.pop())
}

pub fn end(connection: &Connection) -> Result<()> {
    execute(connection, "DELETE FROM journal", []).map(drop)
}

pub fn add_replacement(connection: &Connection, origin: &Origin, replacement: &Replacement) -> Result<()> {
    let step = log::add_step(connection, StepKind::Tool, &Origin { round: replacement.round, ..origin.clone() }, None)?;
    log::add_change(connection, step, Author::Tool, &replacement.change)?;
    let supersede = |id| execute(connection, "UPDATE changes SET superseded = 1 WHERE id = ?", [id]).map(drop);
    replacement.supersedes.iter().try_for_each(supersede)
}

pub fn note_rewinding(connection: &Connection, step: i64, rewinding: Rewinding) -> Result<()> {
    let (step, target) = match rewinding {
        Rewinding::To(target) => (step, Some(target)),
        Rewinding::Redoes(rewind) => (rewind, None),
    };
    execute(connection, "UPDATE steps SET rewound_to = ? WHERE id = ?", (target, step)).map(drop)
}
