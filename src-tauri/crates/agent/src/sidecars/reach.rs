use std::path::PathBuf;
use std::time::Duration;

use belay_protocol::BrowserProvider;

/// What must exist for a tool to be registered.
#[derive(Clone, Copy, PartialEq)]
pub enum Backing {
    Terminal,
    SearchKey,
    Browser(BrowserProvider),
    Peekaboo,
}

/// What stands behind the tools that reach beyond the workspace. An error is a sentence on how to get what is missing.
#[derive(Clone)]
pub struct Reach {
    pub has_search_key: bool,
    pub browser: BrowserSettings,
    pub peekaboo: Result<PathBuf, String>,
}

#[derive(Clone, PartialEq)]
pub struct BrowserSettings {
    pub provider: BrowserProvider,
    /// The provider's.
    pub program: Result<PathBuf, String>,
    pub executable: Option<PathBuf>,
    pub headless: bool,
    pub timeout: Duration,
}

impl Reach {
    /// Why a tool with this backing is not registered, if it is not.
    pub(crate) fn lack(&self, backing: Backing, has_terminal: bool) -> Option<String> {
        match backing {
            Backing::Terminal => (!has_terminal).then(|| "No terminal is open in this workspace.".to_owned()),
            Backing::SearchKey => (!self.has_search_key)
                .then(|| "It needs a key for Brave Search, in Settings or in BRAVE_API_KEY.".to_owned()),
            Backing::Browser(provider) if provider != self.browser.provider => {
                Some("Another browser provider is chosen in Settings.".to_owned())
            }
            Backing::Browser(_) => self.browser.program.clone().err(),
            Backing::Peekaboo => self.peekaboo.clone().err(),
        }
    }
}
