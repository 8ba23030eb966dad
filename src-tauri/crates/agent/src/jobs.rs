//! The commands that go on after their calls. They belong to one process, and end with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use belay_history::CommandStep;
use belay_process::Run;
use belay_protocol::{Error, JobStatus, Notice};
use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

const MOST_ENDED: usize = 50;

pub type Listener = Arc<dyn Fn(Notice) + Send + Sync>;

pub struct Job {
    pub run: Arc<Run>,
    pub workspace: PathBuf,
    pub session: String,
    pub by_user: bool,
    /// What it changes is being watched for.
    pub watched: bool,
    /// Cancelled once it has ended and what it changed is recorded.
    settled: CancellationToken,
}

impl Job {
    pub fn describe(&self) -> belay_protocol::Job {
        let progress = *self.run.progress().borrow();
        belay_protocol::Job {
            pid: self.run.pid,
            session: self.session.clone(),
            command: self.run.script.clone(),
            folder: self.run.folder.display().to_string(),
            log: self.run.log_path().display().to_string(),
            started: self.run.started,
            ended: progress.ended,
            status: match progress.ended {
                None => JobStatus::Running,
                Some(_) if progress.stopped => JobStatus::Stopped,
                Some(_) => JobStatus::Exited,
            },
            exit_code: progress.ended.and(progress.exit_code),
            by_user: self.by_user,
            sandboxed: self.run.sandboxed,
        }
    }

    pub async fn settled(&self) {
        self.settled.cancelled().await;
    }

    pub async fn stop(&self) {
        self.run.stop().await;
        self.settled().await;
    }
}

pub struct Jobs {
    /// Oldest first.
    all: Mutex<Vec<Arc<Job>>>,
    listener: Listener,
}

impl Jobs {
    pub fn new(listener: Listener) -> Self {
        Self { all: Mutex::default(), listener }
    }

    /// `steps` are closed when it ends, and `finish` is awaited after that.
    pub fn add(
        &self,
        run: Arc<Run>,
        (workspace, session, by_user): (&Path, &str, bool),
        steps: Vec<CommandStep>,
        finish: impl FnOnce(&Run) -> Result<(), Error> + Send + 'static,
    ) -> Arc<Job> {
        let (listener, source) = (self.listener.clone(), run.pid.to_string());
        run.scrollback.listen(move || listener(Notice::Output { source: source.clone() }));
        let (workspace, session, watched) = (workspace.to_owned(), session.to_owned(), !steps.is_empty());
        let job = Arc::new(Job { run, workspace, session, by_user, watched, settled: CancellationToken::new() });
        let mut all = self.all.lock();
        let mut excess = all.iter().filter(|job| !job.run.is_running()).count().saturating_sub(MOST_ENDED);
        all.retain(|job| job.run.is_running() || excess.checked_sub(1).map(|fewer| excess = fewer).is_none());
        all.push(job.clone());
        let changed = Notice::JobsChanged { workspace: job.workspace.to_string_lossy().into_owned() };
        (self.listener)(changed.clone());
        let (ending, listener) = (job.clone(), self.listener.clone());
        tokio::spawn(async move {
            ending.run.ended().await;
            tokio::task::spawn_blocking(move || {
                let _settles = ending.settled.clone().drop_guard();
                let closed = steps.into_iter().try_for_each(CommandStep::close).map_err(Error::from);
                if let Err(error) = finish(&ending.run).and(closed) {
                    listener(Notice::Problem { error });
                }
                listener(changed);
            });
        });
        job
    }

    /// Oldest first.
    pub fn select(&self, wanted: impl Fn(&Job) -> bool) -> Vec<Arc<Job>> {
        self.all.lock().iter().filter(|job| wanted(job)).cloned().collect()
    }

    /// The agent's, which are all that it can see or stop.
    pub fn of_session(&self, session: &str) -> Vec<Arc<Job>> {
        self.select(|job| job.session == session && !job.by_user)
    }

    pub(crate) fn user_is_running(&self, workspace: &Path) -> bool {
        !self.select(|job| job.by_user && job.workspace == workspace && job.run.is_running()).is_empty()
    }

    /// Returns once they are gone, and what they changed is recorded.
    pub async fn stop(jobs: &[Arc<Job>]) {
        join_all(jobs.iter().map(|job| job.stop())).await;
    }
}
