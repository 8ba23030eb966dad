//! Sessions in worktrees.

use std::path::Path;

use belay_protocol::{Error, ErrorCode, EventBody};

use crate::Result;
use crate::app::App;
use crate::origins::Origin;
use crate::session_options::SessionOptions;

impl App {
    /// Its canonical folder, once it is known to be a worktree of this workspace's. The user may have made it by hand.
    pub(crate) fn admit_worktree(&self, workspace: &str, given: &str) -> Result<String> {
        let (listed, folder) = self.other_worktree(&self.repository(workspace)?, workspace, given)?;
        self.workspaces.paths(&folder)?;
        if !listed.is_main && self.origins().of(Path::new(&folder))?.is_none() {
            self.origins().note(Path::new(&folder), Origin { workspace: workspace.to_owned(), own_branch: None })?;
        }
        Ok(folder)
    }

    /// From now on Undo covers it for the session, wherever that works.
    pub(crate) fn cover_worktree(&self, session: &str, folder: &str) -> Result<()> {
        self.feed
            .record
            .change_options(session, None, |options: &mut SessionOptions| options.cover_worktree(folder))?;
        self.feed.append(session, EventBody::Configured).map(drop)
    }

    /// None is its workspace.
    pub(crate) fn move_session(&self, session: &str, worktree: Option<&str>) -> Result<()> {
        self.feed.record.change_options(session, None, |options: &mut SessionOptions| {
            worktree.iter().for_each(|folder| options.cover_worktree(folder));
            options.worktree = worktree.map(str::to_owned);
        })?;
        self.feed.append(session, EventBody::Configured).map(drop)
    }

    /// Its files must stand still while they are merged or deleted.
    pub(super) fn refuse_if_at_work(&self, workspace: &str, folder: &str) -> Result<()> {
        let history = &self.workspaces.of_session(folder)?.workspace.history;
        let own = self.feed.record.all_sessions(folder)?;
        for session in self
            .feed
            .record
            .all_sessions(workspace)?
            .into_iter()
            .filter(|session| session.worktrees.iter().any(|known| known == folder))
            .chain(own)
        {
            let session = self.settled(session)?;
            let has_job = self
                .jobs
                .of_session(&session.id)
                .iter()
                .any(|job| job.run.is_running() && job.workspace.starts_with(folder));
            if session.running || has_job || !history.running_jobs(&session.id)?.is_empty() {
                return Err(Error::new(
                    ErrorCode::Busy,
                    format!("The session {:?} is still at work in that worktree.", session.title),
                    "Wait for it, or stop its round and its jobs.",
                ));
            }
        }
        Ok(())
    }
}
