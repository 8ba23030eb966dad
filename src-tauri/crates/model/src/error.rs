use std::time::Duration;

use belay_protocol::{Error, ErrorCode};

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("The model's address {0:?} is not an http:// or https:// URL.")]
    BadAddress(String),
    #[error("The key holds a character that cannot be sent in a header.")]
    BadKey,
    #[error("The model at {address} could not be reached: {cause}.")]
    Unreachable { address: String, cause: String },
    #[error("The model at {address} {} (HTTP {status}): {said}", if *.had_key { "refused the key" } else { "wants a key" })]
    KeyRefused { address: String, status: u16, said: String, had_key: bool },
    #[error("The model at {address} answered HTTP {status}: {said}")]
    Status { address: String, status: u16, said: String, retry_after: Option<Duration> },
    #[error("The model reported an error: {0}")]
    Reported(String),
    #[error("The model's reply broke off: {0}.")]
    BrokeOff(String),
    #[error("The model sent nothing for {} minutes.", .0.as_secs() / 60)]
    Silent(Duration),
    #[error("The server's answer is not a Chat Completions reply: {0}")]
    Malformed(String),
}

impl ModelError {
    /// A request that has images may go through without them.
    pub fn may_be_about_images(&self) -> bool {
        match self {
            Self::Status { status: 400 | 413 | 415 | 422, .. } => true,
            Self::Status { said, .. } | Self::Reported(said) => said.to_lowercase().contains("image"),
            _ => false,
        }
    }

    /// Some for a fault that may pass, with the wait that the server asked for, if any.
    pub fn passing(&self) -> Option<Option<Duration>> {
        match self {
            Self::Status { said, .. } if is_about_quota(said) => None,
            Self::Status { status: 408 | 429 | 500 | 502..=504 | 529, retry_after, .. } => Some(*retry_after),
            Self::BrokeOff(_) => Some(None),
            _ => None,
        }
    }
}

fn is_about_quota(said: &str) -> bool {
    let said = said.to_lowercase();
    ["quota", "billing", "credit"].iter().any(|word| said.contains(word))
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        use ModelError::*;
        let (code, hint) = match &error {
            BadAddress(_) => {
                (ErrorCode::BadSettings, "Give one like http://127.0.0.1:8080/v1, in Settings or BELAY_BASE_URL.")
            }
            BadKey | KeyRefused { .. } => {
                (ErrorCode::KeyRefused, "Enter the provider's key in Settings, or set BELAY_API_KEY.")
            }
            Unreachable { .. } => {
                (ErrorCode::ModelUnreachable, "Start the server, or correct its address in Settings or BELAY_BASE_URL.")
            }
            Status { said, .. } if is_about_quota(said) => {
                (ErrorCode::ModelFailed, "Check the account's quota with the provider.")
            }
            Status { status: 404 | 405, .. } | Malformed(_) => {
                (ErrorCode::ModelFailed, "Check the model's name, and the address, which usually ends in /v1.")
            }
            Status { status: 400 | 413 | 422, .. } => (
                ErrorCode::ModelFailed,
                "Check that the model exists and can call tools. If the session has outgrown it, start a new one.",
            ),
            _ => (ErrorCode::ModelFailed, "Try again, and look at the server's log or status page if it goes on."),
        };
        Error::new(code, error.to_string(), hint)
    }
}
