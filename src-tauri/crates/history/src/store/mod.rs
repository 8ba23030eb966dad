//! The SQLite file that holds a workspace's objects, index and log. One file means that a step
//! and the contents that it names become durable in one commit.

pub mod index;
pub mod journal;
pub mod log;
pub mod marks;
pub mod objects;

use std::path::{Path, PathBuf};

use belay_storage::{Durability, StorageError, mark_if_damaged, open_database};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::error::HistoryError;

const MIGRATIONS: &[&str] = &[
    include_str!("schema.sql"),
    include_str!("jobs_and_staging.sql"),
    include_str!("lineage.sql"),
    include_str!("calls.sql"),
];

pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Store {
    pub fn open(path: &Path) -> Result<(Self, Option<PathBuf>)> {
        let opened = open_database(path, MIGRATIONS, Durability::PowerCut)?;
        Ok((Self { path: path.to_owned(), connection: Mutex::new(opened.connection) }, opened.set_aside))
    }

    pub fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        query(&self.connection.lock()).inspect_err(|error| self.notice_damage(error))
    }

    /// Durable when it returns, and without effect when it fails.
    pub fn write<T>(&self, update: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.connection.lock();
        let run = || {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = update(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        run().inspect_err(|error| self.notice_damage(error))
    }

    fn notice_damage(&self, error: &HistoryError) {
        if let HistoryError::Storage(StorageError::Database(cause)) = error {
            mark_if_damaged(&self.path, cause);
        }
    }
}

pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    Ok(postcard::to_stdvec(value)?)
}

pub fn decode<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    Ok(postcard::from_bytes(row.get_ref(column)?.as_bytes().map_err(rusqlite::Error::from)?)?)
}

pub fn execute(connection: &Connection, sql: &str, values: impl Params) -> Result<usize> {
    Ok(connection.prepare_cached(sql)?.execute(values)?)
}

pub fn select<T, Rows: FromIterator<T>>(
    connection: &Connection,
    sql: &str,
    values: impl Params,
    read: impl FnMut(&Row<'_>) -> Result<T>,
) -> Result<Rows> {
    connection.prepare_cached(sql)?.query_and_then(values, read)?.collect()
}

pub fn setting<T: DeserializeOwned>(connection: &Connection, name: &str) -> Result<Option<T>> {
    let mut statement = connection.prepare_cached("SELECT value FROM settings WHERE name = ?")?;
    statement.query_row([name], |row| Ok(decode(row, 0))).optional()?.transpose()
}

pub fn put_setting<T: Serialize>(connection: &Connection, name: &str, value: &T) -> Result<()> {
    let sql = "INSERT INTO settings VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2";
    execute(connection, sql, params![name, encode(value)?]).map(drop)
}
