use std::time::Duration;

use belay_protocol::{Error, ErrorCode};

use crate::complaint::Complaint;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("The model's address {0:?} is not an http:// or https:// URL.")]
    BadAddress(String),
    #[error("The provider's proxy is not an http:// or https:// URL.")]
    BadProxy,
    #[error("The key holds a character that cannot be sent in a header.")]
    BadKey,
    #[error("The model at {address} could not be reached: {cause}.")]
    Unreachable { address: String, cause: String },
    #[error("The certificate of {address} is not trusted: {cause}.")]
    Certificate { address: String, cause: String },
    #[error("The model at {address} {} (HTTP {status}): {said}", if *.had_key { "refused the key" } else { "wants a key" })]
    KeyRefused { address: String, status: u16, said: String, had_key: bool },
    #[error("The model at {address} answered HTTP {status}: {}", .complaint.said)]
    Status { address: String, status: u16, complaint: Complaint },
    #[error("The model reported an error: {}", .0.said)]
    Reported(Complaint),
    #[error("The model's reply broke off: {0}.")]
    BrokeOff(String),
    #[error("The model sent nothing for {} seconds.", .0.as_secs())]
    Silent(Duration),
    /// It is damaged in the middle.
    #[error("A part of the model's reply could not be read: {0}")]
    Garbled(String),
    #[error("The server's answer is not a model's reply: {0}")]
    Malformed(String),
    /// What should have served the model did not start.
    #[error("{}", .0.message)]
    Unavailable(Error),
}

impl ModelError {
    pub(crate) fn complaint(&self) -> Option<&Complaint> {
        match self {
            Self::Status { complaint, .. } | Self::Reported(complaint) => Some(complaint),
            _ => None,
        }
    }

    /// A request that has images may go through without them.
    pub fn may_be_about_images(&self) -> bool {
        let is_refusal = matches!(self, Self::Status { status: 400 | 413 | 415 | 422, .. });
        self.complaint().is_some_and(|complaint| {
            let has_other_cause =
                complaint.overflow().is_some() || complaint.is_about_quota() || complaint.is_about_tools();
            !has_other_cause && (is_refusal || complaint.mentions(&["image"]))
        })
    }

    /// The places among `tools` of those whose schemas the server refuses. Only `suspects` are blamed: by name, by place, or
    /// all of them where the server speaks of a schema and names none.
    pub fn refused_tools(&self, tools: &[&str], is_suspect: impl Fn(&str) -> bool) -> Vec<usize> {
        let is_refusal = matches!(self, Self::Status { status: 400 | 422 | 500, .. }) && self.overflow().is_none();
        let Some(complaint) = self.complaint().filter(|_| is_refusal) else { return Vec::new() };
        let suspects = || (0..tools.len()).filter(|place| is_suspect(tools[*place]));
        // One name may begin another.
        let named = suspects()
            .filter(|place| complaint.mentions(&[&tools[*place].to_lowercase()]))
            .max_by_key(|place| tools[*place].len());
        let placed =
            ["function_declarations[", "tools.", "tools["].iter().find_map(|lead| complaint.number_after(lead));
        match named.or(placed.map(|place| place as usize)) {
            Some(blamed) => suspects().filter(|place| *place == blamed).collect(),
            None => suspects().filter(|_| complaint.mentions(&["schema"])).collect(),
        }
    }

    /// Some when the request was too long, with the window if the server stated it.
    pub fn overflow(&self) -> Option<Option<u64>> {
        match self {
            Self::Status { status: 429, .. } => None,
            Self::Status { status: 413, complaint, .. } => Some(complaint.overflow().flatten()),
            _ => self.complaint()?.overflow(),
        }
    }

    /// Some for a fault that may pass, with the wait that the server asked for, if any.
    pub fn passing(&self) -> Option<Option<Duration>> {
        const PASSING_WORDS: [&str; 8] = [
            "overload",
            "rate_limit",
            "rate limit",
            "server_error",
            "api_error",
            "timeout",
            "unavailable",
            "try again",
        ];
        let is_passing = |status: u64| matches!(status, 408 | 409 | 429 | 500 | 502..=504 | 520..=529);
        match self {
            _ if self.overflow().is_some() => None,
            _ if self.complaint().is_some_and(|said| said.is_about_quota() || said.is_about_tools()) => None,
            Self::Status { status, complaint, .. } => is_passing((*status).into()).then_some(complaint.retry_after),
            Self::Reported(complaint) => {
                complaint.status.map_or_else(|| complaint.mentions(&PASSING_WORDS), is_passing).then_some(None)
            }
            Self::BrokeOff(_) | Self::Silent(_) | Self::Garbled(_) => Some(None),
            _ => None,
        }
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        use ModelError::*;
        let complaint = error.complaint().cloned().unwrap_or_default();
        if complaint.is_about_tools() {
            let message = format!(
                "This model cannot call tools as it is served, and an agent reads and edits only through tools. The server says: {}",
                complaint.said
            );
            return Error::new(
                ErrorCode::NoTools,
                message,
                "Choose a model that supports tool calling, or turn that on in its server.",
            );
        }
        let (code, hint) = match &error {
            Unavailable(error) => return error.clone(),
            BadAddress(_) => {
                (ErrorCode::BadSettings, "Give one like http://127.0.0.1:8080/v1, in Settings or BELAY_BASE_URL.")
            }
            BadProxy => (ErrorCode::BadSettings, "Give one like http://127.0.0.1:3128 in Settings, or remove it."),
            BadKey | KeyRefused { .. } => {
                (ErrorCode::KeyRefused, "Enter the provider's key in Settings, or set BELAY_API_KEY.")
            }
            Unreachable { .. } => {
                (ErrorCode::ModelUnreachable, "Start the server, or correct its address in Settings or BELAY_BASE_URL.")
            }
            Certificate { .. } => (
                ErrorCode::ModelUnreachable,
                "If a private authority signed it, add that to the system's certificates, or name its file in SSL_CERT_FILE.",
            ),
            _ if error.overflow().is_some() => (
                ErrorCode::TooLarge,
                "There is nothing left to summarise. Send a shorter prompt, give the model a larger window, or use the compact agent.",
            ),
            _ if complaint.is_about_quota() || matches!(error, Status { status: 402, .. }) => {
                (ErrorCode::ModelFailed, "Check the account's quota with the provider.")
            }
            Status { status: 300..400 | 404 | 405, .. } | Malformed(_) => (
                ErrorCode::ModelFailed,
                "Check the model's name, the protocol, and the address, which usually ends in /v1.",
            ),
            Status { status: 400 | 422, .. } => {
                (ErrorCode::ModelFailed, "Check that the model exists and can call tools.")
            }
            Silent(_) => {
                (ErrorCode::ModelFailed, "Try again. For a slow server, raise the provider's silence_timeout.")
            }
            _ => (ErrorCode::ModelFailed, "Try again, and look at the server's log or status page if it goes on."),
        };
        Error::new(code, error.to_string(), hint)
    }
}
