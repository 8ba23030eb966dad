//! A workspace's servers. Its sessions share them.

use std::collections::BTreeMap;
use std::sync::Arc;

use belay_protocol::McpState;
use futures_util::future::{join_all, select_all};
use parking_lot::Mutex;

use super::definition::{McpDefinition, McpEnvironment};
use super::pace::Pace;
use super::server::Server;
use super::tool::RemoteTool;

pub struct Mcp {
    environment: Arc<McpEnvironment>,
    pace: Arc<Pace>,
    servers: Mutex<BTreeMap<String, Arc<Server>>>,
    /// Those that are being stopped.
    ending: Mutex<Vec<tokio::task::JoinHandle<()>>>,
}

impl Mcp {
    pub fn new(environment: McpEnvironment) -> Self {
        Self {
            environment: Arc::new(environment),
            pace: Arc::default(),
            servers: Mutex::default(),
            ending: Mutex::default(),
        }
    }

    /// Starts what is new, changed or to be `renewed`, stops what is gone, and returns at once.
    pub fn reconcile(&self, definitions: Vec<McpDefinition>, renewed: impl Fn(&str) -> bool) {
        let mut servers = self.servers.lock();
        let is_outdated =
            |name: &String, server: &mut Arc<Server>| renewed(name) || !definitions.contains(&server.definition);
        let outdated: Vec<_> = servers.extract_if(.., is_outdated).collect();
        let has_changed = !outdated.is_empty() || servers.len() != definitions.len();
        for definition in definitions {
            servers
                .entry(definition.name.clone())
                .or_insert_with(|| Server::start(definition, self.environment.clone(), self.pace.clone()));
        }
        drop(servers);
        let mut ending = self.ending.lock();
        ending.retain(|task| !task.is_finished());
        ending.extend(outdated.into_iter().map(|(_, server)| tokio::spawn(async move { server.stop().await })));
        if has_changed {
            (self.environment.changed)();
        }
    }

    /// Returns once their processes are gone.
    pub async fn stop(&self) {
        self.reconcile(Vec::new(), |_| true);
        let ending = std::mem::take(&mut *self.ending.lock());
        join_all(ending).await;
    }

    /// By name.
    pub fn servers(&self) -> Vec<Arc<Server>> {
        self.servers.lock().values().cloned().collect()
    }

    pub fn named(&self, name: &str) -> Option<Arc<Server>> {
        self.servers.lock().get(name).cloned()
    }

    /// Of those that may have tools.
    pub fn names(&self) -> Vec<String> {
        let is_wanted =
            |server: &&Arc<Server>| !matches!(server.condition.borrow().state, McpState::Off | McpState::Untrusted);
        self.servers().iter().filter(is_wanted).map(|server| server.definition.name.clone()).collect()
    }

    pub fn tools(&self) -> Vec<Arc<RemoteTool>> {
        self.servers().iter().flat_map(|server| server.condition.borrow().tools.clone()).collect()
    }

    pub fn is_starting(&self) -> bool {
        self.servers().iter().any(|server| server.condition.borrow().state == McpState::Starting)
    }

    /// Returns once `is_enough` says so, or no server is starting. Each has a deadline of its own.
    pub async fn wait_until(&self, is_enough: impl Fn() -> bool) {
        if self.is_starting() && !is_enough() {
            self.pace.hurry();
        }
        self.watch_until(is_enough).await;
    }

    /// The same, for one who is in no hurry.
    pub async fn watch_until(&self, is_enough: impl Fn() -> bool) {
        loop {
            let mut watches: Vec<_> = self.servers().iter().map(|server| server.condition.subscribe()).collect();
            if watches.is_empty() || !self.is_starting() || is_enough() {
                return;
            }
            drop(select_all(watches.iter_mut().map(|watch| Box::pin(watch.changed()))).await);
        }
    }

    /// A sentence about each server that gives no tools, with the server's name.
    pub(crate) fn absences(&self) -> Vec<(String, String)> {
        let absence = |server: &Arc<Server>| {
            let (condition, title) = (server.condition.borrow(), server.definition.title());
            let reason = match (condition.state, &condition.error) {
                (McpState::Off, _) => format!("{title} is switched off."),
                (McpState::Untrusted, _) => {
                    format!("{title} is in .mcp.json, and the user has not trusted this workspace.")
                }
                (McpState::Starting, _) => format!("{title} is still starting."),
                (_, error) => error.as_ref()?.to_string(),
            };
            Some((server.definition.name.clone(), reason))
        };
        self.servers().iter().filter_map(absence).collect()
    }

    /// What the servers of the `loading` tools say about their use, for those of which none is `loaded` yet.
    pub(crate) fn instructions(&self, loading: impl Fn(&str) -> bool, loaded: impl Fn(&str) -> bool) -> String {
        let said = |server: &Arc<Server>| {
            let condition = server.condition.borrow();
            let has = |is_meant: &dyn Fn(&str) -> bool| condition.tools.iter().any(|tool| is_meant(&tool.name));
            let instructions = condition.instructions.as_ref().filter(|_| has(&loading) && !has(&loaded))?;
            Some(format!("{} says of its tools:\n{instructions}\n", server.definition.title()))
        };
        self.servers().iter().filter_map(said).collect()
    }

    /// What the session has not been told yet.
    pub fn warnings_for(&self, session: &str) -> Vec<String> {
        let mut warnings = Vec::new();
        for server in self.servers() {
            let condition = server.condition.borrow().clone();
            let failure =
                condition.error.filter(|_| condition.state != McpState::Untrusted).map(|error| error.to_string());
            let aside = condition.tools.iter().filter_map(|tool| {
                Some(format!("The MCP tool {} is set aside. {}", tool.name, tool.set_aside.as_ref()?))
            });
            let mut warned = server.warned.lock();
            warnings.extend(
                failure
                    .into_iter()
                    .chain(aside.take(5))
                    .filter(|warning| warned.insert((session.to_owned(), warning.clone()))),
            );
        }
        warnings
    }

    /// Until its server is refreshed.
    pub(crate) fn set_aside(&self, tool: &str, reason: &str) {
        self.servers().iter().for_each(|server| server.set_aside(tool, reason));
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        self.servers.get_mut().values().for_each(|server| server.ended.cancel());
    }
}
