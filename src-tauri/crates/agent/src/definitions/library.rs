//! Finding agents: the built-in ones, the user's, and a trusted workspace's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use belay_protocol::{Agent, AgentDefinition, AgentSource, Error, ErrorCode};
use belay_workspace::read_small_text;

use super::parse::parse_definition;

pub const DEFAULT_AGENT: &str = "coder";

const BUILT_IN: [(&str, &str); 4] = [
    (DEFAULT_AGENT, include_str!("built_in/coder.md")),
    ("compact", include_str!("built_in/compact.md")),
    ("explore", include_str!("built_in/explore.md")),
    ("desktop", include_str!("built_in/desktop.md")),
];

pub struct AgentLibrary {
    pub user_folder: PathBuf,
    pub workspace_folder: PathBuf,
    pub trusted: bool,
    /// `coder`'s, which is a setting.
    pub max_tool_rounds: u32,
}

impl AgentLibrary {
    /// The built-in ones first. A name is in lower case, whatever its file's is.
    pub fn list(&self) -> Vec<Agent> {
        self.load(|_| true)
    }

    /// Those that are not built in.
    pub fn list_own(&self) -> Vec<Agent> {
        self.load(|name| !is_built_in_agent(name))
    }

    fn load(&self, wanted: impl Fn(&str) -> bool) -> Vec<Agent> {
        let mut agents = BTreeMap::new();
        for (name, text) in BUILT_IN.into_iter().filter(|(name, _)| wanted(name)) {
            agents.insert(name.to_owned(), self.agent(name, AgentSource::BuiltIn, None, Ok(text.to_owned())));
        }
        for (source, folder) in
            [(AgentSource::User, &self.user_folder), (AgentSource::Workspace, &self.workspace_folder)]
        {
            for (name, file) in files_in(folder).into_iter().filter(|(name, _)| wanted(name)) {
                // What is not trusted must not even take the place of another.
                if source == AgentSource::User || self.trusted || !agents.contains_key(&name) {
                    let text = read_small_text(&file).map(Option::unwrap_or_default).map_err(Error::from);
                    agents.insert(name.clone(), self.agent(&name, source, Some(&file), text));
                }
            }
        }
        let mut agents: Vec<_> = agents.into_values().collect();
        agents.sort_by_key(|agent| BUILT_IN.iter().position(|(name, _)| *name == agent.name).unwrap_or(BUILT_IN.len()));
        agents
    }

    fn agent(&self, name: &str, source: AgentSource, file: Option<&Path>, text: Result<String, Error>) -> Agent {
        let file = file.map(|file| file.display().to_string());
        let definition = match &text {
            _ if source == AgentSource::Workspace && !self.trusted => Err(Error::new(
                ErrorCode::BadRequest,
                format!("The agent {name} comes with this workspace, which is not trusted."),
                "Trust the workspace in Settings, or pass --trust.",
            )),
            Ok(text) => parse_definition(file.as_deref().unwrap_or(name), text, self.max_tool_rounds),
            Err(error) => Err(error.clone()),
        };
        let (error, text) = (definition.as_ref().err().cloned(), text.unwrap_or_default());
        Agent { name: name.to_owned(), source, file, text, definition: definition.ok(), error }
    }

    /// Its name as it is listed, and its definition.
    pub fn find(&self, name: &str) -> Result<(String, AgentDefinition), Error> {
        match self.load(|found| found == name.trim().to_lowercase()).pop() {
            Some(Agent { name, definition: Some(definition), .. }) => Ok((name, definition)),
            Some(Agent { error: Some(error), .. }) => Err(error),
            _ => {
                let names = self.list().into_iter().map(|agent| agent.name).collect::<Vec<_>>().join(", ");
                Err(Error::new(
                    ErrorCode::NotFound,
                    format!("There is no agent named {name:?}."),
                    format!("The agents are {names}."),
                ))
            }
        }
    }

    /// The file that holds an agent, or that would.
    pub fn file_of(&self, name: &str, in_workspace: bool) -> PathBuf {
        let folder = if in_workspace { &self.workspace_folder } else { &self.user_folder };
        files_in(folder).remove(&name.to_lowercase()).unwrap_or_else(|| folder.join(format!("{name}.md")))
    }
}

pub fn is_built_in_agent(name: &str) -> bool {
    BUILT_IN.iter().any(|(built_in, _)| built_in.eq_ignore_ascii_case(name))
}

fn files_in(folder: &Path) -> BTreeMap<String, PathBuf> {
    let named = |file: PathBuf| {
        let name = file.file_name()?.to_str()?.to_lowercase();
        Some((name.strip_suffix(".md").filter(|name| !name.is_empty() && !name.starts_with('.'))?.to_owned(), file))
    };
    let mut files: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.sort();
    files.into_iter().filter_map(named).collect()
}
