//! One connection to a server, over either transport and in either kind of revision.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use belay_process::{LARGEST_MESSAGE, Masks, Peer, PeerLines, PeerLog};
use belay_protocol::{Error, ErrorCode};
use futures_util::{sink, stream};
use reqwest::redirect::Policy;
use rmcp::model::*;
use rmcp::service::{ClientLifecycleMode, NotificationContext, RunningService, serve_client_with_lifecycle};
use rmcp::transport::auth::AuthClient;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{ClientHandler, RoleClient};
use serde_json::Value;
use tokio::sync::Notify;

use super::answering::Answering;
use super::definition::{McpDefinition, McpEnvironment};
use super::faults::Fault;
use super::oauth;
use super::tool::RemoteTool;
use crate::blocking::blocking;
use crate::variables::{command_of, fill_in, fill_in_table};

const MOST_TOOLS: usize = 2000;
const MOST_REDIRECTS: usize = 5;
const LONGEST_INSTRUCTIONS: usize = 2000;

/// Hears that the list of tools has changed.
struct Listener(Arc<Notify>);

impl ClientHandler for Listener {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(ClientCapabilities::default(), Implementation::new("belay", env!("CARGO_PKG_VERSION")))
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.notify_one();
    }
}

/// A server that is ready to be spoken to.
pub enum Channel {
    Lines(PeerLines, PeerLog),
    Http(reqwest::Client, StreamableHttpClientTransportConfig),
    SignedIn(AuthClient<reqwest::Client>, StreamableHttpClientTransportConfig),
}

impl Channel {
    /// With the process, for a server that is one.
    pub async fn open(
        definition: &McpDefinition,
        environment: &Arc<McpEnvironment>,
        log: &PeerLog,
    ) -> Result<(Self, Option<Peer>), Error> {
        let (own, shared, log) = (definition.clone(), environment.clone(), log.clone());
        match blocking(move || Self::prepare(&own, &shared, log)).await? {
            (Self::Http(client, config), _) if config.auth_header.is_none() => {
                Ok(match oauth::resume(definition, environment).await? {
                    Some(manager) => (Self::SignedIn(AuthClient::new(client, manager), config), None),
                    None => (Self::Http(client, config), None),
                })
            }
            other => Ok(other),
        }
    }

    fn prepare(
        definition: &McpDefinition,
        environment: &McpEnvironment,
        log: PeerLog,
    ) -> Result<(Self, Option<Peer>), Error> {
        let (settings, title, mut masks) = (&definition.settings, definition.title(), Masks::default());
        let failed = |cause: String| {
            Error::new(
                ErrorCode::ServerFailed,
                format!("{title} could not be started: {cause}."),
                "Check its settings.",
            )
        };
        let Some(url) = definition.url()? else {
            let written = (settings.command.as_deref().unwrap_or_default(), &settings.args[..], &settings.env);
            let mut command = command_of(written, &environment.root, &title, &mut masks)?;
            if let Some(written) = &settings.cwd {
                let folder = environment.root.join(fill_in(&written.replace("${workspaceFolder}", "."), &title)?);
                command.current_dir(
                    Some(&folder)
                        .filter(|folder| folder.is_dir())
                        .ok_or_else(|| failed(format!("its `cwd`, {written}, is no folder")))?,
                );
            }
            environment.masks.extend(&masks);
            let (peer, lines) = Peer::start(command, log.clone()).map_err(|error| failed(error.to_string()))?;
            return Ok((Self::Lines(lines, log), Some(peer)));
        };
        let mut headers = HashMap::new();
        for (name, value) in fill_in_table(&settings.headers, &title, &mut masks)? {
            let header = name.parse().ok().zip(value.trim().parse().ok());
            headers
                .extend([header
                    .ok_or_else(|| failed(format!("its header {name:?} holds a character that cannot be sent")))?]);
        }
        environment.masks.extend(&masks);
        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
            .max_sse_event_size(LARGEST_MESSAGE)
            .max_json_response_size(LARGEST_MESSAGE);
        config.auth_header =
            definition.secret_names().map(|[token, _]| environment.vault.get(&token)).transpose()?.flatten();
        if let Some(token) = &config.auth_header {
            environment.hide(token);
            headers.remove(&reqwest::header::AUTHORIZATION);
        }
        // Its headers are for its own origin alone.
        let origin = url.origin();
        let follows = Policy::custom(move |next| {
            if next.url().origin() == origin && next.previous().len() <= MOST_REDIRECTS {
                next.follow()
            } else {
                next.stop()
            }
        });
        let mut client =
            reqwest::Client::builder().redirect(follows).user_agent(concat!("belay/", env!("CARGO_PKG_VERSION")));
        if crate::loopback::is_loopback(&url) {
            client = client.no_proxy();
        }
        // A connection that the server closed while it was idle would look like a call that was cut off.
        let client =
            client.pool_idle_timeout(Duration::from_secs(2)).build().map_err(|error| failed(error.to_string()))?;
        Ok((Self::Http(client, config.custom_headers(headers)), None))
    }
}

pub struct Connection {
    service: RunningService<RoleClient, Listener>,
    following: Option<tokio::task::AbortHandle>,
}

