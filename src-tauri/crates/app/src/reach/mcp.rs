use std::sync::Arc;

use belay_agent::{Mcp, McpDefinition, McpEnvironment, Vault};
use belay_protocol::{Error, KeySource, Notice};

use super::mcp_file;
use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;
use crate::secrets::Secrets;
use crate::settings::Config;

impl Vault for Secrets {
    fn has(&self, name: &str) -> Result<bool> {
        Ok(self.source(name)? != KeySource::None)
    }

    fn get(&self, name: &str) -> Result<Option<String>> {
        Secrets::get(self, name)
    }

    fn set(&self, name: &str, secret: &str) -> Result<()> {
        Secrets::set(self, name, secret)
    }
}

impl Config {
    pub fn mcp_definition(&self, name: &str) -> Option<McpDefinition> {
        let settings = self.mcp.get(name)?.0.clone();
        Some(McpDefinition { name: name.to_owned(), settings, in_workspace: false, trusted: true, error: None })
    }
}

impl App {
    pub(crate) fn mcp_of(&self, open: &OpenWorkspace) -> Arc<Mcp> {
        let mcp = open.mcp.get_or_init(|| {
            let (feed, workspace) = (self.feed.clone(), open.name.clone());
            Arc::new(Mcp::new(McpEnvironment {
                root: open.workspace.paths.root().to_owned(),
                folder: self.folders.data.join("sign-ins"),
                vault: Arc::new(Secrets::new(&self.folders)),
                masks: open.masks.clone(),
                changed: Box::new(move || feed.send(Notice::McpChanged { workspace: workspace.clone() })),
            }))
        });
        mcp.clone()
    }

    /// Brings a workspace's servers into line with the settings, and starts the `renewed` ones again. It does not wait for
    /// any. The error is that of its `.mcp.json`.
    pub(crate) fn start_mcp(
        &self,
        open: &OpenWorkspace,
        (config, trust): (&Config, bool),
        renewed: impl Fn(&str) -> bool,
    ) -> Result<(Arc<Mcp>, Option<Error>)> {
        let root = open.workspace.paths.root();
        let mcp = self.mcp_of(open);
        if crate::tour::is_sample(root) {
            return Ok((mcp, None));
        }
        let theirs = mcp_file::read(root, trust || self.is_trusted(open)?);
        let own = config.mcp.keys().filter_map(|name| config.mcp_definition(name));
        let definitions =
            own.chain(theirs.iter().flatten().filter(|theirs| !config.mcp.contains_key(&theirs.name)).cloned());
        mcp.reconcile(definitions.collect(), renewed);
        Ok((mcp, theirs.err()))
    }

    /// After a change of settings, tokens or trust, in the workspaces whose servers have been started.
    pub(crate) fn reconsider_mcp(&self, renewed: impl Fn(&str) -> bool) -> Result<()> {
        // Trust must be withdrawn while the settings file is broken too.
        let config = self.config().unwrap_or_default();
        let started = self.workspaces.all().into_iter().filter(|open| open.mcp.get().is_some());
        started.into_iter().try_for_each(|open| self.start_mcp(&open, (&config, false), &renewed).map(drop))
    }
}
