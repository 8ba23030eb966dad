//! One server through its life: found, called, lost and found again.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use belay_process::{Peer, PeerLog};
use belay_protocol::*;
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use super::connection::{Channel, Connection};
use super::definition::{McpDefinition, McpEnvironment};
use super::faults::Fault;
use super::oauth::{self, PendingSignIn};
use super::pace::Pace;
use super::tool::RemoteTool;

const START_SECONDS: u32 = 60;
const CALL_SECONDS: u32 = 120;
const BETWEEN_LISTINGS: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub(super) struct Condition {
    pub state: McpState,
    pub error: Option<Error>,
    revision: Option<String>,
    pub instructions: Option<String>,
    /// They stay through a later failure, as each call tries to connect again.
    pub tools: Vec<Arc<RemoteTool>>,
}

pub struct Server {
    pub definition: McpDefinition,
    pub(super) condition: watch::Sender<Condition>,
    /// The sessions that have been told of each of its problems.
    pub(super) warned: Mutex<HashSet<(String, String)>>,
    environment: Arc<McpEnvironment>,
    log: PeerLog,
    connection: tokio::sync::Mutex<Option<Arc<Connection>>>,
    process: Mutex<Option<Arc<Peer>>>,
    tools_changed: Arc<Notify>,
    pub(super) ended: CancellationToken,
}

impl Server {
    /// It returns at once.
    pub(super) fn start(definition: McpDefinition, environment: Arc<McpEnvironment>, pace: Arc<Pace>) -> Arc<Self> {
        let state = match () {
            () if !definition.trusted => McpState::Untrusted,
            () if definition.error.is_some() => McpState::Failed,
            () if definition.settings.enabled == Some(false) => McpState::Off,
            () => McpState::Starting,
        };
        let condition = watch::Sender::new(Condition {
            state,
            error: definition.error.clone(),
            revision: None,
            instructions: None,
            tools: Vec::new(),
        });
        let (warned, log, connection, process, tools_changed, ended) = Default::default();
        let server = Arc::new(Self {
            definition,
            condition,
            warned,
            environment,
            log,
            connection,
            process,
            tools_changed,
            ended,
        });
        if state == McpState::Starting {
            let own = server.clone();
            tokio::spawn(async move { own.ended.run_until_cancelled(own.follow(&pace)).await });
        }
        server
    }

    /// A failure here is in its condition.
    async fn follow(&self, pace: &Pace) {
        pace.in_turn(async { drop(self.connected().await) }).await;
        loop {
            self.tools_changed.notified().await;
            let connection = self.connection.lock().await.clone();
            if let Some(connection) = connection
                && let Ok(Ok(tools)) = timeout(self.start_time(), connection.tools(&self.definition.name)).await
            {
                self.update(|condition| condition.tools = tools.into_iter().map(Arc::new).collect());
            }
            tokio::time::sleep(BETWEEN_LISTINGS).await;
        }
    }

    fn start_time(&self) -> Duration {
        Duration::from_secs(self.definition.settings.start_timeout.unwrap_or(START_SECONDS).into())
    }

    fn update(&self, change: impl FnOnce(&mut Condition)) {
        self.condition.send_modify(change);
        (self.environment.changed)();
    }

    /// Notes what the user should see of it.
    pub fn note_failure(&self, mut error: Error) -> Error {
        self.environment.masks.hide(&mut error.message);
        let state = if error.code == ErrorCode::LoginRefused { McpState::NeedsSignIn } else { McpState::Failed };
        self.update(|condition| (condition.state, condition.error) = (state, Some(error.clone())));
        error
    }

    async fn connected(&self) -> Result<Arc<Connection>, Error> {
        let mut slot = self.connection.lock().await;
        let has_exited = self.process.lock().as_ref().is_some_and(|process| !process.service.is_running());
        if let Some(connection) = slot.take().filter(|connection| !connection.is_closed() && !has_exited) {
            return Ok(slot.insert(connection).clone());
        }
        if self.ended.is_cancelled() {
            return Err(self.error("has been removed or changed.", "Call it again."));
        }
        let (connection, tools) = self.connect().await.map_err(|error| self.note_failure(error))?;
        let (revision, tools) = (connection.revision(), tools.into_iter().map(Arc::new).collect());
        self.update(|condition| {
            *condition = Condition {
                state: McpState::Ready,
                error: None,
                revision,
                instructions: connection.instructions(),
                tools,
            }
        });
        Ok(slot.insert(Arc::new(connection)).clone())
    }

    async fn connect(&self) -> Result<(Connection, Vec<RemoteTool>), Error> {
        let (deadline, mut probes) = (Instant::now() + self.start_time(), true);
        loop {
            let attempt = async {
                let (channel, process) = Channel::open(&self.definition, &self.environment, &self.log).await?;
                *self.process.lock() = process.map(Arc::new);
                Ok::<_, Error>(match Connection::establish(channel, probes, self.tools_changed.clone()).await {
                    Ok(connection) => connection.tools(&self.definition.name).await.map(|tools| (connection, tools)),
                    Err(fault) => Err(fault),
                })
            };
            let fault = match timeout_at(deadline, attempt).await.ok().transpose()? {
                Some(Ok(found)) => return Ok(found),
                // Some older servers end, or lose their way, at a request that they do not know.
                Some(Err(Fault::Broken(_) | Fault::Refused(_))) if std::mem::take(&mut probes) => continue,
                Some(Err(fault)) => fault,
                None => Fault::Broken(too_slow(self.start_time().as_secs())),
            };
            return Err(self
                .give_up(fault, "Check its settings and its log, then refresh it with /mcp refresh.")
                .await);
        }
    }

