//! The workspaces that the record knows.

use belay_protocol::MovedProject;
use belay_storage::now_milliseconds;
use rusqlite::{TransactionBehavior, params};

use super::record::{Record, Result};

impl Record {
    pub fn note_opened(&self, workspace: &str) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO recent_workspaces VALUES (?, ?)",
            params![workspace, now_milliseconds() as i64],
        )
        .map(drop)
    }

    pub fn forget_opened(&self, workspace: &str) -> Result<()> {
        self.execute("DELETE FROM recent_workspaces WHERE path = ?", [workspace]).map(drop)
    }

    /// Each with when it was last opened, newest first.
    pub fn recent_workspaces(&self, limit: u32) -> Result<Vec<(String, u64)>> {
        let sql = "SELECT path, opened FROM recent_workspaces ORDER BY opened DESC LIMIT ?";
        self.select(sql, [limit], |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64)))
    }

    /// Every workspace that has sessions, the latest first.
    pub fn projects(&self) -> Result<Vec<MovedProject>> {
        let sql = "SELECT workspace, count(*), max(updated) FROM sessions WHERE parent IS NULL GROUP BY workspace ORDER BY 3 DESC";
        self.select(sql, [], |row| {
            Ok(MovedProject {
                path: row.get(0)?,
                sessions: row.get(1)?,
                updated: row.get::<_, i64>(2)? as u64,
                likely: false,
            })
        })
    }

    /// Gives the sessions of `from` to `workspace`.
    pub fn relink(&self, from: &str, workspace: &str) -> Result<()> {
        self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            transaction.execute("UPDATE sessions SET workspace = ?2 WHERE workspace = ?1", [from, workspace])?;
            let sql = "INSERT OR IGNORE INTO former_workspaces
                       SELECT ?2, ?1 UNION SELECT ?2, former FROM former_workspaces WHERE workspace = ?1";
            transaction.execute(sql, [from, workspace])?;
            transaction.execute("DELETE FROM recent_workspaces WHERE path = ?", [from])?;
            transaction.commit()
        })
    }

    /// Its path, and those from which it has sessions.
    pub(crate) fn names_of(&self, workspace: &str) -> Result<Vec<String>> {
        self.select("SELECT ?1 UNION SELECT former FROM former_workspaces WHERE workspace = ?1", [workspace], |row| {
            row.get(0)
        })
    }
}
