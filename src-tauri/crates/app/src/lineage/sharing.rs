//! Writing lineage to `.orgtrack/traces/`: a file for each round, so that branches merge cleanly.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use belay_history::TreePath;
use belay_history::written::{Lines, Written, runs_of};
use belay_protocol::{Error, ErrorCode, EventBody, Session, Sharing};
use belay_storage::{read_document, write_document};
use belay_workspace::has_secret_name;

use super::writers::Subject;
use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;
use crate::trace_format::*;
use crate::traces::LARGEST_TRACE;

const SETTINGS_FORMAT: u32 = 1;

/// A version 8 UUID, which is the same each time that a round's record is written.
fn record_id(session: &str, round: u32, folder: &str) -> String {
    let hex = blake3::hash(format!("{session} {round} {folder}").as_bytes()).to_hex();
    format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}

/// Even a fingerprint of a short secret gives it away.
fn shareable(subject: &Subject<'_>, mut calls: Vec<Arc<Written>>) -> Result<Vec<Arc<Written>>> {
    let paths: Vec<_> = calls.iter().map(|call| subject.in_repository(&call.path)).collect();
    let ignored =
        subject.checkout.filter(|_| !paths.is_empty()).map(|checkout| checkout.ignored_among(&paths)).transpose()?;
    let ignored: std::collections::HashSet<_> = ignored.into_iter().flatten().collect();
    calls.retain(|call| {
        let name = call.path.to_string();
        !ignored.contains(&subject.in_repository(&call.path))
            && !has_secret_name(&name)
            && !name.starts_with(".orgtrack/")
    });
    Ok(calls)
}

/// The ranges are those of the files as they are now.
fn files_of(subject: &Subject<'_>, calls: &[Arc<Written>], contributor: &Contributor) -> Vec<File> {
    let mut by_path = BTreeMap::<&TreePath, Vec<&Written>>::new();
    calls.iter().for_each(|call| by_path.entry(&call.path).or_default().push(call));
    let file = |(path, calls): (&TreePath, Vec<&Written>)| {
        let text = Lines::new(&Subject { path: path.clone(), ..*subject }.text());
        let lines: std::collections::BTreeSet<_> = calls.iter().flat_map(|call| call.excerpt.find_in(&text)).collect();
        let ranges = runs_of(lines)
            .into_iter()
            .map(|run| Range { start_line: run.start + 1, end_line: run.end, contributor: None })
            .collect();
        let conversations = vec![Conversation { contributor: Some(contributor.clone()), ranges }];
        File { path: String::from_utf8_lossy(&subject.in_repository(path).0).into_owned(), conversations }
    };
    by_path.into_iter().map(file).collect()
}

impl App {
    fn sharing_file(&self, workspace: &str) -> Result<PathBuf> {
        Ok(self.folders.of_workspace(&self.origins().home_of(Path::new(workspace))?).join("sharing.json"))
    }

    pub(crate) fn sharing(&self, workspace: &str) -> Result<Sharing> {
        Ok(read_document(&self.sharing_file(workspace)?, SETTINGS_FORMAT)?.unwrap_or_default())
    }

    pub(crate) fn set_sharing(&self, workspace: &str, sharing: &Sharing) -> Result<()> {
        write_document(&self.sharing_file(workspace)?, SETTINGS_FORMAT, sharing)?;
        self.feed
            .record
            .all_sessions(workspace)?
            .iter()
            .try_for_each(|session| self.share_rounds(session, 1..=session.rounds))
    }

    /// The rounds are done whatever becomes of their traces, so a failure is only reported.
    pub(crate) fn renew_traces(&self, session: &str, rounds: impl IntoIterator<Item = u32> + Clone) {
        self.session(session)
            .and_then(|session| self.share_rounds(&session, rounds))
            .unwrap_or_else(|error| self.feed.report(error));
    }

    fn share_rounds(&self, session: &Session, rounds: impl IntoIterator<Item = u32> + Clone) -> Result<()> {
        let sharing = self.sharing(&session.workspace)?;
        for folder in [&session.workspace]
            .into_iter()
            .chain(&session.worktrees)
            .filter(|folder| sharing.share && Path::new(folder).is_dir())
        {
            let open = self.workspaces.of_session(folder)?;
            rounds
                .clone()
                .into_iter()
                .try_for_each(|round| self.share_round(&open, session, round, sharing.prompts))?;
        }
        Ok(())
    }

