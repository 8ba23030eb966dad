//! Telling the window what changed on disk. Undo never relies on this: watchers miss writes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::Result;
use crate::error::WorkspaceError;
use crate::paths::Paths;

const BATCH: Duration = Duration::from_millis(60);
const MOST_PATHS: usize = 200;
const MOST_FOLDERS: usize = 20_000;
/// Linux watches one folder at a time, so ignored folders can be left out. The others watch a tree.
const BY_FOLDER: bool = cfg!(target_os = "linux");

pub enum WatchEvent {
    /// No paths means that anything may have changed.
    Changed(Vec<String>),
    Failed(WorkspaceError),
}

enum Message {
    Touched(PathBuf),
    /// The user looks into a folder that may be ignored.
    Include(PathBuf),
    Stop,
}

/// Watches until it is dropped.
pub struct Watch {
    sender: SyncSender<Message>,
    stopped: Arc<AtomicBool>,
}

impl Watch {
    pub fn start(
        paths: Paths,
        git_folder: Option<PathBuf>,
        report: impl Fn(WatchEvent) + Send + 'static,
    ) -> Result<Self> {
        let (sender, receiver) = sync_channel(4096);
        let (overflowed, stopped) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
        let (events, lost) = (sender.clone(), overflowed.clone());
        let handler = move |event: notify::Result<notify::Event>| {
            let complete = event.is_ok_and(|event| {
                !event.need_rescan()
                    && event.paths.into_iter().all(|path| events.try_send(Message::Touched(path)).is_ok())
            });
            lost.fetch_or(!complete, Relaxed);
        };
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(handler, config)?;
        watcher.watch(paths.root(), if BY_FOLDER { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive })?;
        if let Some(folder) = git_folder.as_ref().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        let head = git_folder.map(|folder| folder.join("HEAD"));
        let worker =
            Worker { paths, head, watcher, watched: 0, overflowed, stopped: stopped.clone(), report: Box::new(report) };
        std::thread::spawn(move || worker.run(&receiver));
        Ok(Self { sender, stopped })
    }

    pub fn include(&self, folder: PathBuf) {
        // A full queue means that everything is about to be reported as changed anyway.
        let _ = self.sender.try_send(Message::Include(folder));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.stopped.store(true, Relaxed);
        // With a full queue the worker is awake, and sees the flag.
        let _ = self.sender.try_send(Message::Stop);
    }
}

struct Worker {
    paths: Paths,
    head: Option<PathBuf>,
    watcher: RecommendedWatcher,
    watched: usize,
    overflowed: Arc<AtomicBool>,
    stopped: Arc<AtomicBool>,
    report: Box<dyn Fn(WatchEvent) + Send>,
}

impl Worker {
    fn run(mut self, receiver: &Receiver<Message>) {
        let root = self.paths.root().to_owned();
        self.watch_tree(&root, None);
        while let Ok(first) = receiver.recv()
            && !self.stopped.load(Relaxed)
        {
            let deadline = Instant::now() + BATCH;
            let rest =
                std::iter::from_fn(|| receiver.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok());
            let mut touched = BTreeSet::new();
            for message in std::iter::once(first).chain(rest) {
                match message {
                    Message::Touched(location) => touched.extend([location]),
                    Message::Include(folder) => self.watch_folder(&folder),
                    Message::Stop => return,
                }
            }
            self.handle(&root, &touched);
        }
    }

    fn handle(&mut self, root: &Path, touched: &BTreeSet<PathBuf>) {
        let overflowed = self.overflowed.swap(false, Relaxed);
        let mut changed = Vec::new();
        let mut anything = overflowed;
        for location in touched.iter().filter(|location| !self.paths.is_hidden(location)).cloned().collect::<Vec<_>>() {
            let Some(path) = self.paths.relative(&location).map(|path| path.to_string()) else {
                anything |= self.head.as_ref() == Some(&location);
                continue;
            };
            if path.split('/').any(|name| name == ".git" || name.starts_with(".belay-staged-")) {
                anything |= path == ".git" || self.head.as_ref() == Some(&location);
                continue;
            }
            // Files may have been made in a new folder before it is watched.
            if !overflowed && location != root && location.is_dir() && !location.is_symlink() {
                anything |= self.watch_tree(location.parent().unwrap_or(root), Some(&location));
            }
            changed.push(path);
        }
        if overflowed {
            self.watched = 0;
            self.watch_tree(root, None);
        }
        if anything || changed.len() > MOST_PATHS {
            (self.report)(WatchEvent::Changed(Vec::new()));
        } else if !changed.is_empty() {
            (self.report)(WatchEvent::Changed(changed));
        }
    }

    /// Watches the folders below `start` that are not ignored, or just those at or below its child
    /// `only`. Says whether there were any.
    fn watch_tree(&mut self, start: &Path, only: Option<&Path>) -> bool {
        if !BY_FOLDER {
            return false;
        }
        let (only, paths) = (only.map(Path::to_owned), self.paths.clone());
        let mut walker = self.paths.walker(start);
        walker.filter_entry(move |entry| {
            entry.file_type().is_some_and(|kind| kind.is_dir())
                && entry.file_name() != ".git"
                && !paths.is_hidden(entry.path())
                && only.as_ref().is_none_or(|only| entry.path().starts_with(only))
        });
        if self.watched == MOST_FOLDERS {
            // Folders that were removed since no longer count.
            self.watched = self.watcher.watched_paths().map_or(MOST_FOLDERS, |watched| watched.len());
        }
        let before = self.watched;
        for entry in walker.build().flatten().filter(|entry| entry.depth() > 0) {
            if self.watched >= MOST_FOLDERS || self.stopped.load(Relaxed) {
                break;
            }
            self.watched += 1;
            self.watch_folder(entry.path());
        }
        self.watched > before
    }

    fn watch_folder(&mut self, folder: &Path) {
        // Any other failure is a folder that has gone, or that cannot be listed either.
        if BY_FOLDER
            && let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive)
            && matches!(error.kind, notify::ErrorKind::MaxFilesWatch)
            && std::mem::replace(&mut self.watched, usize::MAX) != usize::MAX
        {
            (self.report)(WatchEvent::Failed(error.into()));
        }
    }
}
