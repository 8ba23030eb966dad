use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use belay_agent::{Browsers, ExternalAgents, Jobs, Terminals};
use belay_code::ServerSettings;
use belay_process::Masks;
use belay_protocol::{AgentDefinition, Error, ErrorCode, Event, EventBody, Session};
use belay_trajectory::Index;
use parking_lot::Mutex;

use crate::Result;
use crate::databases::{CommandQuery, Connections, QueryEnd, QueryHistory};
use crate::feed::{Feed, Notices};
use crate::folders::Folders;
use crate::logbook::Logbook;
use crate::masked_values::MaskedValues;
use crate::models::LocalModels;
use crate::open_workspaces::OpenWorkspaces;
use crate::origins::Origins;
use crate::replay::Replay;
use crate::rounds::Controls;
use crate::secrets::{Secrets, add_key_mask};
use crate::settings::{Config, key_variable, withhold_keys};
use crate::tickets::Tickets;
use crate::traces::Traces;

/// A command gets two seconds to end, and its closing scan the rest.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(10);

const INDEXING_TIME: Duration = Duration::from_secs(1);

/// Its session, and the last event of the record when it was made.
type ReplayKey = (String, u64);

/// One Belay process. Any number of them may share a data folder.
pub struct App {
    pub(crate) folders: Folders,
    pub(crate) feed: Arc<Feed>,
    pub(crate) index: Arc<Index>,
    pub(crate) last_replay: Mutex<Option<(ReplayKey, Arc<Replay>)>>,
    pub(crate) controls: Arc<Controls>,
    pub(crate) workspaces: OpenWorkspaces,
    pub(crate) jobs: Arc<Jobs>,
    pub(crate) terminals: Arc<Terminals>,
    pub(crate) browsers: Arc<Browsers>,
    pub(crate) external: Arc<ExternalAgents>,
    /// Those that wait for the browser, by server.
    pub(crate) sign_ins: Mutex<HashMap<String, tokio::task::JoinHandle<Result<()>>>>,
    pub(crate) secrets: Secrets,
    pub(crate) connections: Connections,
    pub(crate) databases: Arc<belay_database::Sessions>,
    pub(crate) queries: QueryHistory,
    pub(crate) tickets: Tickets,
    pub(crate) traces: Traces,
    pub(crate) renames: belay_git::Renames,
    pub(crate) local: Arc<LocalModels>,
    pub(crate) start_workspace: Mutex<Option<PathBuf>>,
    pub(crate) last_server_settings: Mutex<Option<ServerSettings>>,
    /// Each running handler holds a receiver, so it is closed when none runs.
    pub(crate) calls: tokio::sync::watch::Sender<()>,
}

impl App {
    /// `start_workspace` is the folder that a window should open first.
    pub fn open(start_workspace: Option<PathBuf>) -> Result<Arc<Self>> {
        belay_process::limit_spare_memory();
        let folders = Folders::find()?;
        Logbook::of(&folders).note_panics();
        // A typed command or a git hook may run before anything else reads the settings.
        withhold_keys(&Config::read(&folders.config_file()).unwrap_or_default());
        let controls = Arc::new(Controls::default());
        // The jobs report to the feed, and the feed tells them of requests from other processes.
        let outlet = Arc::new(OnceLock::<Weak<Feed>>::new());
        let reporting = outlet.clone();
        let listener =
            Arc::new(move |notice| reporting.get().and_then(Weak::upgrade).map_or((), |feed| feed.send(notice)));
        let (jobs, terminals) = (Arc::new(Jobs::new(listener.clone())), Arc::new(Terminals::new(listener)));
        let observed = (controls.clone(), jobs.clone());
        let observe = move |event: &Event| {
            observed.0.observe(event);
            if event.body == EventBody::StopJobsRequested {
                observed.1.of_session(&event.session).iter().for_each(|job| job.run.begin_stopping());
            }
        };
        let feed = Feed::open(&folders, Box::new(observe))?;
        outlet.get_or_init(|| Arc::downgrade(&feed));
        Ok(Arc::new(Self {
            workspaces: OpenWorkspaces::new(folders.clone(), feed.clone()),
            index: Arc::new(Index::of(&feed.record)),
            last_replay: Mutex::default(),
            browsers: Arc::new(Browsers::new(folders.data.join("browsers"))),
            external: Arc::default(),
            sign_ins: Mutex::default(),
            secrets: Secrets::new(&folders),
            connections: Connections::new(&folders),
            databases: Arc::default(),
            tickets: Tickets::default(),
            traces: Traces::default(),
            renames: belay_git::Renames::default(),
            queries: QueryHistory::new(&folders, feed.clone()),
            local: Arc::new(LocalModels::new(&folders, feed.clone())),
            folders,
            feed,
            controls,
            jobs,
            terminals,
            start_workspace: Mutex::new(start_workspace),
            last_server_settings: Mutex::default(),
            calls: tokio::sync::watch::Sender::new(()),
        }))
    }