    fn share_round(&self, open: &OpenWorkspace, session: &Session, round: u32, with_prompts: bool) -> Result<()> {
        let Some(calls) = open.workspace.history.written_in(&session.id, round)? else { return Ok(()) };
        let (checkout, id) = (self.checkout(&open.name)?, record_id(&session.id, round, &open.name));
        let path = open.workspace.paths.resolve(&format!("{FOLDER}/{id}.json"), belay_workspace::Access::Write)?;
        let subject = Subject { open, checkout: checkout.as_ref(), path };
        let calls = shareable(&subject, calls)?;
        // A round of another branch, or one whose lines are all gone, has nothing to say here.
        let is_present = |call: &Arc<Written>| {
            call.from.is_some()
                || !call.excerpt.find_in(&Lines::new(&Subject { path: call.path.clone(), ..subject }.text())).is_empty()
        };
        if !subject.path.under(open.workspace.paths.root()).exists() && !calls.iter().any(is_present) {
            return Ok(());
        }
        let bytes =
            (!calls.is_empty()).then(|| self.trace_of(&subject, session, id, &calls, with_prompts)).transpose()?;
        let mut step = open.workspace.history.open_user_step("share")?;
        match bytes {
            Some(bytes) if bytes.len() as u64 > LARGEST_TRACE => {
                return Err(Error::new(
                    ErrorCode::TooLarge,
                    format!("Round {round} wrote too much to be shared: its trace is over 8 MiB."),
                    "Its lineage stays on this machine.",
                ));
            }
            Some(bytes) => step.write(&subject.path, bytes)?,
            None => step.remove(&subject.path)?,
        }
        Ok(step.commit()?)
    }

    fn trace_of(
        &self,
        subject: &Subject<'_>,
        session: &Session,
        id: String,
        calls: &[Arc<Written>],
        with_prompts: bool,
    ) -> Result<Vec<u8>> {
        let (round, masks) = (calls[0].round, self.masks(&session.workspace)?);
        let start =
            self.feed.record.events_of_round(&session.id, round)?.into_iter().find_map(|event| match event.body {
                EventBody::RoundStart { prompt, model, provider, .. } => Some((
                    prompt,
                    if model.contains('/') || provider.is_empty() { model } else { format!("{provider}/{model}") },
                )),
                _ => None,
            });
        let (prompt, model) = start.unzip();
        let told = |text: &str| {
            let mut text = text.to_owned();
            masks.hide(&mut text);
            with_prompts.then(|| belay_process::cut_middle(&text, 16 << 10))
        };
        let named = |path: &TreePath| String::from_utf8_lossy(&subject.in_repository(path).0).into_owned();
        let call = |call: &Arc<Written>| Call {
            path: named(&call.path),
            from: call.from.as_ref().map(named),
            time: call.time,
            action: if call.by_command {
                told(&call.action).unwrap_or_else(|| "a command".to_owned())
            } else {
                call.action.clone()
            },
            by_command: call.by_command,
            lines: base64::prelude::BASE64_STANDARD
                .encode(call.excerpt.prints.iter().flat_map(|print| print.to_be_bytes()).collect::<Vec<_>>()),
            written: call.excerpt.written.iter().map(|range| (range.start, range.end)).collect(),
        };
        let own = Own {
            format: FORMAT,
            session: session.id.clone(),
            round,
            agent: session.agent.clone(),
            author: belay_git::user_name(subject.open.workspace.paths.root()),
            model: model.clone(),
            title: told(&session.title),
            prompt: prompt.as_deref().and_then(told),
            calls: calls.iter().map(call).collect(),
        };
        let record = Record {
            version: VERSION.to_owned(),
            id,
            timestamp: jiff::Timestamp::from_millisecond(calls[calls.len() - 1].time as i64)
                .map_err(Error::internal)?
                .to_string(),
            vcs: None,
            tool: Some(Tool { name: Some("belay".to_owned()) }),
            files: files_of(subject, calls, &Contributor { r#type: "ai".to_owned(), model_id: model }),
            metadata: [(OWN_KEY.to_owned(), serde_json::to_value(own).map_err(Error::internal)?)].into(),
        };
        Ok((serde_json::to_string_pretty(&record).map_err(Error::internal)? + "\n").into_bytes())
    }
}
