use std::path::PathBuf;
use std::sync::Arc;

use belay_process::{Masks, SharedMasks};
use belay_protocol::{Error, McpSettings};
use reqwest::Url;

use crate::variables::{fill_in, mask};

#[derive(Clone, PartialEq)]
pub struct McpDefinition {
    pub name: String,
    pub settings: McpSettings,
    pub in_workspace: bool,
    pub trusted: bool,
    /// What is wrong with its entry.
    pub error: Option<Error>,
}

/// Where tokens are kept. Its calls block.
pub trait Vault: Send + Sync {
    fn has(&self, name: &str) -> Result<bool, Error>;
    fn get(&self, name: &str) -> Result<Option<String>, Error>;
    /// Empty removes it.
    fn set(&self, name: &str, secret: &str) -> Result<(), Error>;
}

/// What a workspace's servers share.
pub struct McpEnvironment {
    pub root: PathBuf,
    /// For what Belay processes tell each other of a sign-in.
    pub folder: PathBuf,
    pub vault: Arc<dyn Vault>,
    pub masks: SharedMasks,
    pub changed: Box<dyn Fn() + Send + Sync>,
}

impl McpEnvironment {
    pub(super) fn hide(&self, token: &str) {
        let mut masks = Masks::default();
        mask(&mut masks, token, "token");
        self.masks.extend(&masks);
    }
}

impl McpDefinition {
    /// The start of a sentence about it.
    pub(super) fn title(&self) -> String {
        format!("The MCP server {}", self.name)
    }

    /// It blocks if the address has a variable.
    pub(super) fn url(&self) -> Result<Option<Url>, Error> {
        let parse = |written: &String| {
            let url = Url::parse(fill_in(written, &self.title())?.trim())
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https"));
            url.ok_or_else(|| {
                let message = format!("{} has a `url` that is not an http or https address.", self.title());
                Error::new(belay_protocol::ErrorCode::BadSettings, message, "Give one like https://example.com/mcp.")
            })
        };
        self.settings.url.as_ref().map(parse).transpose()
    }

    /// The names of its bearer token and of its sign-in. They hold its origin, so neither ever goes to another host.
    pub fn secret_names(&self) -> Option<[String; 2]> {
        let origin = self.url().ok()??.origin().ascii_serialization();
        Some(["token", "sign-in"].map(|kind| format!("MCP {kind} of {} at {origin}", self.name)))
    }
}
