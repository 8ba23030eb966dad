//! Finding and fetching the programs behind browser and desktop control.

use std::path::{Path, PathBuf};
use std::time::Duration;

use belay_agent::{BrowserSettings, Reach};
use belay_process::{find_program, is_login_environment_known, program_in};
use belay_protocol::*;
use belay_sidecars::{Downloader, Sidecar};

use crate::Result;
use crate::app::App;
use crate::folders::program_folder;
use crate::open_workspaces::expand_home;
use crate::settings::{Config, users_variable, variable};

/// Each with its tool, and the way to get it that needs no download by Belay.
pub const SIDECARS: [(&str, &str, &str); 3] = [
    ("agent-browser", "control_browser_with_agent_browser", "npm install -g agent-browser"),
    ("playwright-cli", "control_browser_with_playwright", "npm install -g @playwright/cli"),
    ("peekaboo", "control_desktop_with_peekaboo", ""),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Lookup {
    /// A round's start does not wait for the user's login shell. Until that has answered, this process's variables count.
    Quick,
    Thorough,
}

impl Lookup {
    pub(super) fn asks_the_shell(self) -> bool {
        self == Self::Thorough || is_login_environment_known()
    }

    fn program(self, name: &str) -> Option<PathBuf> {
        if self.asks_the_shell() {
            return find_program(name);
        }
        std::env::split_paths(&std::env::var_os("PATH")?)
            .filter(|folder| folder.is_absolute())
            .find_map(|folder| program_in(&folder, name))
    }
}

/// Where a package puts them, from the folder of its programs.
const BUNDLED: &str = cfg_select! {
    target_os = "linux" => "../lib/Belay/sidecars",
    target_os = "macos" => "../Resources/sidecars",
    _ => "sidecars",
};

impl App {
    fn sidecar_store(&self) -> PathBuf {
        self.folders.data.join("sidecars")
    }

    pub(crate) fn sidecar(&self, (name, tool, by_hand): (&str, &str, &str), lookup: Lookup) -> SidecarStatus {
        let (pinned, supported) = (Sidecar::named(name).ok(), name != "peekaboo" || cfg!(target_os = "macos"));
        let bundled = program_folder().map(|own| own.join(BUNDLED));
        let stores = [Some(self.sidecar_store()), variable("BELAY_SIDECARS_DIR").map(PathBuf::from), bundled];
        let own = stores
            .iter()
            .flatten()
            .find_map(|store| pinned.as_ref()?.installed(store))
            .map(|program| (program, SidecarSource::Belay));
        let found = own.or_else(|| Some((lookup.program(name)?, SidecarSource::Path))).filter(|_| supported);
        let version = pinned.filter(Sidecar::is_available).map(|pinned| pinned.version().to_owned());
        let how_to_get = match &version {
            _ if !supported => "It exists only for macOS.".to_owned(),
            Some(_) => format!("Download it in Settings, or with `belay sidecars install {name}`."),
            None => format!("Install it with `{by_hand}`."),
        };
        let (program, source) = found.map(|(program, source)| (program.to_string_lossy().into_owned(), source)).unzip();
        SidecarStatus { name: name.to_owned(), tool: tool.to_owned(), version, supported, program, source, how_to_get }
    }

    pub(crate) fn reach(&self, config: &Config, lookup: Lookup) -> Result<Reach> {
        let program = |index: usize| {
            let SidecarStatus { name, program, how_to_get, .. } = self.sidecar(SIDECARS[index], lookup);
            program.map(PathBuf::from).ok_or_else(|| format!("{name} is not installed. {how_to_get}"))
        };
        let (provider, executable) = (config.browser.provider, config.browser.executable.as_deref().map(expand_home));
        let (program_of_browser, timeout) = (
            program(usize::from(provider == BrowserProvider::Playwright)),
            Duration::from_secs(config.browser.timeout.into()),
        );
        Ok(Reach {
            has_search_key: self.search_key_source(lookup)? != KeySource::None,
            browser: BrowserSettings {
                provider,
                program: program_of_browser,
                executable,
                headless: config.browser.headless,
                timeout,
            },
            peekaboo: if cfg!(target_os = "macos") {
                program(2)
            } else {
                Err("Desktop control works only on macOS.".to_owned())
            },
        })
    }

    /// `report` hears the bytes so far and in all, which is 0 while it is not known.
    pub(crate) async fn install_sidecar(
        &self,
        name: &str,
        into: Option<&Path>,
        report: &dyn Fn(u64, u64),
    ) -> Result<()> {
        let known = SIDECARS.into_iter().find(|(known, ..)| *known == name).map(|row| self.sidecar(row, Lookup::Quick));
        let known = known.ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("There is no sidecar {name:?}."), "`belay sidecars` lists them.")
        })?;
        if known.version.is_none() {
            return Err(Error::new(
                ErrorCode::Unsupported,
                format!("Belay has no download of {name} for this system."),
                known.how_to_get,
            ));
        }
        let api = variable("BELAY_GITHUB_API").unwrap_or_else(|| "https://api.github.com".to_owned());
        let registry = ["npm_config_registry", "NPM_CONFIG_REGISTRY"].into_iter().find_map(users_variable);
        let sources = (api.as_str(), registry.as_deref().unwrap_or("https://registry.npmjs.org"));
        let store = into.map_or_else(|| self.sidecar_store(), Path::to_owned);
        Ok(Sidecar::named(name)?.download(&Downloader::new()?, sources, &store, report).await?)
    }
}
