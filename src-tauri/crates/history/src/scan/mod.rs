//! Capturing what commands do, by a scan before and after each.

mod capture;
mod differences;
mod ignore_rules;
mod moved_in;
mod snapshot;
mod tracked;
mod walk;

use std::sync::Arc;
use std::time::Duration;

use belay_storage::{FileLock, now_milliseconds};
pub use capture::Progress;
use snapshot::{COVER_COMMANDS, COVERED_FILES, Purpose};

use crate::Result;
use crate::history::History;
use crate::path::TreePath;
use crate::state::Reason;
use crate::store::log::{self, Origin, RoundPlace, StepKind};
use crate::store::{put_setting, setting};

/// Proof that the workspace is captured and that a command may run. If it is dropped, or its
/// process dies, the next user of the store closes it as interrupted.
#[must_use]
pub struct CommandStep {
    history: Arc<History>,
    origin: Origin,
    /// None when the command is not covered.
    open: Option<(i64, FileLock)>,
}

impl History {
    /// Captures the workspace ahead of any command, and returns the number of files covered.
    pub fn capture_now(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<u64> {
        self.scan(Purpose::Opening, progress, |connection| Ok(setting(connection, COVERED_FILES)?.unwrap_or(0)))
    }

    /// As of the latest scan. None before the first.
    pub fn covered_files(&self) -> Result<Option<u64>> {
        self.store.read(|connection| setting(connection, COVERED_FILES))
    }

    pub fn covers_commands(&self) -> Result<bool> {
        Ok(self.store.read(|connection| setting(connection, COVER_COMMANDS))? != Some(false))
    }

    /// Answers the question about a huge folder.
    pub fn set_covers_commands(&self, cover: bool) -> Result<()> {
        self.store.write(|connection| put_setting(connection, COVER_COMMANDS, &cover))
    }

    /// Returns once the workspace as it is now is durably stored.
    pub fn open_command(self: &Arc<Self>, origin: Origin, timeout: Duration) -> Result<CommandStep> {
        if !self.covers_commands()? {
            return self.open_uncovered_command(origin);
        }
        drop(self.begin_writing()?);
        let place = RoundPlace::now(&self.root);
        let open = self.scan(Purpose::Opening, &|_| {}, |connection| {
            let deadline = (u128::from(now_milliseconds()) + timeout.as_millis()).try_into().unwrap_or(i64::MAX);
            let id = log::add_step(connection, StepKind::Command, &origin, Some(deadline))?;
            log::note_round(connection, &origin, &place)?;
            Ok((id, FileLock::wait(&self.command_lock(id))?))
        })?;
        Ok(CommandStep { history: self.clone(), origin, open: Some(open) })
    }

    /// A step that captures nothing, and says so in its round's review.
    pub fn open_uncovered_command(self: &Arc<Self>, origin: Origin) -> Result<CommandStep> {
        self.store.write(|connection| {
            let id = log::add_step(connection, StepKind::Command, &origin, None)?;
            log::add_uncovered(connection, id, &TreePath::default(), Reason::CommandsNotCovered, false)
        })?;
        Ok(CommandStep { history: self.clone(), origin, open: None })
    }

    /// Closes the steps that a crash left open. It reads the workspace and never writes to it.
    pub(crate) fn close_abandoned_steps(&self) -> Result<()> {
        let abandoned = self.abandoned(&self.store.read(log::open_steps)?)?;
        if !abandoned.is_empty() {
            self.scan(Purpose::Closing, &|_| {}, |_| Ok(()))?;
            abandoned.into_iter().for_each(|step| self.remove_command_lock(step));
        }
        Ok(())
    }

    fn remove_command_lock(&self, step: i64) {
        // Step numbers are never used again, so a file that stays is only an empty leftover.
        let _ = std::fs::remove_file(self.command_lock(step));
    }
}

impl CommandStep {
    /// Records what the command changed.
    pub fn close(self) -> Result<()> {
        let Some((id, _held)) = &self.open else { return Ok(()) };
        let place = RoundPlace::now(&self.history.root);
        self.history.scan(Purpose::Closing, &|_| {}, |connection| {
            log::note_round(connection, &self.origin, &place)?;
            log::close_step(connection, *id, false)
        })?;
        self.history.remove_command_lock(*id);
        Ok(())
    }

    /// For a command that never started: nothing that happened since is its work.
    pub fn cancel(self) -> Result<()> {
        let Some((id, _held)) = &self.open else { return Ok(()) };
        let _scanning = self.history.lock_scans()?;
        self.history.store.write(|connection| log::close_step(connection, *id, false))?;
        self.history.remove_command_lock(*id);
        Ok(())
    }
}
