//! One file's diff, with hunks that can be kept and undone.

use belay_protocol::{FileDiff, ReadDiff, Undo};
use foldhash::HashSet;

use super::composition::{Composition, Group, compose};
use super::hunk_id::{self, View};
use super::listing::{NetChange, latest_standing, net_changes};
use super::reversal::Reversal;
use super::segment::{Cut, Segment, combined_state};
use super::selection::PathFilter;
use super::sides::Comparison;
use crate::Result;
use crate::error::HistoryError;
use crate::history::History;
use crate::path::TreePath;
use crate::store::marks::Mark;
use crate::store::objects::Objects;
use crate::text::Diff;

impl History {
    pub fn diff(&self, request: &ReadDiff) -> Result<FileDiff> {
        let all = self.segments(&request.session, Cut::default())?;
        let (view, objects) =
            (View { round: request.round, pending_only: request.pending_only }, Objects::new(&self.store));
        let (net, composition) = look_up(&all, view, &request.path, &objects)?;
        let mut comparison = match &composition {
            Some(Composition { old, new, groups }) => {
                let spans = groups.iter().map(|group| group.span.clone()).collect();
                Comparison::new(
                    *old,
                    *new,
                    Some(Diff { spans, coarse: net.segments.iter().any(|segment| segment.was_coarse()) }),
                    &objects,
                )?
            }
            None => Comparison::new(net.old, net.new, None, &objects)?,
        };
        let counts = comparison.diff.as_ref().filter(|_| net.segments.len() == 1).map(Diff::counts);
        let file = self.describe_with_disk(&net, counts, &latest_standing(&all), &objects)?;
        if request.ignore_whitespace {
            comparison.ignore_whitespace();
        }
        let mut hunks = comparison.hunks(file.state);
        let mut groups = composition.iter().flat_map(|composition| &composition.groups).peekable();
        for hunk in &mut hunks {
            // Without white space, several hunks may be left of one group. They share its id.
            let (old_end, new_end) =
                ((hunk.old_start + hunk.old_count) as usize, (hunk.new_start + hunk.new_count) as usize);
            while groups.next_if(|group| group.span.old.end < old_end || group.span.new.end < new_end).is_some() {}
            if let Some(group) = groups.peek() {
                hunk.id = Some(hunk_id::of_group(view, group));
                hunk.state = combined_state(group.members.iter().map(|member| member.mark));
            }
        }
        let coarse = comparison.diff.is_some_and(|diff| diff.coarse);
        Ok(FileDiff { file, old: comparison.old, new: comparison.new, hunks, coarse })
    }
}

/// There is no composition when the file can only be reviewed whole.
fn look_up<'segment>(
    all: &'segment [Segment],
    view: View,
    path: &str,
    objects: &Objects<'_>,
) -> Result<(NetChange<'segment>, Option<Composition<'segment>>)> {
    let mut scope: Vec<_> =
        all.iter().filter(|segment| view.round.is_none_or(|round| round == segment.round)).collect();
    let filter = PathFilter::new(&[path.to_owned()], &scope)?;
    scope.retain(|segment| filter.admits(&segment.path));
    let net = net_changes(scope, view.pending_only, objects)?.into_iter().find(|net| net.path.to_string() == path);
    let net = net.ok_or_else(|| HistoryError::NotChanged(path.to_owned()))?;
    let in_parts = net.from.is_none() && net.old.is_file() && net.new.is_file();
    let composition =
        in_parts.then(|| compose(&Vec::from_iter(net.shown_segments()), net.shown, objects)).transpose()?;
    Ok((net, composition.flatten()))
}

/// What takes back exactly the lines that these hunks showed, in a diff of several segments. None
/// for a diff of one, whose own hunks are the same and know which of the others are undone.
pub fn reversal_of_hunks(
    all: &[Segment],
    path: &TreePath,
    request: &Undo,
    objects: &Objects<'_>,
) -> Result<Option<Reversal>> {
    let own = |id: &&String| {
        all.iter().any(|segment| segment.path == *path && Some(segment.id()) == hunk_id::first_segment(id))
    };
    let ids: HashSet<&String> = request.hunks.iter().filter(own).collect();
    let Some(view) = ids.iter().next().map(|id| hunk_id::view_of(id)).transpose()? else { return Ok(None) };
    let (net, composition) = look_up(all, view, &path.to_string(), objects).map_err(|error| match error {
        HistoryError::NotChanged(_) => HistoryError::StaleHunk,
        other => other,
    })?;
    if net.shown_segments().count() == 1 {
        return Ok(None);
    }
    let composition = composition.ok_or(HistoryError::StaleHunk)?;
    let is_chosen = |group: &Group<'_>| ids.contains(&hunk_id::of_group(view, group));
    let chosen: Vec<_> = composition.groups.iter().filter(|group| is_chosen(group)).collect();
    if chosen.len() != ids.len() {
        return Err(HistoryError::StaleHunk);
    }
    // Of a hunk that is partly kept, only the rest goes, which is not what it showed as a whole.
    if !request.include_kept && chosen.iter().flat_map(|group| &group.members).any(|member| member.mark == Mark::Kept) {
        return Ok(None);
    }
    let target = composition.without(is_chosen, objects)?.ok_or(HistoryError::StaleHunk)?;
    Ok(Some(Reversal { base: composition.new, target }))
}
