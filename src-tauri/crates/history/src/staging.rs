//! git's index. It is touched only to stage what a file tool changed, and to take just that back.

use std::collections::BTreeMap;

use belay_git::{GitError, Staged, Staging};
use rusqlite::params;

use crate::Result;
use crate::history::History;
use crate::path::TreePath;
use crate::store::{decode, encode, execute, select};

impl History {
    /// Stages the paths of a step, and says whether git took any. The files are written whatever
    /// git says, so its refusal is a value.
    pub(crate) fn stage_step(&self, step: Option<i64>, wanted: &[Staging]) -> Result<Result<bool, GitError>> {
        let staged: BTreeMap<_, _> = match belay_git::stage(wanted) {
            Ok(staged) => staged.into_iter().collect(),
            Err(error) => return Ok(Err(error)),
        };
        if let Some(step) = step.filter(|_| !staged.is_empty()) {
            self.store.write(|connection| {
                let read = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, TreePath::from_bytes(row.get(1)?)));
                let changes: Vec<(i64, _)> =
                    select(connection, "SELECT id, path FROM changes WHERE step = ?", [step], read)?;
                for (change, path) in changes {
                    if let Some(entry) = staged.get(&path.under(&self.root)) {
                        execute(connection, "INSERT INTO staged VALUES (?, ?)", params![change, encode(entry)?])?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(Ok(!staged.is_empty()))
    }

    /// Takes back what was staged with these changes, or with `again` stages it once more. Returns a
    /// note for the user if git refused.
    pub(crate) fn restage(&self, session: &str, mut changes: Vec<i64>, again: bool) -> Result<Option<String>> {
        changes.sort_unstable();
        let sql =
            "SELECT change, path, entry FROM staged JOIN changes ON changes.id = change JOIN steps ON steps.id = step
                   WHERE session = ? ORDER BY change";
        let read = |row: &rusqlite::Row<'_>| {
            Ok((row.get(0)?, (TreePath::from_bytes(row.get(1)?).under(&self.root), decode(row, 2)?)))
        };
        let all: Vec<(i64, (_, Staged))> = self.store.read(|connection| select(connection, sql, [session], read))?;
        let mut stagings: Vec<_> =
            all.into_iter().filter(|(id, _)| changes.binary_search(id).is_ok()).map(|(_, staging)| staging).collect();
        if !again {
            stagings.reverse();
        }
        Ok(belay_git::restage(&stagings, again)
            .err()
            .map(|error| format!("What was staged stays as it is, as {error}.")))
    }
}
