//! The web, the programs that drive a browser or the desktop, and external agents.

use std::collections::BTreeMap;

use crate::*;

parameters! {
    /// What is left out stays as it is.
    pub struct SaveReach {
        /// Brave's key, which goes to the keychain. Empty removes it.
        pub search_key: Option<String>,
        pub browser_provider: Option<BrowserProvider>,
        /// Empty removes it.
        pub browser_executable: Option<String>,
        pub browser_headless: Option<bool>,
    }

    pub struct InstallSidecar {
        pub name: String,
        /// For `sidecars.cancel`, and for its progress notices.
        pub ticket: Option<String>,
        /// An absolute folder in place of Belay's own, for a build that bundles it.
        pub into: Option<String>,
    }

    pub struct CheckPage {
        pub url: String,
    }

    pub struct SaveExternalAgent {
        /// Letters, digits, `-` and `_`. A preset's name changes how that is started.
        pub name: String,
        /// Leave it out to remove the agent, or to put a preset back as it was.
        pub settings: Option<ExternalSettings>,
    }
}

words! {
    #[derive(Default)]
    pub enum BrowserProvider {
        #[default]
        AgentBrowser,
        Playwright,
    }

    pub enum SidecarSource {
        /// Belay downloaded it, or it came with Belay.
        Belay,
        /// It is on the user's PATH.
        Path,
    }
}

records! {
    pub struct ReachSettings {
        /// Of Brave's key. The variable is `BRAVE_API_KEY`.
        pub search_key: KeySource,
        pub browser_provider: BrowserProvider,
        /// The browser's program, where the usual places will not do.
        pub browser_executable: Option<String>,
        /// No window is shown. With no display, none is shown anyway.
        pub browser_headless: bool,
    }

    pub struct PageFacts {
        /// Its headers keep it out of the Browser panel.
        pub refuses_framing: bool,
    }

    pub struct SidecarStatus {
        /// `agent-browser`, `playwright-cli` or `peekaboo`.
        pub name: String,
        /// The tool that needs it.
        pub tool: String,
        /// The pinned version. Null for one that Belay does not download.
        pub version: Option<String>,
        /// It exists for this system and processor.
        pub supported: bool,
        /// Null when it is not installed.
        pub program: Option<String>,
        pub source: Option<SidecarSource>,
        /// A sentence on how to get it.
        pub how_to_get: String,
    }

    /// `[external.NAME]` in `config.toml`: a program that speaks the Agent Client Protocol on standard input and output.
    #[serde(deny_unknown_fields)]
    pub struct ExternalSettings {
        pub command: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<_>", optional)]
        pub args: Vec<String>,
        /// Values may hold `${NAME}`.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        #[ts(as = "Option<_>", optional)]
        pub env: BTreeMap<String, String>,
    }

    pub struct ExternalAgent {
        /// What `agent` is in `rounds.start` and `sessions.configure`.
        pub name: String,
        /// Such as "Claude Code".
        pub title: String,
        pub settings: ExternalSettings,
        pub preset: bool,
        /// `config.toml` has a table for it.
        pub configured: bool,
        pub installed: bool,
        /// A preset's command to install it, which Belay never runs.
        pub install: Option<String>,
    }
}
