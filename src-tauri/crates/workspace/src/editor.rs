//! One call's changes to files. They are collected in a step of the history, and made all or not at all.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use belay_history::{Gauge, Kind, Origin, WriteStep};
use belay_process::Masks;

use crate::Result;
use crate::error::WorkspaceError;
use crate::license::LicenseChoice;
use crate::paths::Access;
use crate::roots::{Located, Roots};
use crate::secret_files::{self, HIDDEN};
use crate::text_file::{TextFile, encode_like, version_of};
use crate::workspace::Workspace;

pub enum Writer<'call> {
    User { action: &'call str },
    Model(ModelRules<'call>),
}

pub struct ModelRules<'call> {
    pub origin: Origin,
    /// The version of each file as the model last read or wrote it.
    pub seen: &'call HashMap<String, String>,
    pub masks: &'call Masks,
    /// None for an agent that adds no headers.
    pub license: Option<&'call LicenseChoice>,
}

#[derive(Default)]
pub struct FileChange {
    pub name: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// Someone else has changed it since the model read it.
    pub stale: bool,
    /// It has a header that the model has not seen, so its lines have other numbers than the model thinks.
    pub shifted: bool,
}

/// Ends the version of a file that is shifted, until the model reads it.
const SHIFTED: &str = "+header";

impl FileChange {
    /// For [`ModelRules::seen`].
    pub fn version(&self) -> Option<String> {
        self.after.as_deref().map(|bytes| version_of(bytes) + if self.shifted { SHIFTED } else { "" })
    }
}

pub struct Finished {
    pub changes: Vec<FileChange>,
    pub staged: bool,
    /// Why git did not stage what it should have.
    pub git_problem: Option<String>,
}

pub struct Editor<'call> {
    roots: &'call Roots,
    writer: Writer<'call>,
    /// Opened by the first path, in the folder that it lies in.
    open: Option<(&'call Arc<Workspace>, WriteStep<'call>)>,
    changes: BTreeMap<String, FileChange>,
    /// Every path that was named, with whether it is among the workspace's own settings for Belay.
    named: Vec<(String, bool)>,
}

impl<'call> Editor<'call> {
    pub fn new(roots: &'call Roots, writer: Writer<'call>) -> Self {
        Self { roots, writer, open: None, changes: BTreeMap::new(), named: Vec::new() }
    }

    pub fn locate(&mut self, given: &str, access: Access) -> Result<Located> {
        let located = self.roots.locate(given, access)?;
        self.step(&located)?;
        self.named.push((located.name.clone(), located.workspace.paths.is_own_setting(&located.path)));
        Ok(located)
    }

    /// For a file that is to be written.
    pub fn locate_file(&mut self, given: &str) -> Result<Located> {
        match given.ends_with('/') {
            true => Err(WorkspaceError::IsFolder(given.to_owned())),
            false => self.locate(given, Access::Write),
        }
    }