    fn error(&self, words: &str, hint: &str) -> Error {
        Error::new(ErrorCode::ServerFailed, format!("{} {words}", self.definition.title()), hint)
    }

    /// Ends its process, if it has one.
    async fn give_up(&self, fault: Fault, hint: &str) -> Error {
        let words = match fault {
            Fault::WantsSignIn(challenge) => {
                return oauth::sign_in_needed(&self.definition, &self.environment, challenge).await;
            }
            Fault::NotReceived(words) | Fault::Refused(words) | Fault::Broken(words) => {
                words.trim_end_matches('.').to_owned()
            }
        };
        let process = self.process.lock().take();
        match process {
            Some(process) => self.error(&process.end(&words).await, hint),
            None => self.error(&format!("{words}."), hint),
        }
    }

    /// Law: a call is sent again only if the server took no notice of it.
    pub(crate) async fn call(&self, tool: &str, arguments: &Map<String, Value>) -> Result<Value, Error> {
        const UNKNOWN: &str = "The call may have run, and was not sent again. Check before you repeat it.";
        let (seconds, mut may_resend) = (self.definition.settings.timeout.unwrap_or(CALL_SECONDS), true);
        loop {
            let connection = self.connected().await?;
            let fault =
                match timeout(Duration::from_secs(seconds.into()), connection.call(tool, arguments.clone())).await {
                    Ok(Ok(result)) => return Ok(result),
                    Ok(Err(Fault::Refused(words))) => return Err(self.error(&words, "")),
                    Ok(Err(fault)) => fault,
                    Err(_) => return Err(self.error(&(too_slow(seconds.into()) + "."), UNKNOWN)),
                };
            let was_current =
                self.connection.lock().await.take_if(|current| Arc::ptr_eq(current, &connection)).is_some();
            return Err(match fault {
                Fault::NotReceived(_) if std::mem::take(&mut may_resend) => continue,
                // Another call has met the same end, and the process may be a new one by now.
                Fault::Broken(words) if !was_current => self.error(&format!("{words}."), UNKNOWN),
                Fault::Broken(_) => self.give_up(fault, UNKNOWN).await,
                _ => self.note_failure(self.give_up(fault, "The call did not run.").await),
            });
        }
    }

    pub(super) fn set_aside(&self, name: &str, reason: &str) {
        self.update(|condition| {
            for tool in condition.tools.iter_mut().filter(|tool| tool.name == name) {
                Arc::make_mut(tool).set_aside = Some(reason.to_owned());
            }
        });
    }

    /// Returns once its process is gone.
    pub(super) async fn stop(&self) {
        self.ended.cancel();
        self.condition
            .send_if_modified(|condition| std::mem::replace(&mut condition.state, McpState::Off) == McpState::Starting);
        let connection = self.connection.try_lock().ok().and_then(|mut slot| slot.take());
        if let Some(connection) = connection.and_then(Arc::into_inner) {
            connection.close().await;
        }
        let process = self.process.lock().take();
        if let Some(process) = process {
            process.service.stop().await;
        }
    }

    pub fn log(&self) -> String {
        let mut text = self.log.text();
        self.environment.masks.hide(&mut text);
        text
    }

    pub async fn begin_sign_in(&self, redirect: &str) -> Result<PendingSignIn, Error> {
        // Its refusal says where to sign in.
        let _ = self.condition.subscribe().wait_for(|condition| condition.state != McpState::Starting).await;
        oauth::begin(&self.definition, &self.environment, redirect).await
    }

    /// It blocks.
    pub fn status(&self) -> McpServer {
        let Condition { state, error, revision, tools, .. } = self.condition.borrow().clone();
        let names = self.definition.trusted.then(|| self.definition.secret_names()).flatten();
        let [has_token, signed_in] =
            names.map_or([false; 2], |names| names.map(|name| self.environment.vault.has(&name).unwrap_or(false)));
        let listed = |tool: &Arc<RemoteTool>| McpTool {
            name: tool.name.clone(),
            own_name: tool.own_name.clone(),
            description: tool.description.clone(),
            read_only: tool.read_only,
            set_aside: tool.set_aside.clone(),
        };
        let McpDefinition { name, settings, in_workspace, .. } = self.definition.clone();
        McpServer {
            name,
            in_workspace,
            settings,
            state,
            error,
            revision,
            has_token,
            signed_in,
            tools: tools.iter().map(listed).collect(),
        }
    }
}

fn too_slow(seconds: u64) -> String {
    format!("did not answer within {}", crate::wording::count_of(seconds as usize, "second", "seconds"))
}
