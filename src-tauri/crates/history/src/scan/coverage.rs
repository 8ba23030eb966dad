//! What the index tells of a workspace, for judging and confining a command before it runs.

use std::path::PathBuf;

use super::snapshot::REPOSITORIES;
use crate::Result;
use crate::history::History;
use crate::path::TreePath;
use crate::state::State;
use crate::store::index::Lookup;
use crate::store::setting;

impl History {
    /// The top folders of the checkouts that the latest scan met.
    pub fn checkouts(&self) -> Result<Vec<PathBuf>> {
        let folders: Option<Vec<TreePath>> = self.store.read(|connection| setting(connection, REPOSITORIES))?;
        Ok(folders.unwrap_or_default().iter().map(|folder| folder.under(&self.root)).collect())
    }

    /// The first path at or below these that Undo could not bring back, as of the latest scan, with the reason.
    pub fn first_uncovered(&self, paths: &[TreePath]) -> Result<Option<(TreePath, &'static str)>> {
        self.store.read(|connection| {
            let (mut lookup, mut waiting) = (Lookup::new(connection), paths.to_vec());
            while let Some(path) = waiting.pop() {
                match if path.is_root() { State::Folder { mode: 0 } } else { lookup.last_seen(&path)? } {
                    State::NotCovered(reason) => return Ok(Some((path, reason.words()))),
                    // A folder that only a pin covers has no listing, so the disk names its entries.
                    State::Folder { .. } => {
                        let entries = std::fs::read_dir(path.under(&self.root)).into_iter().flatten().flatten();
                        waiting.extend(entries.map(|entry| path.join(entry.file_name().as_encoded_bytes())));
                    }
                    _ => {}
                }
            }
            Ok(None)
        })
    }
}
