//! A workspace with its history, and the simple model that it is checked against: a map of the tree.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use belay_history::{CommandStep, History, NoBuffers, Origin, Rules, TreePath};
use belay_protocol::*;

pub const SESSION: &str = "one";

#[derive(Clone, PartialEq)]
pub struct Entry {
    /// With the type's bits.
    pub mode: u32,
    pub bytes: Vec<u8>,
}

impl std::fmt::Debug for Entry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:o} \"{}\"", self.mode, self.bytes[..self.bytes.len().min(600)].escape_ascii())
    }
}

pub type Tree = BTreeMap<PathBuf, Entry>;

pub struct World {
    scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub history: Arc<History>,
    pub rules: Rules,
    pub round: u32,
}

pub fn tree_path(path: impl AsRef<Path>) -> TreePath {
    TreePath::from_relative(path.as_ref()).unwrap()
}

/// Numbered lines, with some replaced.
pub fn lines(count: usize, changed: &[(usize, &str)]) -> String {
    let line = |number| {
        changed.iter().find(|(at, _)| *at == number).map_or(format!("line {number}"), |(_, text)| text.to_string())
    };
    (1..=count).map(|number| line(number) + "\n").collect()
}

pub fn undo() -> Undo {
    Undo { session: SESSION.into(), ..Undo::default() }
}

pub fn redo() -> Redo {
    Redo { session: SESSION.into(), ..Redo::default() }
}

pub fn keep() -> Keep {
    Keep { session: SESSION.into(), ..Keep::default() }
}

pub fn scope(round: Option<u32>) -> ListChanges {
    ListChanges { session: SESSION.into(), round, pending_only: false }
}

pub fn diff_of(path: &str, round: Option<u32>) -> ReadDiff {
    ReadDiff { session: SESSION.into(), path: path.into(), round, ..ReadDiff::default() }
}

impl World {
    pub fn new() -> Self {
        Self::with_rules(Rules::default())
    }

    pub fn with_rules(rules: Rules) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("workspace");
        fs::create_dir(&root).unwrap();
        let history = Arc::new(History::open(&root, &scratch.path().join("store"), rules.clone()).unwrap().0);
        Self { scratch, root, history, rules, round: 1 }
    }

    /// After a set-up script.
    pub fn after(script: &str) -> Self {
        let world = Self::new();
        world.shell(script);
        world
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The same store, as another process would open it.
    pub fn open_again(&self) -> History {
        History::open(&self.root, &self.outside("store"), self.rules.clone()).unwrap().0
    }

    pub fn restart(&mut self) {
        self.history = Arc::new(self.open_again());
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.outside("store/history.db")).unwrap()
    }

    /// Unseen by the history, as another program's work is.
    pub fn shell(&self, script: &str) -> String {
        let mut command = Command::new("bash");
        command
            .args(["-ec", script])
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.scratch.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        let output = command.output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn put(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let location = self.root.join(path);
        fs::create_dir_all(location.parent().unwrap()).unwrap();
        fs::write(location, content).unwrap();
    }

    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        fs::symlink_metadata(self.root.join(path)).is_ok()
    }

    pub fn origin(&self, session: &str, label: &str) -> Origin {
        Origin { session: session.into(), round: self.round, label: label.into(), call: None }
    }

    pub fn open_command(&self, session: &str) -> CommandStep {
        self.history.open_command(self.origin(session, "a command"), Duration::from_secs(60)).unwrap()
    }

    pub fn command(&self, script: &str) {
        let step = self.open_command(SESSION);
        self.shell(script);
        step.close().unwrap();
    }

    pub fn tool(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        self.tool_of(SESSION, path, content);
    }

    pub fn tool_of(&self, session: &str, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let mut step = self.history.open_tool_step(self.origin(session, "edit_file")).unwrap();
        step.write(&tree_path(path), content.as_ref().to_vec()).unwrap();
        step.commit().unwrap();
    }

    pub fn save(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let mut step = self.history.open_user_step("save").unwrap();
        step.write(&tree_path(path), content.as_ref().to_vec()).unwrap();
        step.commit().unwrap();
    }

    pub fn undo(&self, request: Undo) -> UndoReport {
        self.history.undo(&request, &NoBuffers).unwrap().report
    }

    pub fn redo(&self, request: Redo) -> UndoReport {
        self.history.redo(&request, &NoBuffers).unwrap().report
    }

    /// Each changed file as "path status author state".
    pub fn listed(&self, round: Option<u32>) -> Vec<String> {
        let files = self.history.changes(&scope(round)).unwrap().files;
        files
            .iter()
            .map(|file| {
                format!("{} {}", file.path, format!("{:?} {:?} {:?}", file.status, file.by, file.state).to_lowercase())
            })
            .collect()
    }

    pub fn uncovered(&self) -> Vec<String> {
        self.history.changes(&scope(None)).unwrap().uncovered.into_iter().map(|path| path.path).collect()
    }

    pub fn tree(&self) -> Tree {
        let mut tree = Tree::new();
        let mut waiting = vec![self.root.clone()];
        while let Some(folder) = waiting.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".git") {
                let (location, metadata) = (entry.path(), entry.metadata().unwrap());
                let bytes = match metadata.file_type() {
                    kind if kind.is_file() => fs::read(&location).unwrap(),
                    kind if kind.is_symlink() => fs::read_link(&location).unwrap().into_os_string().into_vec(),
                    _ => Vec::new(),
                };
                tree.insert(
                    location.strip_prefix(&self.root).unwrap().to_owned(),
                    Entry { mode: metadata.mode(), bytes },
                );
                waiting.extend(metadata.is_dir().then_some(location));
            }
        }
        tree
    }

    #[track_caller]
    pub fn expect_tree(&self, wanted: &Tree, context: impl std::fmt::Display) {
        let found = self.tree();
        if let Some(path) = found.keys().chain(wanted.keys()).find(|path| found.get(*path) != wanted.get(*path)) {
            panic!("{context}: {path:?} is {:?}, and should be {:?}", found.get(path), wanted.get(path));
        }
    }

    /// Runs a command, and checks that Undo and Redo give the exact trees around it.
    #[track_caller]
    pub fn check_round_trip(&self, script: &str) {
        let before = self.tree();
        self.command(script);
        let after = self.tree();
        assert!(after != before, "{script} changed nothing");
        assert!(self.undo(undo()).applied, "{script}");
        self.expect_tree(&before, format_args!("undo of {script}"));
        assert!(self.redo(redo()).applied, "{script}");
        self.expect_tree(&after, format_args!("redo of {script}"));
    }
}
