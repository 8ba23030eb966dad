//! Files as they were, from the store alone: nothing here reads or writes the workspace.

use std::sync::Arc;

use belay_protocol::{FileStatus, GitDiff, ReviewState};
use rusqlite::{Params, params};

use crate::Result;
use crate::history::History;
use crate::path::TreePath;
use crate::review::Comparison;
use crate::state::State;
use crate::store::objects::Objects;
use crate::store::{decode, select};
use crate::text::LineCounts;

/// What a path held. A folder counts as nothing.
#[derive(Clone, Copy, PartialEq)]
pub struct PastState(State);

impl PastState {
    fn of(state: State) -> Self {
        Self(if state.is_folder() { State::Absent } else { state })
    }

    pub fn exists(self) -> bool {
        self.0 != State::Absent
    }

    /// The same for the same bytes.
    pub fn content(self) -> Option<[u8; 32]> {
        self.0.object().map(|object| object.0)
    }

    pub fn status_since(self, before: Self) -> FileStatus {
        match (before.0, self.0) {
            (State::Absent, _) => FileStatus::Added,
            (_, State::Absent) => FileStatus::Deleted,
            _ => FileStatus::Modified,
        }
    }
}

pub struct PastChange {
    pub id: i64,
    pub path: TreePath,
    pub session: String,
    pub round: u32,
    pub call: Option<String>,
    /// A job made it, at any time after its call.
    pub by_job: bool,
    pub time: u64,
    pub before: PastState,
    pub after: PastState,
}

impl PastChange {
    pub fn concerns_a_file(&self) -> bool {
        self.before != self.after
    }
}

impl History {
    /// What a session's tools and commands did from a round on, oldest first.
    pub fn changes_by(&self, session: &str, from_round: u32) -> Result<Vec<PastChange>> {
        self.await_closing_scan()?;
        self.past_changes("session = ? AND round >= ? AND kind IN ('tool', 'command')", params![session, from_round])
    }

    /// What anyone did to a file through Belay, Undo included, oldest first.
    pub fn changes_to(&self, path: &TreePath) -> Result<Vec<PastChange>> {
        Ok(self.past_changes("path = ?", [path.as_bytes()])?.into_iter().filter(PastChange::concerns_a_file).collect())
    }

    fn past_changes(&self, condition: &str, values: impl Params) -> Result<Vec<PastChange>> {
        let sql = format!(
            "SELECT changes.id, path, session, round, call, job, coalesce(seen, time), before, after
             FROM steps JOIN changes ON changes.step = steps.id WHERE {condition} ORDER BY changes.id"
        );
        self.store.read(|connection| {
            select(connection, &sql, values, |row| {
                Ok(PastChange {
                    id: row.get(0)?,
                    path: TreePath::from_bytes(row.get(1)?),
                    session: row.get(2)?,
                    round: row.get(3)?,
                    call: row.get(4)?,
                    by_job: row.get(5)?,
                    time: row.get::<_, i64>(6)? as u64,
                    before: PastState::of(decode(row, 7)?),
                    after: PastState::of(decode(row, 8)?),
                })
            })
        })
    }

    pub fn past_counts(&self, old: PastState, new: PastState) -> Result<LineCounts> {
        self.count_lines(old.0, new.0, &Objects::new(&self.store))
    }

    pub fn past_bytes(&self, state: PastState) -> Result<Arc<Vec<u8>>> {
        Objects::new(&self.store).content(state.0)
    }

    pub fn past_diff(&self, old: PastState, new: PastState) -> Result<GitDiff> {
        let comparison = Comparison::new(old.0, new.0, None, &Objects::new(&self.store))?;
        let hunks = comparison.hunks(ReviewState::Pending);
        Ok(GitDiff {
            old: comparison.old,
            new: comparison.new,
            hunks,
            coarse: comparison.diff.is_some_and(|diff| diff.coarse),
        })
    }
}
