use std::path::{Path, PathBuf};

use belay_storage::{Durability, Originals, StorageError, mark_if_damaged, open_database, release_cache};
use parking_lot::Mutex;
use rusqlite::types::Type;
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MIGRATIONS: &[&str] = &[
    include_str!("schema.sql"),
    include_str!("session_options.sql"),
    include_str!("subagents_and_usage.sql"),
    include_str!("texts_and_labels.sql"),
];

pub type Result<T> = std::result::Result<T, StorageError>;

pub struct Record {
    pub(crate) path: PathBuf,
    connection: Mutex<Connection>,
}

impl Record {
    /// The second value says where a damaged record was set aside.
    pub fn open(path: &Path) -> Result<(Self, Option<PathBuf>)> {
        let opened = open_database(path, MIGRATIONS, Durability::Kill)?;
        // Otherwise a deleted session would live on in the copies that moving rows about leaves behind.
        opened.connection.pragma_update(None, "secure_delete", true)?;
        Ok((Self { path: path.to_owned(), connection: Mutex::new(opened.connection) }, opened.set_aside))
    }

    /// What a session keeps outside the record, and what goes when it is deleted.
    pub fn folder_of(&self, session: &str) -> PathBuf {
        self.path.with_file_name("sessions").join(session)
    }

    pub fn originals(&self, session: &str) -> Originals {
        Originals::new(self.folder_of(session))
    }

    pub(crate) fn identity(&self) -> Result<i64> {
        self.with(|connection| connection.query_row("SELECT id FROM identity", [], |row| row.get(0)))
    }

    pub(crate) fn release_cache(&self) -> Result<()> {
        self.with(|connection| release_cache(connection))
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        Ok(work(&mut self.connection.lock()).inspect_err(|error| mark_if_damaged(&self.path, error))?)
    }

    pub(super) fn select<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: fn(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.with(|connection| connection.prepare_cached(sql)?.query_map(values, read)?.collect())
    }

    pub(super) fn execute(&self, sql: &str, values: impl Params) -> Result<usize> {
        self.with(|connection| connection.prepare_cached(sql)?.execute(values))
    }
}

pub fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

pub fn from_json<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> rusqlite::Result<T> {
    let value = serde_json::from_str(row.get_ref(column)?.as_str()?);
    value.map_err(|error| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, error.into()))
}
