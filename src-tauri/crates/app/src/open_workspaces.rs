//! The workspaces that this process has touched: their histories, first copies and watchers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use belay_history::{HistoryError, Progress, Rules, TreePath};
use belay_process::SharedMasks;
use belay_protocol::{Coverage, Error, ErrorCode, Notice};
use belay_workspace::{Paths, Watch, WatchEvent, Workspace};
use parking_lot::Mutex;

use crate::Result;
use crate::feed::Feed;
use crate::folders::Folders;
use crate::settings::Config;

/// Spotlight asks on every key, so one walk serves a burst of typing.
const FILE_LIST_LIFE: Duration = Duration::from_secs(5);

pub struct OpenWorkspace {
    /// The canonical path.
    pub name: String,
    pub workspace: Arc<Workspace>,
    /// What its rounds and jobs must not show.
    pub masks: SharedMasks,
    feed: Arc<Feed>,
    /// Some while a copy is running, and after one failed.
    capture: Mutex<Option<Coverage>>,
    watch: Mutex<Option<Watch>>,
    file_list: Mutex<Option<(Instant, Arc<Vec<String>>)>>,
}

pub struct OpenWorkspaces {
    folders: Folders,
    feed: Arc<Feed>,
    open: Mutex<HashMap<PathBuf, Arc<OpenWorkspace>>>,
}

impl OpenWorkspaces {
    pub fn new(folders: Folders, feed: Arc<Feed>) -> Self {
        Self { folders, feed, open: Mutex::default() }
    }

    /// Checks a folder that a caller named, without opening its history.
    pub fn paths(&self, given: &str) -> Result<Paths> {
        let paths = Paths::new(&expand_home(given), &self.folders.own())?;
        if paths.root().to_str().is_none() {
            let message = format!("The path {} is not valid UTF-8.", paths.root().display());
            return Err(Error::new(
                ErrorCode::BadRequest,
                message,
                "Rename the folder. The names inside it may stay as they are.",
            ));
        }
        Ok(paths)
    }

    pub fn get(&self, given: &str) -> Result<Arc<OpenWorkspace>> {
        self.open_at(self.paths(given)?)
    }

    /// For a path from the record, whose folder may be gone.
    pub fn of_session(&self, canonical: &str) -> Result<Arc<OpenWorkspace>> {
        self.open_at(Paths::of_canonical(canonical.into(), &self.folders.own()))
    }

    fn open_at(&self, paths: Paths) -> Result<Arc<OpenWorkspace>> {
        let mut open = self.open.lock();
        let root = paths.root().to_owned();
        if let Some(found) = open.get(&root) {
            return Ok(found.clone());
        }
        // Undo must work while the settings file is broken. Starting a round reports that.
        let rules = Config::read(&self.folders.config_file()).unwrap_or_default().rules();
        let (workspace, set_aside) = Workspace::open(paths, &self.folders.of_workspace(&root), rules)?;
        if let Some(place) = set_aside {
            self.feed.report_set_aside("This workspace's Undo history", &place);
        }
        let opened = Arc::new(OpenWorkspace {
            name: root.to_string_lossy().into_owned(),
            workspace: Arc::new(workspace),
            feed: self.feed.clone(),
            masks: SharedMasks::default(),
            capture: Mutex::default(),
            watch: Mutex::default(),
            file_list: Mutex::default(),
        });
        open.insert(root, opened.clone());
        Ok(opened)
    }

    pub fn close(&self, canonical: &str) {
        if let Some(closed) = self.open.lock().remove(Path::new(canonical)) {
            closed.watch.lock().take();
        }
    }

    pub fn set_rules(&self, rules: &Rules) {
        self.open.lock().values().for_each(|open| open.workspace.set_rules(rules.clone()));
    }
}

pub fn expand_home(given: &str) -> PathBuf {
    match (Path::new(given).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => given.into(),
    }
}

impl OpenWorkspace {
    pub fn coverage(&self) -> Result<Coverage> {
        let history = &self.workspace.history;
        if !history.covers_commands()? {
            return Ok(Coverage::FileToolsOnly);
        }
        let capture = self.capture.lock().clone();
        Ok(match (capture, history.covered_files()?) {
            (Some(coverage), _) => coverage,
            (None, Some(files)) => Coverage::Covered { files },
            (None, None) => Coverage::Capturing { done: 0, total: 0 },
        })
    }

    pub fn announce_coverage(&self) {
        let coverage = self.coverage().unwrap_or_else(|error| Coverage::Failed { error });
        self.feed.send(Notice::Coverage { workspace: self.name.clone(), coverage });
    }

    /// Brings the copy up to date in the background, so that the next command need not wait for it.
    pub fn start_capture(self: &Arc<Self>) -> Result<()> {
        let mut capture = self.capture.lock();
        if matches!(*capture, Some(Coverage::Capturing { .. })) || !self.workspace.history.covers_commands()? {
            return Ok(());
        }
        *capture = Some(Coverage::Capturing { done: 0, total: 0 });
        let open = self.clone();
        std::thread::spawn(move || {
            let update = |coverage| {
                *open.capture.lock() = coverage;
                open.announce_coverage();
            };
            let progress = |Progress { done, total }| update(Some(Coverage::Capturing { done, total }));
            update(match open.workspace.history.capture_now(&progress) {
                Ok(_) => None,
                Err(error @ HistoryError::TooLarge(_)) => Some(Coverage::TooLarge { message: error.to_string() }),
                Err(error) => Some(Coverage::Failed { error: error.into() }),
            });
        });
        Ok(())
    }

    /// File tools scan nothing, so after a round a window's count of covered files is behind.
    pub fn refresh_coverage(self: &Arc<Self>) {
        let in_a_window = self.watch.lock().is_some();
        if in_a_window && self.capture.lock().is_none() {
            let open = self.clone();
            std::thread::spawn(move || {
                // A failure here is met again, and reported, by the next command's own scan.
                if open.workspace.history.covers_commands().unwrap_or(false)
                    && open.workspace.history.capture_now(&|_| {}).is_ok()
                {
                    open.announce_coverage();
                }
            });
        }
    }

    pub fn start_watching(self: &Arc<Self>) {
        let mut watch = self.watch.lock();
        if watch.is_some() {
            return;
        }
        let (paths, open) = (&self.workspace.paths, Arc::downgrade(self));
        let report = move |event| match (open.upgrade(), event) {
            (Some(open), WatchEvent::Changed(paths)) => open.announce_files(paths),
            (Some(open), WatchEvent::Failed(error)) => open.feed.report(error.into()),
            (None, _) => {}
        };
        let git_folder = belay_git::checkout_of(paths.root()).map(belay_git::git_folder);
        *watch = Watch::start(paths.clone(), git_folder, report).map_err(|error| self.feed.report(error.into())).ok();
    }

    /// The watcher leaves ignored folders out until the user looks into one.
    pub fn watch_folder(&self, location: PathBuf) {
        if let Some(watch) = &*self.watch.lock() {
            watch.include(location);
        }
    }

    pub fn announce_files(&self, paths: Vec<String>) {
        self.file_list.lock().take();
        self.feed.send(Notice::FilesChanged { workspace: self.name.clone(), paths });
    }

    pub fn file_list(&self) -> Arc<Vec<String>> {
        let mut kept = self.file_list.lock();
        kept.take_if(|(made, _)| made.elapsed() > FILE_LIST_LIFE);
        let walk = || Arc::new(self.workspace.paths.all_files(&TreePath::default()));
        let (used, files) = kept.get_or_insert_with(|| (Instant::now(), walk()));
        *used = Instant::now();
        files.clone()
    }
}
