//! Which external agents there are, and which kind of agent a name means.

use std::path::Path;

use belay_agent::{DEFAULT_AGENT, locate_program, parse_definition};
use belay_protocol::*;

use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;
use crate::settings::Config;

/// Each one's name, title, command and npm package.
const PRESETS: [(&str, &str, &[&str], &str); 4] = [
    ("claude-code", "Claude Code", &["claude-agent-acp"], "@agentclientprotocol/claude-agent-acp"),
    ("codex", "Codex", &["codex-acp"], "@agentclientprotocol/codex-acp"),
    ("gemini", "Gemini CLI", &["gemini", "--acp"], "@google/gemini-cli"),
    ("opencode", "opencode", &["opencode", "acp"], "opencode-ai"),
];

/// The presets first. Nothing is looked for, so none is `installed`.
fn defined(config: &Config) -> Vec<ExternalAgent> {
    let mut agents = Vec::from(PRESETS.map(|(name, title, words, package)| ExternalAgent {
        name: name.to_owned(),
        title: title.to_owned(),
        settings: ExternalSettings {
            command: words[0].to_owned(),
            args: words[1..].iter().map(ToString::to_string).collect(),
            env: Default::default(),
        },
        preset: true,
        configured: false,
        installed: false,
        install: Some(format!("npm install -g {package}")),
    }));
    for (name, settings) in config.external.clone() {
        match agents.iter_mut().find(|preset| preset.name == name) {
            Some(preset) => (preset.settings, preset.configured) = (settings, true),
            None => agents.push(ExternalAgent {
                title: name.clone(),
                name,
                settings,
                preset: false,
                configured: true,
                installed: false,
                install: None,
            }),
        }
    }
    agents
}

pub fn external_agents(config: &Config) -> Vec<ExternalAgent> {
    let looked_for = |agent: ExternalAgent| ExternalAgent {
        installed: locate_program(&agent.settings.command, Path::new("/")).is_some(),
        ..agent
    };
    defined(config).into_iter().map(looked_for).collect()
}

/// An agent of either kind.
pub struct FoundAgent {
    pub name: String,
    /// For an external one it says nothing.
    pub definition: AgentDefinition,
    pub external: Option<ExternalAgent>,
}

impl App {
    /// An agent's file of the same name comes before an external agent.
    pub(crate) fn find_agent(
        &self,
        open: &OpenWorkspace,
        (config, trust): (&Config, bool),
        name: &str,
    ) -> Result<FoundAgent> {
        let error = match self.agents(open, config, trust)?.find(name) {
            Ok((name, definition)) => return Ok(FoundAgent { name, definition, external: None }),
            Err(error) => error,
        };
        let external = defined(config).into_iter().find(|agent| agent.name.eq_ignore_ascii_case(name.trim()));
        let external = external.filter(|_| error.code != ErrorCode::BadSettings).ok_or(error)?;
        Ok(FoundAgent {
            name: external.name.clone(),
            definition: parse_definition(DEFAULT_AGENT, "", 1)?,
            external: Some(external),
        })
    }

    /// An external agent keeps its conversation to itself, so a session cannot be handed to or from one.
    pub(crate) fn check_handover(
        &self,
        open: &OpenWorkspace,
        config: &Config,
        session: &Session,
        next: &FoundAgent,
    ) -> Result<()> {
        let was_external =
            || self.find_agent(open, (config, false), &session.agent).is_ok_and(|earlier| earlier.external.is_some());
        if session.rounds > 0 && session.agent != next.name && (next.external.is_some() || was_external()) {
            let message =
                format!("This session has had rounds with {}, and cannot go on with {}.", session.agent, next.name);
            return Err(Error::new(ErrorCode::BadRequest, message, "Start a new session for it."));
        }
        Ok(())
    }
}
