use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;

use crate::error::is_corruption;
use crate::{FileLock, StorageError, create_private_folder, now_milliseconds};

const SUFFIXES: [&str; 4] = ["", "-wal", "-shm", ".is-damaged"];

#[derive(Clone, Copy)]
pub enum Durability {
    /// A commit survives a kill. A power cut may lose the latest ones, and damages nothing.
    Kill,
    /// A commit survives a power cut too, at the price of a flush.
    PowerCut,
}

pub struct Opened {
    pub connection: Connection,
    /// Where a damaged predecessor was moved. The user should be told.
    pub set_aside: Option<PathBuf>,
}

impl Opened {
    /// For a database that is derived from something else, and whose damaged copy is of no use.
    pub fn discard_damaged(&self) {
        for suffix in SUFFIXES {
            // What stays behind only takes room.
            let _ = self.set_aside.as_ref().map(|aside| std::fs::remove_file(beside(aside, suffix)));
        }
    }
}

/// Opens or creates a database. Format N is what the first N `migrations` make.
pub fn open_database(path: &Path, migrations: &[&str], durability: Durability) -> Result<Opened, StorageError> {
    create_private_folder(path.parent().unwrap_or(Path::new(".")))?;
    let _alone = FileLock::wait(&beside(path, ".lock"))?;
    let marker = beside(path, ".is-damaged");
    if !marker.exists() {
        match connect(path, migrations, durability) {
            Err(StorageError::Database(error)) if is_corruption(&error) => {}
            other => return Ok(Opened { connection: other?, set_aside: None }),
        }
    }
    let aside = beside(path, &format!(".damaged-{}", now_milliseconds()));
    for suffix in SUFFIXES {
        let part = beside(path, suffix);
        if part.exists() {
            std::fs::rename(&part, beside(&aside, suffix)).map_err(StorageError::at(&part))?;
        }
    }
    Ok(Opened { connection: connect(path, migrations, durability)?, set_aside: Some(aside) })
}

/// SQLite keeps up to 2 MB of pages for each connection. They lie among what a round frees, and hold as much again in place.
pub fn release_cache(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch("PRAGMA shrink_memory")
}

/// Damage deep in a file shows only when a query reaches it. This has the next opening set it aside.
pub fn mark_if_damaged(path: &Path, error: &rusqlite::Error) {
    if is_corruption(error) {
        // The caller reports `error` itself; without the marker it is merely met again.
        let _ = std::fs::write(beside(path, ".is-damaged"), error.to_string());
    }
}

fn connect(path: &Path, migrations: &[&str], durability: Durability) -> Result<Connection, StorageError> {
    if !path.exists() {
        // SQLite gives its side files the mode of this one.
        let mut options = std::fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).append(true).open(path).map_err(StorageError::at(path))?;
    }
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(60))?;
    connection.set_prepared_statement_cache_capacity(64);
    let found: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let known = migrations.len() as u32;
    if found > known {
        return Err(StorageError::Newer { path: path.to_owned(), found, known });
    }
    if found == 0 {
        // An empty database has nothing to lose, so it is set up without flushes.
        connection
            .execute_batch("PRAGMA synchronous = OFF; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")?;
    }
    let synchronous = match durability {
        Durability::Kill => "NORMAL",
        Durability::PowerCut => "FULL",
    };
    connection.pragma_update(None, "synchronous", synchronous)?;
    connection.pragma_update(None, "journal_size_limit", 8 << 20)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    if found < known {
        let transaction = connection.transaction()?;
        for migration in &migrations[found as usize..] {
            transaction.execute_batch(migration)?;
        }
        transaction.pragma_update(None, "user_version", known)?;
        transaction.commit()?;
    }
    Ok(connection)
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
