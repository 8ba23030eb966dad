//! The handle on one workspace's history. Its operations are in the modules that they belong to.

use std::io;
use std::path::{Path, PathBuf};

use belay_storage::{FileLock, create_private_folder};
use foldhash::HashMap;
use parking_lot::{Mutex, RwLock};

use crate::Result;
use crate::disk::Disk;
use crate::folder_reader::FolderReader;
use crate::path::TreePath;
use crate::scan::KeptListings;
use crate::state::ObjectId;
use crate::store::Store;
use crate::text::LineCounts;
use crate::written::Written;

/// An object is held in memory whole, so nothing larger is ever covered.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// What scans cover.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub max_file_bytes: u64,
    pub cover_ignored_folders: bool,
    /// Past either of these the user is asked before anything is copied.
    pub ask_over_files: u64,
    pub ask_over_bytes: u64,
    /// Folders that are never captured: Belay's own, where they lie inside the workspace.
    pub excluded: Vec<TreePath>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            max_file_bytes: 32 << 20,
            cover_ignored_folders: false,
            ask_over_files: 500_000,
            ask_over_bytes: 4 << 30,
            excluded: Vec::new(),
        }
    }
}

/// The editor's unsaved text, as the bytes that saving it would write.
pub trait Buffers {
    fn unsaved(&self, path: &TreePath) -> io::Result<Option<Vec<u8>>>;

    /// Called once the file, which held `was_on_disk`, has been written. None drops the text.
    fn replace(&self, path: &TreePath, was_on_disk: &[u8], unsaved: Option<&[u8]>) -> io::Result<()>;
}

pub struct NoBuffers;

impl Buffers for NoBuffers {
    fn unsaved(&self, _: &TreePath) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn replace(&self, _: &TreePath, _: &[u8], _: Option<&[u8]>) -> io::Result<()> {
        Ok(())
    }
}

/// A point in a journalled write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    StorePlan,
    StageFile,
    FlushStaged,
    Remove,
    CreateFolder,
    Replace,
    /// Between emptying a file with several names and filling it.
    RewriteInPlace,
    SetFolderMode,
    FlushFolders,
    Record,
}

type StageHook = Box<dyn Fn(Stage) -> io::Result<()> + Send + Sync>;

/// Any number of these, in any processes, may share one store.
///
/// Two locks order them, always taken in this order. The scan lock is held through a scan, and
/// only a scan opens or closes a command's step. The write lock is held by a write and by a
/// scan's short commit, so an edit never waits for a scan. Neither is held while a command runs.
pub struct History {
    pub(crate) root: PathBuf,
    pub(crate) folder: PathBuf,
    pub(crate) store: Store,
    pub(crate) rules: RwLock<Rules>,
    pub(crate) line_counts: Mutex<HashMap<[Option<ObjectId>; 2], LineCounts>>,
    /// By the id of a change.
    pub(crate) lineage: Mutex<HashMap<i64, std::sync::Arc<Written>>>,
    pub(crate) folders: FolderReader,
    pub(crate) kept_listings: Mutex<Option<KeptListings>>,
    stage_hook: Option<StageHook>,
}

impl History {
    /// Opens the store in `folder` for the workspace at the canonical path `root`. The second
    /// value says where a damaged store was set aside.
    pub fn open(root: &Path, folder: &Path, rules: Rules) -> Result<(Self, Option<PathBuf>)> {
        create_private_folder(&folder.join("commands"))?;
        let (store, set_aside) = Store::open(&folder.join("history.db"))?;
        let history = Self {
            root: root.to_owned(),
            folder: folder.to_owned(),
            store,
            rules: RwLock::new(rules),
            line_counts: Mutex::default(),
            lineage: Mutex::default(),
            folders: FolderReader::default(),
            kept_listings: Mutex::default(),
            stage_hook: None,
        };
        Ok((history, set_aside))
    }

    pub fn set_rules(&self, rules: Rules) {
        *self.rules.write() = rules;
    }

    /// For fault injection: `hook` runs before each stage of a write, and its error is that stage's.
    pub fn before_each_stage(&mut self, hook: impl Fn(Stage) -> io::Result<()> + Send + Sync + 'static) {
        self.stage_hook = Some(Box::new(hook));
    }

    pub(crate) fn reach(&self, stage: Stage) -> io::Result<()> {
        self.stage_hook.as_ref().map_or(Ok(()), |hook| hook(stage))
    }

    pub(crate) fn lock_scans(&self) -> Result<FileLock> {
        Ok(FileLock::wait(&self.folder.join("scan.lock"))?)
    }

    pub(crate) fn lock_writes(&self) -> Result<FileLock> {
        Ok(FileLock::wait(&self.folder.join("write.lock"))?)
    }

    pub(crate) fn disk(&self) -> Disk<'_> {
        Disk::new(&self.root, MAX_FILE_BYTES)
    }
}
