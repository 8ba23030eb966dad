//! What the index tells of a workspace, for judging and confining a command before it runs.

use std::path::PathBuf;

use super::snapshot::REPOSITORIES;
use crate::Result;
use crate::history::History;
use crate::path::TreePath;
use crate::state::State;
use crate::store::index::Lookup;
use crate::store::setting;

const MOST_LOOKED_AT: usize = 5000;

impl History {
    /// The top folders of the checkouts that the latest scan met, and of those that are an ignored
    /// folder or lie right in one.
    pub fn checkouts(&self) -> Result<Vec<PathBuf>> {
        let stored: Option<[Vec<TreePath>; 2]> = self.store.read(|connection| setting(connection, REPOSITORIES))?;
        let [met, ignored] = stored
            .unwrap_or_default()
            .map(|folders| Vec::from_iter(folders.iter().map(|folder| folder.under(&self.root))));
        let inside = ignored.iter().flat_map(std::fs::read_dir).flatten().flatten().take(MOST_LOOKED_AT);
        let inside = inside.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path());
        Ok(met
            .into_iter()
            .chain(ignored.iter().cloned().chain(inside).filter(|folder| folder.join(".git").exists()))
            .collect())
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
