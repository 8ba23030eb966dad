use std::path::{Path, PathBuf};
use std::sync::Arc;

use belay_history::{Gauge, History, Rules, TreePath};
use belay_protocol::FileContent;

use crate::Result;
use crate::buffers::BufferStore;
use crate::error::WorkspaceError;
use crate::for_editor::content;
use crate::paths::{Access, Paths};
use crate::text_file::{encode_like, version_of};

pub struct Workspace {
    pub paths: Paths,
    pub history: Arc<History>,
    pub buffers: BufferStore,
}

impl Workspace {
    /// `store` is this workspace's own part of the data folder. The second value says where a
    /// damaged history was set aside.
    pub fn open(paths: Paths, store: &Path, rules: Rules) -> Result<(Self, Option<PathBuf>)> {
        let (history, set_aside) =
            History::open(paths.root(), store, Rules { excluded: paths.hidden_folders(), ..rules })?;
        let buffers = BufferStore { root: paths.root().to_owned(), folder: store.join(crate::buffers::FOLDER) };
        Ok((Self { paths, history: Arc::new(history), buffers }, set_aside))
    }

    pub fn set_rules(&self, rules: Rules) {
        self.history.set_rules(Rules { excluded: self.paths.hidden_folders(), ..rules });
    }

    pub fn read_for_editor(&self, given: &str) -> Result<FileContent> {
        let path = self.paths.resolve(given, Access::Read)?;
        let mut found = content(&path.under(self.paths.root()), &path.to_string(), self.buffers.get(&path)?, None)?;
        if let FileContent::Text { unsaved: Some(unsaved), version, .. } = &mut found
            && unsaved.version != *version
        {
            unsaved.base = self.buffers.base(&path, &unsaved.version);
        }
        Ok(found)
    }

    /// As the user's own change. Nothing goes unless all of the paths exist.
    pub fn trash(&self, given: &[String], gauge: Gauge<'_>) -> Result<()> {
        let locate = |given: &String| {
            let path = self.paths.resolve(given, Access::Remove)?;
            if path.is_root() {
                return Err(WorkspaceError::BadArguments("The workspace itself cannot be deleted from here."));
            }
            path.under(self.paths.root()).symlink_metadata().map_err(WorkspaceError::reading(&path)).map(|_| path)
        };
        let paths = given.iter().map(locate).collect::<Result<Vec<_>>>()?;
        // It must not be taken for the work of a command that is running.
        self.history.note_user_command()?;
        let is_outermost = |path: &TreePath| !paths.iter().any(|other| other != path && path.is_within(other));
        for (done, path) in paths.iter().enumerate().filter(|(_, path)| is_outermost(path)) {
            gauge.pass(done, paths.len())?;
            bin()
                .delete(path.under(self.paths.root()))
                .map_err(|error| WorkspaceError::NoTrash { path: path.to_string(), cause: error.to_string() })?;
            self.buffers.put(path, None)?;
        }
        Ok(())
    }

    /// Saves as the user's own change, and returns the new version. With `based_on`, a file that is
    /// another version by now is left alone.
    pub fn save_from_editor(&self, given: &str, text: &str, based_on: Option<&str>) -> Result<String> {
        let path = self.paths.resolve(given, Access::Write)?;
        let mut step = self.history.open_user_step("save")?;
        let existing = step.read(&path)?;
        if based_on.is_some() && based_on != existing.as_deref().map(version_of).as_deref() {
            return Err(WorkspaceError::ChangedOnDisk(path.to_string()));
        }
        let bytes = encode_like(&path, existing.as_deref(), text)?;
        let version = version_of(&bytes);
        step.write(&path, bytes)?;
        step.commit()?;
        self.buffers.put(&path, None)?;
        Ok(version)
    }
}

/// The default asks the Finder, which needs a permission of its own, and a signed app an entitlement.
#[cfg(target_os = "macos")]
fn bin() -> trash::TrashContext {
    use trash::macos::{DeleteMethod, TrashContextExtMacos};
    let mut bin = trash::TrashContext::default();
    bin.set_delete_method(DeleteMethod::NsFileManager);
    bin
}

#[cfg(not(target_os = "macos"))]
fn bin() -> trash::TrashContext {
    trash::TrashContext::default()
}

pub fn read_outside(location: &Path) -> Result<FileContent> {
    content(location, &location.display().to_string(), None, Some("It lies outside the workspace."))
}