async fn serve<Failure: std::error::Error + Send + Sync + 'static, Adapter>(
    transport: impl IntoTransport<RoleClient, Failure, Adapter>,
    listener: Listener,
    probes: bool,
) -> Result<RunningService<RoleClient, Listener>, Fault> {
    let lifecycle = match probes {
        true => ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::LATEST],
            legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
        },
        false => ClientLifecycleMode::Initialize,
    };
    Ok(serve_client_with_lifecycle(listener, transport, lifecycle).await?)
}

impl Connection {
    /// With `probes`, the stateless revision is tried first.
    pub async fn establish(channel: Channel, probes: bool, tools_changed: Arc<Notify>) -> Result<Self, Fault> {
        let listener = Listener(tools_changed.clone());
        let service = match channel {
            Channel::Http(client, config) => {
                serve(StreamableHttpClientTransport::with_client(Answering(client), config), listener, probes).await
            }
            Channel::SignedIn(client, config) => {
                serve(StreamableHttpClientTransport::with_client(Answering(client), config), listener, probes).await
            }
            Channel::Lines(PeerLines { incoming, outgoing }, log) => {
                let sent = sink::unfold(outgoing, |outgoing, message: ClientJsonRpcMessage| async move {
                    outgoing.send(serde_json::to_string(&message)?).await.map_err(std::io::Error::other)?;
                    Ok::<_, std::io::Error>(outgoing)
                });
                let received = stream::unfold((incoming, log), |(mut incoming, log)| async move {
                    loop {
                        let line = incoming.recv().await?;
                        match serde_json::from_str::<ServerJsonRpcMessage>(&line) {
                            Ok(message) => return Some((message, (incoming, log))),
                            Err(_) => log.add((line + "\n").as_bytes()),
                        }
                    }
                });
                serve((Box::pin(sent), Box::pin(received)), listener, probes).await
            }
        }?;
        // The stateless revision tells of changes only when it is asked to.
        let wants_subscription = service.peer_info().is_some_and(|info| {
            info.protocol_version == ProtocolVersion::LATEST
                && info.capabilities.tools.as_ref().is_some_and(|tools| tools.list_changed == Some(true))
        });
        let (peer, mut filter) = (service.peer().clone(), SubscriptionFilter::default());
        filter.tools_list_changed = Some(true);
        let follow = async move {
            let Ok(mut subscription) = peer.listen(filter).await else { return };
            while let Ok(Some(_)) = subscription.next().await {
                tools_changed.notify_one();
            }
        };
        Ok(Self { service, following: wants_subscription.then(|| tokio::spawn(follow).abort_handle()) })
    }

    pub fn revision(&self) -> Option<String> {
        self.service.peer_info().map(|info| info.protocol_version.to_string())
    }

    pub fn instructions(&self) -> Option<String> {
        let instructions = self.service.peer_info()?.instructions.clone().filter(|text| !text.trim().is_empty())?;
        Some(belay_process::cut_middle(instructions.trim(), LONGEST_INSTRUCTIONS))
    }

    pub fn is_closed(&self) -> bool {
        self.service.is_closed() || self.service.is_transport_closed()
    }

    /// Each once. They are read loosely, so that one that is malformed does not lose the rest.
    pub async fn tools(&self, server: &str) -> Result<Vec<RemoteTool>, Fault> {
        let (mut tools, mut names, mut cursors, mut cursor) = (Vec::new(), HashSet::new(), HashSet::new(), None);
        loop {
            let request = ListToolsRequest::with_param(PaginatedRequestParams::default().with_cursor(cursor));
            let mut page = match self.service.send_request(ClientRequest::ListToolsRequest(request)).await {
                Err(rmcp::ServiceError::McpError(error)) if error.code == rmcp::model::ErrorCode::METHOD_NOT_FOUND => {
                    return Ok(tools);
                }
                other => serde_json::to_value(other?).unwrap_or_default(),
            };
            let Some(Value::Array(listed)) = page.get_mut("tools").map(Value::take) else {
                return Err(rmcp::ServiceError::UnexpectedResponse.into());
            };
            tools.extend(
                listed
                    .into_iter()
                    .filter_map(|one| RemoteTool::read(server, one))
                    .filter(|tool| names.insert(tool.name.clone())),
            );
            if tools.len() > MOST_TOOLS {
                return Err(Fault::Refused(format!("lists more than {MOST_TOOLS} tools")));
            }
            cursor = page["nextCursor"].as_str().map(str::to_owned);
            if !cursor.clone().is_some_and(|cursor| cursors.len() < MOST_TOOLS && cursors.insert(cursor)) {
                return Ok(tools);
            }
        }
    }

    /// Dropping the future tells the server that the call is cancelled.
    pub async fn call(&self, tool: &str, arguments: JsonObject) -> Result<Value, Fault> {
        let result =
            self.service.call_tool(CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments)).await?;
        Ok(serde_json::to_value(result).unwrap_or_default())
    }

    /// Ends its session on the server too, if that answers soon.
    pub async fn close(mut self) {
        let _ = self.service.close_with_timeout(Duration::from_millis(500)).await;
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.following.iter().for_each(tokio::task::AbortHandle::abort);
    }
}
