use belay_protocol::{ChangedFile, Keep};
use foldhash::HashSet;
use rayon::prelude::*;

use super::hunk_id;
use super::listing::net_changes;
use super::segment::{Cut, segments_of};
use super::selection::PathFilter;
use crate::Result;
use crate::history::History;
use crate::store::marks::{self, Mark};
use crate::store::objects::Objects;

impl History {
    /// Changes marks and nothing else. Returns the files whose marks changed.
    pub fn keep(&self, request: &Keep) -> Result<Vec<ChangedFile>> {
        let _writing = self.begin_writing()?;
        let mut segments = self.store.read(|connection| segments_of(connection, &request.session, Cut::default()))?;
        let chosen = hunk_id::parse(&request.hunks, &segments)?;
        segments.retain(|segment| request.round.is_none_or(|round| round == segment.round));
        let filter = PathFilter::new(&request.paths, &Vec::from_iter(&segments))?;
        let (from, to) = if request.unkeep { (Mark::Kept, Mark::Pending) } else { (Mark::Pending, Mark::Kept) };

        let objects = Objects::new(&self.store);
        let (mut markings, mut paths) = (Vec::new(), HashSet::default());
        for segment in segments.iter_mut().filter(|segment| filter.admits(&segment.path) && segment.review.has(from)) {
            let spans = chosen.get(&segment.id()).map(Vec::as_slice);
            if spans.is_some() || chosen.is_empty() {
                segment.review = segment.remark(&objects, spans, |mark| if mark == from { to } else { mark })?;
                markings.push(segment.marking(segment.review.clone()));
                paths.insert(segment.path.clone());
            }
        }
        self.store
            .write(|connection| markings.iter().try_for_each(|marking| marks::put_marking(connection, marking)))?;
        let nets = net_changes(segments.iter().filter(|segment| paths.contains(&segment.path)), false, &objects)?;
        nets.par_iter().map(|net| self.describe(net, None, &objects)).collect()
    }
}