    pub(crate) fn step(&mut self, located: &Located) -> Result<&mut WriteStep<'call>> {
        let (workspace, step) = match &mut self.open {
            Some(open) => open,
            unopened => {
                let found = self.roots.all().iter().find(|workspace| Arc::ptr_eq(workspace, &located.workspace));
                let workspace = found.ok_or_else(|| WorkspaceError::Outside(located.name.clone()))?;
                let step = match &self.writer {
                    Writer::User { action } => workspace.history.open_user_step(action)?,
                    Writer::Model(rules) => workspace.history.open_tool_step(rules.origin.clone())?,
                };
                unopened.insert((workspace, step))
            }
        };
        if Arc::ptr_eq(workspace, &located.workspace) { Ok(step) } else { Err(WorkspaceError::TwoFolders) }
    }

    pub fn kind(&mut self, located: &Located) -> Result<Kind> {
        Ok(self.step(located)?.kind(&located.path)?)
    }

    /// With this call's changes so far. None if it is absent.
    pub fn read(&mut self, located: &Located) -> Result<Option<Vec<u8>>> {
        Ok(self.step(located)?.read(&located.path)?)
    }

    /// Changes the text of a file that exists, in its own encoding.
    pub fn edit<T>(&mut self, located: &Located, change: impl FnOnce(&str) -> Result<(String, T)>) -> Result<T> {
        let bytes = self.read(located)?.ok_or_else(|| WorkspaceError::NotFound(located.name.clone()))?;
        let file = TextFile::from_bytes(&located.path, &bytes)?;
        let (text, outcome) = change(&file.text).map_err(|error| match error {
            WorkspaceError::TextNotFound { path, .. } if self.holds_secrets(located, &file.text) => {
                WorkspaceError::TextNotFound {
                    path,
                    nearest: " It holds secrets, whose masks are not its real text.".to_owned(),
                }
            }
            other => other,
        })?;
        self.refuse_stand_ins(located, &file.text, &text)?;
        self.write(located, Some(file.encode(&located.path, &text)?))?;
        Ok(outcome)
    }

    /// Creates the file with its parents, or replaces all of its text. Says whether it got a licence header.
    pub fn put(&mut self, located: &Located, text: &str) -> Result<bool> {
        let before = self.read(located)?;
        self.refuse_if_stale(located)?;
        let licensed = match (&self.writer, &before) {
            (Writer::Model(ModelRules { license: Some(choice), .. }), None) => choice
                .resolve(located.workspace.paths.root())
                .and_then(|license| license.add_header(&located.name, text)),
            _ => None,
        };
        self.refuse_stand_ins(located, &String::from_utf8_lossy(before.as_deref().unwrap_or_default()), text)?;
        let bytes = encode_like(&located.path, before.as_deref(), licensed.as_deref().unwrap_or(text))?;
        self.write(located, Some(bytes))?;
        self.changes.entry(located.name.clone()).and_modify(|change| change.shifted = licensed.is_some());
        Ok(licensed.is_some())
    }

    /// Removes a file or a link.
    pub fn remove(&mut self, located: &Located) -> Result<()> {
        self.read(located)?.ok_or_else(|| WorkspaceError::NotFound(located.name.clone()))?;
        self.write(located, None)
    }

    /// None removes it.
    pub(crate) fn write(&mut self, located: &Located, bytes: Option<Vec<u8>>) -> Result<()> {
        let (before, stale) = (self.read(located)?, self.is_stale(located)?);
        let change =
            FileChange { name: located.name.clone(), before, after: None, stale, shifted: self.is_shifted(located) };
        self.changes.entry(located.name.clone()).or_insert(change).after.clone_from(&bytes);
        let step = self.step(located)?;
        Ok(match bytes {
            Some(bytes) => step.write(&located.path, bytes),
            None => step.remove(&located.path),
        }?)
    }

    pub fn set_mode(&mut self, located: &Located, mode: u32) -> Result<()> {
        Ok(self.step(located)?.set_mode(&located.path, mode)?)
    }

    fn is_stale(&mut self, located: &Located) -> Result<bool> {
        let seen = match (&self.writer, self.changes.get(&located.name)) {
            (_, Some(change)) => return Ok(change.stale),
            (Writer::Model(rules), None) => rules.seen.get(&located.name),
            (Writer::User { .. }, None) => None,
        };
        let Some(seen) = seen else { return Ok(false) };
        Ok(self.read(located)?.is_some_and(|bytes| version_of(&bytes) != seen.trim_end_matches(SHIFTED)))
    }

    fn is_shifted(&self, located: &Located) -> bool {
        matches!(&self.writer, Writer::Model(rules) if rules.seen.get(&located.name).is_some_and(|seen| seen.ends_with(SHIFTED)))
    }

    /// For a change that goes by the numbers of lines.
    pub(crate) fn refuse_if_renumbered(&mut self, located: &Located) -> Result<()> {
        match self.is_shifted(located) {
            true => Err(WorkspaceError::BadLines(format!(
                "{} got a licence header, which moved its lines. Show it first.",
                located.name
            ))),
            false => self.refuse_if_stale(located),
        }
    }

    /// For a change that relies on what the model read, without quoting it.
    pub(crate) fn refuse_if_stale(&mut self, located: &Located) -> Result<()> {
        if self.is_stale(located)? { Err(WorkspaceError::ChangedOnDisk(located.name.clone())) } else { Ok(()) }
    }

    fn holds_secrets(&self, located: &Located, text: &str) -> bool {
        let Writer::Model(rules) = &self.writer else { return false };
        secret_files::is_secret(&located.name, text) || *rules.masks.hide_bytes(text.as_bytes()) != *text.as_bytes()
    }

    /// A model that writes back what it was shown would replace the secrets with their masks.
    fn refuse_stand_ins(&self, located: &Located, before: &str, after: &str) -> Result<()> {
        let Writer::Model(rules) = &self.writer else { return Ok(()) };
        let is_masked = |text: &str| {
            rules.masks.reveal(text) != text
                || (text.contains(HIDDEN) && secret_files::is_secret(&located.name, before))
        };
        match is_masked(after) && !is_masked(before) {
            true => Err(WorkspaceError::WritesMasks(located.name.clone())),
            false => Ok(()),
        }
    }

    pub fn named_paths(&self) -> &[(String, bool)] {
        &self.named
    }

    /// What it would change, with nothing made.
    pub fn abandon(self) -> Vec<FileChange> {
        self.changes.into_values().collect()
    }

    pub fn finish(self, stage: bool) -> Result<Finished> {
        self.finish_watched(stage, Gauge::default())
    }

    pub fn finish_watched(self, stage: bool, gauge: Gauge<'_>) -> Result<Finished> {
        let staging = match self.open {
            Some((_, step)) if stage => step.commit_staged(gauge)?,
            Some((_, step)) => Ok(step.commit_watched(gauge).map(|()| false)?),
            None => Ok(false),
        };
        Ok(Finished {
            changes: self.changes.into_values().collect(),
            git_problem: staging.as_ref().err().map(|error| format!("It was not staged, as {error}.")),
            staged: staging.unwrap_or(false),
        })
    }
}
