use std::collections::{HashMap, HashSet};

use belay_protocol::{CallDetail, SeenFile};

/// What the model has learnt from its calls.
#[derive(Clone, Default)]
pub struct Knowledge {
    /// The version of each file as it last read or wrote it.
    pub(crate) versions: HashMap<String, String>,
    /// The version of each file whose full text is among the messages.
    pub(crate) whole: HashMap<String, String>,
    /// The nested AGENTS.md files that are among the messages.
    pub(crate) guides: HashSet<String>,
    /// The tools that it has loaded, in order.
    pub(crate) loaded: Vec<String>,
    /// The MCP tools whose schemas a provider has refused.
    pub(crate) refused: HashSet<String>,
}

impl Knowledge {
    /// The same paths name other files from here on.
    pub(crate) fn forget_files(&mut self) {
        self.versions.clear();
        self.forget_texts();
    }

    pub(crate) fn learn(&mut self, detail: &CallDetail) {
        if detail.moved_to.is_some() {
            self.forget_files();
        }
        for SeenFile { path, version, whole } in &detail.seen_files {
            let seen = version.clone().map(|version| (path.clone(), version));
            self.versions.remove(path);
            self.whole.extend(seen.clone().filter(|_| *whole));
            self.versions.extend(seen);
        }
        self.guides.extend(detail.guides.iter().cloned());
        detail.loaded.iter().for_each(|name| self.load(name));
    }

    pub(crate) fn load(&mut self, tool: &str) {
        if !self.loaded.iter().any(|name| name == tool) {
            self.loaded.push(tool.to_owned());
        }
    }

    /// Messages have left the conversation, and texts with them.
    pub(crate) fn forget_texts(&mut self) {
        self.whole.clear();
        self.guides.clear();
    }

    /// What to learn from the move of a file or a folder.
    pub(crate) fn after_move(&self, from: &str, to: &str) -> Vec<SeenFile> {
        let seen = |path: String, version| SeenFile { path, version, whole: false };
        let moved = self.versions.iter().filter_map(|(path, version)| {
            let rest = path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some([seen(path.clone(), None), seen(format!("{to}{rest}"), Some(version.clone()))])
        });
        [seen(to.to_owned(), None)].into_iter().chain(moved.flatten()).collect()
    }
}