    /// Everything from now on, the events of other processes included.
    pub fn notices(&self) -> Notices {
        let notices = self.feed.subscribe();
        self.feed.follow_others();
        notices
    }

    /// This process's own, for a listener that shows no problems.
    pub fn own_notices(&self) -> Notices {
        self.feed.listen()
    }

    /// Problems that no subscriber was there to hear.
    pub fn take_problems(&self) -> Vec<Error> {
        self.feed.take_problems()
    }

    /// Ends this process's rounds, jobs and terminals, and waits until what they did is recorded.
    pub async fn shut_down(&self) {
        self.controls.stop_all();
        self.tickets.cancel_all();
        let (terminals, databases) = (self.terminals.clone(), self.databases.clone());
        let closing = tokio::task::spawn_blocking(move || {
            terminals.close(|_| true);
            databases.cancel_all();
        });
        let ending = async {
            self.controls.all_ended().await;
            Jobs::stop(&self.jobs.select(|_| true)).await;
            self.local.stop().await;
            for open in self.workspaces.all() {
                open.servers.stop(None, false).await;
            }
            self.wind_up().await;
            closing.await
        };
        // What outlasts this is killed with this process, and closed as interrupted by the next.
        let _ = tokio::time::timeout(SHUTDOWN_PATIENCE, ending).await;
    }

    /// Ends the MCP servers, browsers and external agents that this process keeps between rounds, and indexes its rounds.
    pub async fn wind_up(&self) {
        let (browsers, workspaces) = (self.browsers.clone(), self.workspaces.all());
        let servers = futures_util::future::join_all(workspaces.iter().filter_map(|open| Some(open.mcp.get()?.stop())));
        let after_rounds = async {
            if self.controls.has_run_any() {
                let _ =
                    tokio::join!(self.index_latest(), tokio::task::spawn_blocking(move || browsers.close(|_| true)));
            }
        };
        tokio::join!(servers, self.external.stop(|_| true), after_rounds);
    }

    /// Brings the search index up to date for a moment, beside all else. What is left waits for the next round or search,
    /// which also meets any error again. Then what the round has freed goes back to the system.
    pub(crate) fn index_latest(&self) -> tokio::task::JoinHandle<()> {
        let (index, feed, began) = (self.index.clone(), self.feed.clone(), Instant::now());
        tokio::task::spawn_blocking(move || {
            drop(index.catch_up(&feed.record, || began.elapsed() < INDEXING_TIME));
            drop(index.release_caches(&feed.record));
            belay_process::return_spare_memory();
        })
    }

    /// Returns once no round and no typed command is running in this process.
    pub async fn work_ended(&self) {
        self.controls.all_ended().await;
        for job in self.jobs.select(|job| job.by_user) {
            job.settled().await;
        }
    }

    /// Streams a script's rows to standard output or a file. It blocks.
    pub fn query_database(&self, workspace: &str, query: CommandQuery) -> Result<QueryEnd> {
        query.run(self.workspaces.paths(workspace)?.root(), &self.connections, &self.secrets, &self.queries)
    }

    pub(crate) fn origins(&self) -> Origins<'_> {
        Origins(&self.folders)
    }

    pub(crate) fn masked_values(&self, workspace: &str) -> MaskedValues {
        MaskedValues::of(&self.folders, workspace)
    }

    /// What must not show in a workspace's sessions.
    pub(crate) fn masks(&self, workspace: &str) -> Result<Masks> {
        let mut masks = self.masked_values(workspace).masks()?;
        add_key_mask(&mut masks, key_variable().as_deref());
        Ok(masks)
    }

    pub(crate) fn report_warnings(&self, name: &str, agent: &AgentDefinition) {
        for warning in &agent.warnings {
            self.feed.report(Error::new(
                ErrorCode::BadSettings,
                format!("In the agent {name}, {warning}"),
                "`belay tools` lists the tools.",
            ));
        }
    }

    /// One that the user talks to.
    pub(crate) fn own_session(&self, id: &str) -> Result<Session> {
        let session = self.session(id)?;
        match &session.parent {
            Some(parent) => Err(Error::new(
                ErrorCode::BadRequest,
                format!("Session {id} is a subagent, which can only be read and stopped."),
                format!("Use its parent, {parent}."),
            )),
            None => Ok(session),
        }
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
