//! `belay db query`. It is no method of the table, as its rows are streamed and never held.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use belay_database::{
    Cancel, Layout, Output, Purpose, Session, Target, address_of, completed, dialect_of, is_url, read_url,
    stream_script,
};
use belay_protocol::{ConnectionSettings, DatabaseKind, Dialect, Error, ErrorCode};

use super::connections::{Connections, locate};
use super::history::{NewQuery, QueryHistory};
use crate::Result;
use crate::export_file::ExportFile;
use crate::secrets::Secrets;

pub struct CommandQuery {
    /// A SQLite path, a URL or a saved name.
    pub target: String,
    pub sql: String,
    pub read_only: bool,
    pub layout: Layout,
    /// In place of standard output.
    pub file: Option<std::path::PathBuf>,
    pub cancel: Arc<Cancel>,
    pub notice: Box<dyn Fn(&str) + Send>,
    pub progress: Box<dyn Fn(u64) + Send>,
}

pub struct QueryEnd {
    pub rows: u64,
    /// What ended the script early.
    pub error: Option<Error>,
    pub left_transaction_open: bool,
}

impl CommandQuery {
    /// With the id of the saved connection, if it is one.
    fn target(
        &self,
        workspace: &Path,
        connections: &Connections,
        secrets: &Secrets,
    ) -> Result<(Option<String>, ConnectionSettings, Option<String>)> {
        let here = |path: &str| locate(workspace, path);
        if is_url(&self.target) {
            let parts = read_url(&self.target)?;
            parts.ignored.iter().for_each(|name| (self.notice)(&format!("The URL's parameter {name} is not used.")));
            let variable = match (parts.settings.kind, dialect_of(parts.settings.kind)) {
                (DatabaseKind::SupabaseApi, _) => "SUPABASE_ACCESS_TOKEN",
                (_, Dialect::Postgres) => "PGPASSWORD",
                (_, Dialect::Mysql) => "MYSQL_PWD",
                (_, Dialect::Sqlite) => "TURSO_AUTH_TOKEN",
            };
            let user = parts
                .settings
                .user
                .clone()
                .or_else(|| ["USER", "USERNAME"].iter().find_map(|name| std::env::var(name).ok()));
            let mut settings = completed(ConnectionSettings { user, ..parts.settings }, here)?;
            settings.name = address_of(&settings);
            return Ok((
                None,
                settings,
                parts.secret.or_else(|| std::env::var(variable).ok().filter(|secret| !secret.is_empty())),
            ));
        }
        let path = here(&self.target);
        let listed = connections.of_workspace(&workspace.to_string_lossy())?;
        let named = listed.iter().find(|stored| stored.settings.name.to_lowercase() == self.target.to_lowercase());
        match named {
            Some(stored) if Path::new(&path).is_file() && stored.settings.path.as_ref() != Some(&path) => {
                let message = format!("{:?} names both a file here and a saved connection.", self.target);
                Err(Error::new(
                    ErrorCode::BadRequest,
                    message,
                    format!("Write ./{} for the file, or rename the connection.", self.target),
                ))
            }
            Some(stored) => Ok((Some(stored.id.clone()), stored.settings.clone(), stored.secret(secrets)?)),
            None if Path::new(&path).exists() => {
                let saved = listed.into_iter().find(|stored| stored.settings.path.as_ref() == Some(&path));
                let unsaved =
                    completed(ConnectionSettings { path: Some(path), ..ConnectionSettings::default() }, here)?;
                Ok(saved.map_or((None, unsaved, None), |stored| (Some(stored.id), stored.settings, None)))
            }
            None => {
                // A URL that lost its scheme still has its password.
                let shown = self.target.rsplit('@').next().unwrap_or_default();
                let message = format!("There is no file or saved connection {shown:?}.");
                Err(Error::new(
                    ErrorCode::NotFound,
                    message,
                    "`belay db list` lists the connections. Belay creates no file.",
                ))
            }
        }
    }

    pub(crate) fn run(
        self,
        workspace: &Path,
        connections: &Connections,
        secrets: &Secrets,
        history: &QueryHistory,
    ) -> Result<QueryEnd> {
        let (id, mut settings, secret) = self.target(workspace, connections, secrets)?;
        settings.read_only = Some(self.read_only || settings.read_only == Some(true));
        let (began, dialect, name) = (Instant::now(), dialect_of(settings.kind), settings.name.clone());
        let mut file = self
            .file
            .as_ref()
            .map(|path| ExportFile::create(Path::new(&locate(workspace, &path.to_string_lossy())), true))
            .transpose()?;
        let mut session = Session::open(&Target { settings, secret, purpose: Purpose::Command })?;
        let mut standard = std::io::stdout().lock();
        let writer: &mut dyn Write = match &mut file {
            Some(file) => &mut file.staged,
            None => &mut standard,
        };
        let mut output = Output::new(writer, self.layout, dialect, &self.progress);
        let streamed = stream_script(&mut session, &self.sql, &self.cancel, &mut output, &self.notice)?;
        let (finished, rows) = (output.finish(), output.rows);
        drop(output);
        let error = streamed.error.or(finished.err()).map(|error| match error.at {
            Some(at) => Error::new(error.code, format!("{}: {}", place(&self.sql, at), error.message), error.hint),
            None => error.into(),
        });
        let (workspace, affected) = (&workspace.to_string_lossy(), streamed.affected);
        history.add(NewQuery {
            workspace,
            connection: id.as_deref(),
            connection_name: &name,
            dialect,
            sql: &self.sql,
            began,
            rows,
            affected,
            error: error.as_ref(),
        });
        if let Some(file) = file.filter(|_| error.is_none()) {
            file.keep()?;
        }
        Ok(QueryEnd { rows, error, left_transaction_open: streamed.left_transaction_open })
    }
}

fn place(sql: &str, at: usize) -> String {
    let before = &sql[..sql.floor_char_boundary(at)];
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    format!("At line {}, column {column}", before.matches('\n').count() + 1)
}
