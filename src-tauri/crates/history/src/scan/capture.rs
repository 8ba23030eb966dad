//! Reading, hashing and storing the files that a scan found changed, in bounded batches.

use rayon::prelude::*;

use crate::Result;
use crate::disk::read_content;
use crate::history::{History, MAX_FILE_BYTES};
use crate::path::TreePath;
use crate::state::Node;
use crate::store::objects::{self, Packed};

/// Objects fall anywhere in the store's index, so each batch writes most of it again. With many files there are larger
/// batches and not more of them, as far as their bytes allow.
const BATCHES: usize = 16;
const LEAST_BATCH_FILES: usize = 4096;
const BATCH_BYTES: u64 = 16 << 20;
/// So many small ones are read before another thread could wake.
const FEW_FILES: usize = 4;
/// Below this, compressing again is cheaper than asking the store.
const LARGE_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

pub struct Unread<'scan> {
    pub folder: &'scan TreePath,
    pub name: &'scan [u8],
    pub node: &'scan mut Node,
}

impl History {
    /// Completes the nodes. The last batch of objects is returned, to be stored in the scan's own
    /// commit. `started` is the scan's time in nanoseconds.
    pub(super) fn capture(
        &self,
        mut unread: &mut [Unread<'_>],
        started: i64,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Vec<Packed>> {
        let (total, batch_files) = (unread.len() as u64, LEAST_BATCH_FILES.max(unread.len() / BATCHES));
        if unread.len() <= FEW_FILES
            && unread.iter().map(|file| file.node.stamp.size).sum::<u64>() <= LARGE_BYTES as u64
        {
            let packed = unread.iter_mut().filter_map(|file| self.read_one(file, started).transpose()).collect();
            if total > 0 {
                progress(Progress { done: total, total });
            }
            return packed;
        }
        let mut packed = Vec::new();
        while !unread.is_empty() {
            let mut bytes = 0;
            let fits = |file: &&Unread<'_>| {
                bytes += file.node.stamp.size;
                bytes <= BATCH_BYTES
            };
            let length = unread.iter().take(batch_files).take_while(fits).count().max(1);
            let (batch, rest) = unread.split_at_mut(length);
            let (stored, next) = rayon::join(
                || self.store_objects(&packed),
                || batch.par_iter_mut().filter_map(|file| self.read_one(file, started).transpose()).collect(),
            );
            packed = stored.and::<Vec<Packed>>(next)?;
            // In the index's order, a page of it is met once.
            packed.sort_unstable_by_key(|object| object.id.0);
            unread = rest;
            progress(Progress { done: total - unread.len() as u64, total });
        }
        Ok(packed)
    }

    fn read_one(&self, file: &mut Unread<'_>, started: i64) -> Result<Option<Packed>> {
        let location = file.folder.join(file.name).under(&self.root);
        let Some((bytes, id)) = read_content(&location, file.node, MAX_FILE_BYTES).zip(file.node.state.object()) else {
            return Ok(None);
        };
        file.node.settled = file.node.stamp.is_settled_at(started);
        if bytes.len() > LARGE_BYTES && self.store.has_object(id)? {
            return Ok(None);
        }
        objects::pack(id, &bytes).map(Some)
    }

    fn store_objects(&self, packed: &[Packed]) -> Result<()> {
        if packed.is_empty() {
            return Ok(());
        }
        self.store.write(|connection| packed.iter().try_for_each(|object| objects::insert(connection, object)))
    }
}
