//! A running agent. Its messages are read as plain JSON, as agents differ in which parts of the protocol they fill in.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol::v1::{ConnectionTo, Responder};
use agent_client_protocol::{Agent, Client, Lines, UntypedMessage, on_receive_notification, on_receive_request};
use belay_process::{Masks, Peer, PeerLines, PeerLog, SharedMasks, cut_middle};
use belay_protocol::{Error, ErrorCode, ExternalAgent, ExternalSettings};
use futures_util::{sink, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::blocking::blocking;
use crate::variables::command_of;

const PROTOCOL: u64 = 1;
const START_PATIENCE: Duration = Duration::from_secs(60);
const SIGN_IN_FIRST: i32 = -32000;
const QUEUE: usize = 64;

pub enum Incoming {
    Update(Value),
    Permission(Value, Box<Responder>),
}

/// Outside a prompt nobody listens, and what the agent says is dropped.
type Listener = Arc<Mutex<Option<mpsc::Sender<Incoming>>>>;

pub struct Link {
    pub settings: ExternalSettings,
    pub folder: PathBuf,
    /// The agent's own name for the conversation.
    pub session: String,
    title: String,
    introduction: Value,
    peer: Peer,
    connection: ConnectionTo<Agent>,
    listener: Listener,
}

pub fn no_answer() -> Value {
    json!({ "outcome": { "outcome": "cancelled" } })
}

/// It serves until the agent's output ends.
async fn serve(
    PeerLines { incoming, outgoing }: PeerLines,
    listener: Listener,
    connected: oneshot::Sender<ConnectionTo<Agent>>,
) {
    let sent = sink::unfold(outgoing, |outgoing, line: String| async move {
        outgoing.send(line).await.map(|()| outgoing).map_err(std::io::Error::other)
    });
    let received = stream::unfold(incoming, |mut incoming| async move { Some((Ok(incoming.recv().await?), incoming)) });
    let for_requests = listener.clone();
    let serving = (Client.v1())
        .on_receive_notification(
            async move |message: UntypedMessage, _| {
                let (listener, (method, mut parameters)) = (listener.lock().clone(), message.into_parts());
                if let Some((listener, update)) =
                    listener.zip(parameters.get_mut("update")).filter(|_| method == "session/update")
                {
                    // The round may have ended meanwhile.
                    let _ = listener.send(Incoming::Update(update.take())).await;
                }
                Ok(())
            },
            on_receive_notification!(),
        )
        .on_receive_request(
            async move |message: UntypedMessage, responder: Responder, _| {
                let (listener, (method, parameters)) = (for_requests.lock().clone(), message.into_parts());
                if method != "session/request_permission" {
                    return responder.respond_with_error(agent_client_protocol::Error::method_not_found());
                }
                let Some(listener) = listener else { return responder.respond(no_answer()) };
                match listener.reserve().await {
                    Ok(place) => place.send(Incoming::Permission(parameters, Box::new(responder))),
                    Err(_) => responder.respond(no_answer())?,
                }
                Ok(())
            },
            on_receive_request!(),
        )
        .connect_with(Lines::new(sent, received), async |connection: ConnectionTo<Agent>| {
            if connected.send(connection.clone()).is_ok() {
                connection.incoming_closed().await;
            }
            Ok(())
        });
    // Its failure shows in the requests that it leaves unanswered.
    let _ = serving.await;
}

impl Link {
    /// The second value says whether it has taken up the conversation `earlier`.
    pub async fn start(
        agent: &ExternalAgent,
        folder: &Path,
        earlier: Option<&str>,
        masks: SharedMasks,
    ) -> Result<(Self, bool), Error> {
        let (title, settings, folder) =
            (format!("The agent {}", agent.name), agent.settings.clone(), folder.to_owned());
        let (owner, written, place, install) = (title.clone(), settings.clone(), folder.clone(), agent.install.clone());
        let (peer, lines) = blocking(move || {
            let mut secrets = Masks::default();
            let command = command_of((&written.command, &written.args, &written.env), &place, &owner, &mut secrets)
                .map_err(|error| match install {
                    Some(install) if error.code == ErrorCode::NotFound => {
                        Error { hint: format!("Install it with `{install}`."), ..error }
                    }
                    _ => error,
                })?;
            masks.extend(&secrets);
            Peer::start(command, PeerLog::default()).map_err(|error| {
                Error::new(
                    ErrorCode::ServerFailed,
                    format!("{owner} could not be started: {error}."),
                    "Check its command in Settings.",
                )
            })
        })
        .await?;
        let (listener, (connected, connection)) = (Listener::default(), oneshot::channel());
        tokio::spawn(serve(lines, listener.clone(), connected));
        let connection = connection.await.map_err(Error::internal)?;
        let mut link = Self {
            settings,
            folder,
            session: String::new(),
            title,
            introduction: Value::Null,
            peer,
            connection,
            listener,
        };
        let failure = match tokio::time::timeout(START_PATIENCE, link.introduce(earlier)).await {
            Ok(Ok(resumed)) => return Ok((link, resumed)),
            Ok(Err(error)) => error,
            Err(_) => link.give_up(&format!("did not answer within {} seconds", START_PATIENCE.as_secs())).await,
        };
        link.stop().await;
        Err(failure)
    }

    async fn introduce(&mut self, earlier: Option<&str>) -> Result<bool, Error> {
        let client = json!({ "name": "belay", "title": "Belay", "version": env!("CARGO_PKG_VERSION") });
        // It reads, writes and runs by itself, and the scans see what that changes.
        let offers = json!({ "fs": { "readTextFile": false, "writeTextFile": false }, "terminal": false });
        self.introduction = self
            .request(
                "initialize",
                json!({ "protocolVersion": PROTOCOL, "clientCapabilities": offers, "clientInfo": client }),
            )
            .await?;
        if self.introduction["protocolVersion"] != PROTOCOL {
            return Err(self.give_up(&format!("does not speak version {PROTOCOL} of the Agent Client Protocol")).await);
        }
        let (can, mut place) =
            (&self.introduction["agentCapabilities"], json!({ "cwd": self.folder, "mcpServers": [] }));
        let method = match () {
            () if can["sessionCapabilities"]["resume"].is_object() => Some("session/resume"),
            () => (can["loadSession"] == true).then_some("session/load"),
        };
        if let Some((method, earlier)) = method.zip(earlier) {
            let mut resumed = place.clone();
            resumed["sessionId"] = earlier.into();
            if self.request(method, resumed).await.is_ok() {
                self.session = earlier.to_owned();
                return Ok(true);
            }
        }
        match self.request("session/new", place.take()).await?["sessionId"].as_str() {
            Some(session) => self.session = session.to_owned(),
            None => return Err(self.give_up("began a session and did not name it").await),
        }
        Ok(false)
    }

    pub fn takes_images(&self) -> bool {
        self.introduction["agentCapabilities"]["promptCapabilities"]["image"] == true
    }

    pub fn is_running(&self) -> bool {
        self.peer.service.is_running() && !self.connection.is_incoming_closed()
    }

    /// What it says goes there until the receiver is dropped.
    pub fn listen(&self) -> mpsc::Receiver<Incoming> {
        let (sender, receiver) = mpsc::channel(QUEUE);
        *self.listener.lock() = Some(sender);
        receiver
    }

    pub async fn request(&self, method: &str, parameters: Value) -> Result<Value, Error> {
        let message = UntypedMessage::new(method, parameters).map_err(Error::internal)?;
        let error = match self.connection.send_request(message).block_task().await {
            Ok(result) => return Ok(result),
            Err(error) => error,
        };
        if !self.is_running()
            || agent_client_protocol::is_incoming_transport_closed(&error)
            || agent_client_protocol::is_connection_terminated(&error)
        {
            return Err(self.give_up("closed its connection").await);
        }
        let detail = error
            .data
            .as_ref()
            .and_then(|data| data.as_str().or(data["details"].as_str()).or(data["message"].as_str()));
        let said = cut_middle(format!("{} {}", error.message, detail.unwrap_or_default()).trim_end(), 2000);
        if i32::from(error.code) != SIGN_IN_FIRST {
            return Err(Error::new(
                ErrorCode::ServerFailed,
                format!("{} reported an error: {said}", self.title),
                "Try again, or run it in a terminal to see more.",
            ));
        }
        let ways = self.introduction["authMethods"].as_array().into_iter().flatten().take(5);
        let ways: Vec<_> = ways
            .filter_map(|way| way["description"].as_str().or(way["name"].as_str()))
            .map(|way| cut_middle(way, 300))
            .collect();
        let hint = if ways.is_empty() {
            "Run it in a terminal, and sign in there.".to_owned()
        } else {
            format!("It offers: {}", ways.join("; "))
        };
        // It may look for its sign-in only when it starts.
        self.stop().await;
        Err(Error::new(ErrorCode::LoginRefused, format!("{} wants you to sign in first: {said}", self.title), hint))
    }

    pub fn cancel(&self) {
        // One that no longer hears it is ended after a while all the same.
        let _ = UntypedMessage::new("session/cancel", json!({ "sessionId": self.session }))
            .and_then(|message| self.connection.send_notification(message));
    }

    /// Ends it. `words` follow its name, unless it has ended by itself.
    pub async fn give_up(&self, words: &str) -> Error {
        Error::new(
            ErrorCode::ServerFailed,
            format!("{} {}", self.title, self.peer.end(words).await),
            "Send the prompt again, which starts it anew.",
        )
    }

    pub async fn stop(&self) {
        self.peer.service.stop().await;
    }
}
