//! Capturing what commands do, by a scan before and after each.

mod capture;
mod coverage;
mod differences;
mod ignore_rules;
mod kept;
mod moved_in;
mod snapshot;
mod tracked;
mod walk;

use std::sync::Arc;
use std::time::Duration;

use belay_storage::{FileLock, now_milliseconds, release_cache};
pub use capture::Progress;
pub use ignore_rules::ignores_itself;
pub(crate) use kept::KeptListings;
use rusqlite::Connection;
use snapshot::{COVER_COMMANDS, COVERED_FILES, Purpose};

use crate::Result;
use crate::history::History;
use crate::path::TreePath;
use crate::state::Reason;
use crate::store::log::{self, Origin, RoundPlace, StepKind};
use crate::store::{put_setting, setting};

const SLOW_SCAN_FILES: u64 = 5000;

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
        let files = self.scan(Purpose::Ahead, progress, |connection| setting(connection, COVERED_FILES))?;
        // The listings of a large tree have filled the cache, where an idle window would keep them.
        self.store.read(|connection| Ok(release_cache(connection)?))?;
        Ok(files.unwrap_or(0))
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
        self.open_scanned(origin, Some(timeout))
    }

    /// For a command that goes on between calls. What is seen then is `background`.
    pub fn open_job(self: &Arc<Self>, origin: Origin) -> Result<CommandStep> {
        self.open_scanned(origin, None)
    }

    fn open_scanned(self: &Arc<Self>, origin: Origin, timeout: Option<Duration>) -> Result<CommandStep> {
        if !self.covers_commands()? {
            return self.open_uncovered_command(origin);
        }
        drop(self.begin_writing()?);
        let place = RoundPlace::now(&self.root);
        let open = self.scan(Purpose::Opening, &|_| {}, |connection| {
            log::note_round(connection, &origin, &place)?;
            self.add_open_step(connection, &origin, timeout)
        })?;
        Ok(CommandStep { history: self.clone(), origin, open: Some(open) })
    }

    /// A job has no timeout.
    fn add_open_step(
        &self,
        connection: &Connection,
        origin: &Origin,
        timeout: Option<Duration>,
    ) -> Result<(i64, FileLock)> {
        let deadline = u128::from(now_milliseconds()) + timeout.unwrap_or_default().as_millis();
        let id = log::add_step(connection, StepKind::Command, origin, Some(deadline.try_into().unwrap_or(i64::MAX)))?;
        if timeout.is_none() {
            log::mark_as_job(connection, id)?;
        }
        Ok((id, FileLock::wait(&self.command_lock(id))?))
    }

    /// A command of the user's own is running, so what the open steps see may be its work.
    pub fn note_user_command(&self) -> Result<()> {
        match self.store.read(log::open_steps)?.iter().all(|step| step.job) {
            true => Ok(()),
            false => self.store.write(log::disturb_open_steps),
        }
    }

    /// The commands of a session's jobs, in whichever process they run.
    pub fn running_jobs(&self, session: &str) -> Result<Vec<String>> {
        self.close_abandoned_steps()?;
        let open = self.store.read(log::open_steps)?;
        Ok(open.into_iter().filter(|step| step.job && step.session == session).map(|step| step.label).collect())
    }

    /// A call's result may be out before its closing scan has ended.
    pub(crate) fn await_closing_scan(&self) -> Result<()> {
        if self.store.read(log::open_steps)?.iter().any(|step| !step.job) {
            drop(self.lock_scans()?);
        }
        Ok(())
    }

    /// Records what a session's jobs have changed up to now, and says whether it has any.
    pub(crate) fn catch_up_with_jobs(&self, session: &str) -> Result<bool> {
        self.await_closing_scan()?;
        match self.running_jobs(session)?.is_empty() {
            true => Ok(false),
            false => self.scan(Purpose::Closing, &|_| {}, |_| Ok(true)),
        }
    }

    /// Notes the branch that a round ended on, if it had any step.
    pub fn end_round(&self, session: &str, round: u32) -> Result<()> {
        self.kept_listings.lock().take();
        if self.store.read(|connection| log::round_place(connection, session, round))?.is_none() {
            return Ok(());
        }
        let (origin, place) =
            (Origin { session: session.to_owned(), round, ..Origin::default() }, RoundPlace::now(&self.root));
        self.store.write(|connection| log::note_round(connection, &origin, &place))?;
        self.store.read(|connection| Ok(release_cache(connection)?))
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
        self.close_and(|_| Ok(())).map(drop)
    }

    /// Whether its closing scan takes long enough to be worth running beside other work.
    pub fn closes_slowly(&self) -> Result<bool> {
        Ok(self.open.is_some() && self.history.covered_files()?.is_some_and(|files| files >= SLOW_SCAN_FILES))
    }

    /// Notes that the command has ended, and returns the rest of [`Self::close`] for another thread. From now on whoever
    /// lists the changes waits for that, and a file that is saved meanwhile is `background`.
    pub fn begin_closing(self) -> Result<impl FnOnce() -> Result<()> + Send> {
        let (ended, scanning) = (now_milliseconds() as i64 * 1_000_000, self.history.lock_scans()?);
        Ok(move || self.close_holding(scanning, Purpose::After(ended), |_| Ok(())).map(drop))
    }

    /// Records what the command has changed so far, and goes on as the step of a job.
    pub fn into_job(self) -> Result<Self> {
        let open = self.close_and(|connection| self.history.add_open_step(connection, &self.origin, None))?;
        Ok(Self { open, ..self })
    }

    /// For work whose calls are told of only afterwards: what has changed so far is recorded as this call's, and the next
    /// step opens with the same scan.
    pub fn turn(self, label: &str, call: &str, timeout: Duration) -> Result<Self> {
        let named = Origin { label: label.to_owned(), call: Some(call.to_owned()), ..self.origin.clone() };
        let open = self.close_and(|connection| {
            self.open.iter().try_for_each(|(id, _)| log::name_step(connection, *id, &named))?;
            self.history.add_open_step(connection, &self.origin, Some(timeout))
        })?;
        Ok(Self { open, ..self })
    }

    fn close_and<T>(&self, finish: impl FnOnce(&Connection) -> Result<T>) -> Result<Option<T>> {
        if self.open.is_none() {
            return Ok(None);
        }
        self.close_holding(self.history.lock_scans()?, Purpose::Closing, finish)
    }

    fn close_holding<T>(
        &self,
        scanning: FileLock,
        purpose: Purpose,
        finish: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some((id, _held)) = &self.open else { return Ok(None) };
        let place = RoundPlace::now(&self.history.root);
        let finished = self.history.scan_holding(scanning, purpose, &|_| {}, |connection| {
            // A job may end long after its round, and on another branch.
            if log::open_steps(connection)?.iter().any(|step| step.id == *id && !step.job) {
                log::note_round(connection, &self.origin, &place)?;
            }
            log::close_step(connection, *id, false)?;
            finish(connection)
        })?;
        self.history.remove_command_lock(*id);
        Ok(Some(finished))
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
