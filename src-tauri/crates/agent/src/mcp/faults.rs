//! What went wrong with a server, in the terms that decide what happens next.

use belay_process::{LARGEST_MESSAGE, cut_middle};
use rmcp::ServiceError;
use rmcp::service::ClientInitializeError;
use rmcp::transport::auth::AuthError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

const UNKNOWN_SESSION: [&str; 5] =
    ["no valid session", "session not found", "invalid session", "unknown session", "server not initialized"];
const NONSENSE: &str = "answered with something that is not MCP";

/// Each text follows the server's name in a sentence.
pub enum Fault {
    /// With its `WWW-Authenticate` challenge, if it gave one.
    WantsSignIn(Option<String>),
    /// It took no notice of the request.
    NotReceived(String),
    /// It answered with an error.
    Refused(String),
    /// The request may have been carried out.
    Broken(String),
}

impl Fault {
    fn answered(said: &str, words: String) -> Self {
        match UNKNOWN_SESSION.iter().any(|phrase| said.to_lowercase().contains(phrase)) {
            true => Self::NotReceived(words),
            false => Self::Refused(words),
        }
    }

    fn of_error(error: &rmcp::ErrorData) -> Self {
        let words = format!("answered with the error {}: {}", error.code.0, cut_middle(&error.message, 2000));
        // Only the transport's own codes say that a tool was not reached. A tool may use the same words.
        Self::answered(if matches!(error.code.0, -32001..=-32000 | -32600) { &error.message } else { "" }, words)
    }

    fn of_transport(error: &(dyn std::error::Error + 'static)) -> Self {
        let Some(error) = error.downcast_ref::<StreamableHttpError<reqwest::Error>>() else {
            return Self::Broken("closed its connection".to_owned());
        };
        let last_cause = |error: &(dyn std::error::Error + 'static)| {
            std::iter::successors(Some(error), |error| error.source())
                .last()
                .map(|cause| cut_middle(&cause.to_string(), 300))
                .unwrap_or_default()
        };
        let said = error.to_string();
        let status = said
            .split_once("HTTP ")
            .map(|(_, rest)| rest)
            .filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
        match error {
            _ if error.auth_challenge().is_some() => Self::WantsSignIn(error.auth_challenge().map(str::to_owned)),
            StreamableHttpError::Auth(AuthError::AuthorizationRequired) => Self::WantsSignIn(None),
            StreamableHttpError::Auth(cause) => Self::NotReceived(format!("could not be signed in to: {cause}")),
            StreamableHttpError::Client(cause) if cause.is_connect() => {
                Self::NotReceived(format!("could not be reached: {}", last_cause(cause)))
            }
            StreamableHttpError::Client(cause) if cause.is_decode() => Self::Broken(NONSENSE.to_owned()),
            StreamableHttpError::Client(cause) => Self::Broken(format!("broke off: {}", last_cause(cause))),
            _ if status.is_some_and(|status| status.starts_with("401")) => Self::WantsSignIn(None),
            _ if let Some(status) = status => {
                let words = format!("answered HTTP {}", cut_middle(status.trim_end_matches([':', ' ']), 300));
                if status.starts_with('4') { Self::answered(status, words) } else { Self::Broken(words) }
            }
            _ if said.contains("exceed") || said.contains("too large") => {
                Self::Broken(format!("sent a message of over {} MiB", LARGEST_MESSAGE >> 20))
            }
            StreamableHttpError::UnexpectedContentType(_) | StreamableHttpError::Deserialize(_) => {
                Self::Broken(NONSENSE.to_owned())
            }
            _ => Self::Broken(format!("broke off: {}", last_cause(error))),
        }
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) => Self::of_error(&error),
            ServiceError::TransportSend(error) => Self::of_transport(error.error.as_ref()),
            ServiceError::TransportClosed | ServiceError::Cancelled { .. } => {
                Self::Broken("closed its connection".to_owned())
            }
            ServiceError::UnexpectedResponse | ServiceError::ResponseDecode { .. } => Self::Broken(NONSENSE.to_owned()),
            other => Self::Broken(format!("failed: {other}")),
        }
    }
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => (*fallback).into(),
            ClientInitializeError::TransportError { error, .. } => Self::of_transport(error.error.as_ref()),
            ClientInitializeError::JsonRpcError(error) => Self::of_error(&error),
            ClientInitializeError::ConnectionClosed(_) | ClientInitializeError::Cancelled => {
                Self::Broken("closed its connection".to_owned())
            }
            ClientInitializeError::NoCompatibleProtocolVersion { server_supported, .. } => {
                let revisions: Vec<_> = server_supported.iter().map(ToString::to_string).collect();
                Self::Refused(format!("speaks no revision of MCP that Belay does, only {}", revisions.join(", ")))
            }
            _ => Self::Broken(NONSENSE.to_owned()),
        }
    }
}
