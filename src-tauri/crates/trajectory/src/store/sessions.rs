use belay_protocol::{Effort, ListSessions, Mode, Session};
use belay_storage::{StorageError, now_milliseconds};
use rusqlite::{Connection, Row, TransactionBehavior, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::record::{Record, Result, from_json, to_json};

/// Without the letters and digits that are mistaken for each other.
const ID_CHARACTERS: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
const ID_LENGTH: usize = 8;

impl Record {
    pub fn create_session(&self, workspace: &str, title: &str, agent: &str, parent: Option<&str>) -> Result<String> {
        loop {
            let id: String =
                (0..ID_LENGTH).map(|_| char::from(ID_CHARACTERS[fastrand::usize(..ID_CHARACTERS.len())])).collect();
            let sql = "INSERT OR IGNORE INTO sessions (id, workspace, title, agent, updated, parent) VALUES (?, ?, ?, ?, ?, ?)";
            if self.execute(sql, params![id, workspace, title, agent, now_milliseconds() as i64, parent])? == 1 {
                return Ok(id);
            }
        }
    }

    pub fn session(&self, id: &str) -> Result<Option<Session>> {
        Ok(self.select("SELECT * FROM sessions WHERE id = ?", [id], read_session)?.pop())
    }

    /// Newest first. `wanted.workspace` is canonical.
    pub fn sessions(&self, wanted: &ListSessions) -> Result<Vec<Session>> {
        let last = wanted.after.as_deref().map(|id| self.session(id)).transpose()?.flatten();
        let (updated, id) = last.map_or((i64::MAX, String::new()), |last| (last.updated as i64, last.id));
        let title = wanted.title.as_deref().unwrap_or_default().to_lowercase();
        self.with(|connection| {
            let sql = "SELECT * FROM sessions WHERE workspace = ?1 AND (updated, id) < (?2, ?3) AND parent IS NULL
                       AND (?4 IS NULL OR archived = ?4) AND EXISTS (SELECT 1 FROM events WHERE session = id)
                       ORDER BY updated DESC, id DESC";
            (connection
                .prepare_cached(sql)?
                .query_map(params![wanted.workspace, updated, id, wanted.archived], read_session)?)
            .filter(|found| !found.as_ref().is_ok_and(|session| !session.title.to_lowercase().contains(&title)))
            .take(wanted.limit.unwrap_or(u32::MAX) as usize)
            .collect()
        })
    }

    /// Newest first, archived ones too.
    pub fn all_sessions(&self, workspace: &str) -> Result<Vec<Session>> {
        self.sessions(&ListSessions { workspace: workspace.to_owned(), ..ListSessions::default() })
    }

    pub fn subagents(&self, parent: &str) -> Result<Vec<Session>> {
        self.select("SELECT * FROM sessions WHERE parent = ?", [parent], read_session)
    }

    /// A title that the user chose stays.
    pub fn set_title(&self, id: &str, title: &str) -> Result<()> {
        self.execute("UPDATE sessions SET title = ? WHERE id = ? AND NOT named", [title, id]).map(drop)
    }

    pub fn label(&self, id: &str, title: Option<&str>, archived: Option<bool>) -> Result<()> {
        let sql = "UPDATE sessions SET title = coalesce(?1, title), named = named OR ?1 IS NOT NULL, archived = coalesce(?2, archived)
                   WHERE id = ?3";
        self.execute(sql, params![title, archived, id]).map(drop)
    }

    /// With its events, its subagents and their folders. What is freed in the file is overwritten.
    pub(crate) fn delete_session(&self, id: &str) -> Result<()> {
        for owner in self.subagents(id)?.iter().map(|subagent| subagent.id.as_str()).chain([id]) {
            let folder = self.folder_of(owner);
            if folder.exists() {
                std::fs::remove_dir_all(&folder).map_err(StorageError::at(&folder))?;
            }
        }
        self.execute("DELETE FROM sessions WHERE id = ?", [id])?;
        ["PRAGMA incremental_vacuum", "PRAGMA wal_checkpoint(TRUNCATE)"]
            .iter()
            .try_for_each(|sql| self.select(sql, [], |_| Ok(())).map(drop))
    }

    /// The record reads only the mode, the folders, the worktrees and the model.
    pub fn options<T: DeserializeOwned>(&self, id: &str) -> Result<T> {
        self.with(|connection| read_options(connection, id))
    }

    pub fn change_options<T: Serialize + DeserializeOwned>(
        &self,
        id: &str,
        agent: Option<&str>,
        change: impl FnOnce(&mut T),
    ) -> Result<()> {
        self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut options = read_options(&transaction, id)?;
            change(&mut options);
            let sql = "UPDATE sessions SET options = ?, agent = coalesce(?, agent) WHERE id = ?";
            transaction.execute(sql, params![to_json(&options)?, agent, id])?;
            transaction.commit()
        })
    }
}

fn read_options<T: DeserializeOwned>(connection: &Connection, id: &str) -> rusqlite::Result<T> {
    connection
        .prepare_cached("SELECT options FROM sessions WHERE id = ?")?
        .query_row([id], |row| from_json(row, "options"))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedOptions {
    mode: Mode,
    folders: Vec<String>,
    worktree: Option<String>,
    worktrees: Vec<String>,
    provider: Option<String>,
    model: Option<String>,
    effort: Effort,
}

fn read_session(row: &Row<'_>) -> rusqlite::Result<Session> {
    let ListedOptions { mode, folders, worktree, worktrees, provider, model, effort } = from_json(row, "options")?;
    Ok(Session {
        mode,
        folders,
        worktree,
        worktrees,
        id: row.get("id")?,
        workspace: row.get("workspace")?,
        title: row.get("title")?,
        agent: row.get("agent")?,
        rounds: row.get("rounds")?,
        updated: row.get::<_, i64>("updated")? as u64,
        running: row.get("running")?,
        pending_files: 0,
        needs_you: row.get::<_, Option<i64>>("question")?.is_some(),
        stop: from_json(row, "stop")?,
        parent: row.get("parent")?,
        usage: from_json(row, "usage")?,
        provider,
        model,
        effort,
        archived: row.get("archived")?,
    })
}
