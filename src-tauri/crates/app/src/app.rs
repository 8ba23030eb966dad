use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use belay_protocol::{Error, ErrorCode, Session};

use crate::Result;
use crate::feed::{Feed, Notices};
use crate::folders::Folders;
use crate::open_workspaces::OpenWorkspaces;
use crate::rounds::Controls;
use crate::secrets::Secrets;

/// A command gets two seconds to end, and its closing scan the rest.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(10);

/// One Belay process. Any number of them may share a data folder.
pub struct App {
    pub(crate) folders: Folders,
    pub(crate) feed: Arc<Feed>,
    pub(crate) controls: Arc<Controls>,
    pub(crate) workspaces: OpenWorkspaces,
    pub(crate) secrets: Secrets,
    pub(crate) start_workspace: Option<PathBuf>,
}

impl App {
    /// `start_workspace` is the folder that a window should open first.
    pub fn open(start_workspace: Option<PathBuf>) -> Result<Arc<Self>> {
        let folders = Folders::find()?;
        let controls = Arc::new(Controls::default());
        let observed = controls.clone();
        let feed = Feed::open(&folders, Box::new(move |event| observed.observe(event)))?;
        Ok(Arc::new(Self {
            workspaces: OpenWorkspaces::new(folders.clone(), feed.clone()),
            secrets: Secrets::new(&folders),
            folders,
            feed,
            controls,
            start_workspace,
        }))
    }

    /// Everything from now on, the events of other processes included.
    pub fn notices(&self) -> Notices {
        let notices = self.feed.subscribe();
        self.feed.follow_others();
        notices
    }

    /// Problems that no subscriber was there to hear.
    pub fn take_problems(&self) -> Vec<Error> {
        self.feed.take_problems()
    }

    /// Stops this process's rounds, and waits until each is recorded as ended.
    pub async fn shut_down(&self) {
        self.controls.stop_all();
        // A round that outlasts this is closed as interrupted by the next process.
        let _ = tokio::time::timeout(SHUTDOWN_PATIENCE, self.rounds_ended()).await;
    }

    /// Returns once no round is running in this process.
    pub async fn rounds_ended(&self) {
        self.controls.all_ended().await;
    }

    pub(crate) fn session(&self, id: &str) -> Result<Session> {
        self.feed.record.session(id)?.ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                format!("There is no session {id:?}."),
                "`belay sessions` lists a workspace's sessions.",
            )
        })
    }
}
