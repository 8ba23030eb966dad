//! What a folder holds now. Each entry is always looked at, but the names are read again only if they may have changed.

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::hash::{BuildHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use foldhash::HashMap;
use foldhash::quality::RandomState;
use parking_lot::Mutex;

use crate::disk::STAGED_PREFIX;
use crate::path::TreePath;
use crate::platform::{SteadyFolder, native_path};
use crate::stamp::Stamp;
use crate::store::index::Entry;

pub enum Seen {
    /// A file, just as the listing has it at the same position.
    Unchanged,
    Found(Box<Metadata>),
    Failed(io::Error),
}

/// Sorted by name.
type Contents<'names> = Vec<(Cow<'names, [u8]>, Seen)>;

#[derive(Default)]
pub struct FolderReader {
    /// A folder's settled stamp when its names were last read, and their hash.
    read: Mutex<HashMap<TreePath, (Stamp, u64)>>,
    hashing: RandomState,
}

impl FolderReader {
    /// `listed` is the index's listing, which another process may have written, and `started` the scan's time.
    pub fn read<'names>(
        &self,
        folder: &TreePath,
        location: &Path,
        listed: &'names [Entry<'_>],
        started: i64,
    ) -> io::Result<Contents<'names>> {
        // The stamp is taken before the names are read, so a change in between shows at the next scan.
        let steady = SteadyFolder::open(location);
        let last = self.read.lock().get(folder).copied();
        let found = match steady {
            Some(steady) if last == Some((steady.stamp, self.hash(listed.iter().map(|entry| &entry.name)))) => {
                let look = |entry: &'names Entry<'_>| match steady.still_holds(&entry.name, &entry.node) {
                    true => Seen::Unchanged,
                    false => fs::symlink_metadata(location.join(native_path(&entry.name))).into(),
                };
                listed.iter().map(|entry| (Cow::Borrowed(&*entry.name), look(entry))).collect()
            }
            steady => {
                let found = list(location)?;
                if let Some(steady) = steady.filter(|steady| steady.stamp.is_settled_at(started) && steady.is_trusted())
                {
                    let names = self.hash(found.iter().map(|(name, _)| name));
                    self.read.lock().insert(folder.clone(), (steady.stamp, names));
                }
                found
            }
        };
        // A folder that can be listed and not entered is as good as unreadable.
        let is_closed =
            |seen: &Seen| matches!(seen, Seen::Failed(error) if error.kind() == io::ErrorKind::PermissionDenied);
        if !found.is_empty() && found.iter().all(|(_, seen)| is_closed(seen)) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(found)
    }

    /// Keeps it from growing with folders that come and go.
    pub fn forget_unless(&self, is_listed: impl Fn(&TreePath) -> bool) {
        self.read.lock().retain(|folder, _| is_listed(folder));
    }

    fn hash(&self, names: impl Iterator<Item = impl Hash>) -> u64 {
        let mut hasher = self.hashing.build_hasher();
        names.for_each(|name| name.hash(&mut hasher));
        hasher.finish()
    }
}

impl From<io::Result<Metadata>> for Seen {
    fn from(found: io::Result<Metadata>) -> Self {
        found.map_or_else(Self::Failed, |metadata| Self::Found(Box::new(metadata)))
    }
}

fn list(location: &Path) -> io::Result<Contents<'static>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(location)? {
        let entry = entry?;
        let name = entry.file_name().into_encoded_bytes();
        if !name.starts_with(STAGED_PREFIX.as_bytes()) {
            found.push((Cow::Owned(name), entry.metadata().into()));
        }
    }
    found.sort_unstable_by(|one: &(Cow<'_, [u8]>, Seen), other| one.0.cmp(&other.0));
    Ok(found)
}
