//! Files that git tracks inside ignored folders. They are covered through pins.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::Result;
use crate::path::TreePath;
use crate::platform;
use crate::state::ObjectId;
use crate::store::encode;

pub struct IgnoredFolders<'root> {
    root: &'root Path,
    /// For each checkout, its ignored folders relative to it.
    by_checkout: BTreeMap<PathBuf, BTreeSet<TreePath>>,
}

impl<'root> IgnoredFolders<'root> {
    pub fn new(root: &'root Path, ignored: &[TreePath]) -> Self {
        let mut by_checkout: BTreeMap<PathBuf, BTreeSet<TreePath>> = BTreeMap::new();
        for location in ignored.iter().map(|folder| folder.under(root)) {
            if let Some(checkout) = location.parent().and_then(belay_git::checkout_of)
                && let Some(inside) = location.strip_prefix(checkout).ok().and_then(TreePath::from_relative)
            {
                by_checkout.entry(checkout.to_owned()).or_default().insert(inside);
            }
        }
        Self { root, by_checkout }
    }

    /// The same as long as [`Self::tracked_paths`] would be, and far cheaper.
    pub fn fingerprint(&self) -> Result<ObjectId> {
        let parts: Vec<_> = (self.by_checkout.iter())
            .map(|(checkout, folders)| {
                let index = std::fs::metadata(belay_git::git_folder(checkout).join("index"));
                (index.ok().map(|metadata| platform::stamp(&metadata)), folders)
            })
            .collect();
        Ok(ObjectId::of(&encode(&parts)?))
    }

    /// The tracked files, with the folders that lead to them.
    pub fn tracked_paths(&self) -> BTreeSet<TreePath> {
        let mut found = BTreeSet::new();
        for (checkout, folders) in &self.by_checkout {
            let names: foldhash::HashSet<&[u8]> = folders.iter().map(TreePath::as_bytes).collect();
            let is_inside = |path: &[u8]| memchr::memchr_iter(b'/', path).any(|slash| names.contains(&path[..slash]));
            // With an index that cannot be read, the folders stay wholly uncovered, and are named so.
            for path in belay_git::tracked_paths(checkout, is_inside).unwrap_or_default() {
                let location = TreePath::from_bytes(path).under(checkout);
                if let Some(path) = location.strip_prefix(self.root).ok().and_then(TreePath::from_relative) {
                    found.extend(path.ancestors());
                    found.insert(path);
                }
            }
        }
        found
    }
}
