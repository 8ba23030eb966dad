//! One file's diff, with hunks that can be kept and undone.

use std::ops::Range;

use belay_protocol::{FileDiff, Hunk, ReadDiff};

use super::hunk_id;
use super::listing::{NetChange, Shown, latest_standing, net_changes};
use super::segment::{Cut, combined_state};
use super::selection::PathFilter;
use super::sides::Comparison;
use crate::Result;
use crate::error::HistoryError;
use crate::history::History;
use crate::store::marks::Mark;
use crate::store::objects::Objects;
use crate::text::{Span, Text, diff_lines, map_range};

/// A hunk of a segment, placed among the lines of the diff's new side.
struct Member {
    id: String,
    mark: Mark,
    span: Span,
    lines: Range<usize>,
}

impl History {
    pub fn diff(&self, request: &ReadDiff) -> Result<FileDiff> {
        let all = self.segments(&request.session, Cut::default())?;
        let mut scope: Vec<_> =
            all.iter().filter(|segment| request.round.is_none_or(|round| round == segment.round)).collect();
        let filter = PathFilter::new(std::slice::from_ref(&request.path), &scope)?;
        scope.retain(|segment| filter.admits(&segment.path));
        let objects = Objects::new(&self.store);
        let nets = net_changes(scope, request.pending_only, &objects)?;
        let net = nets.iter().find(|net| net.path.to_string() == request.path);
        let net = net.ok_or_else(|| HistoryError::NotChanged(request.path.clone()))?;

        let members = members(net, &objects)?;
        let own_spans = members.as_ref().filter(|_| net.shown == Shown::Everything && net.segments.len() == 1);
        let known = own_spans.map(|members| members.iter().map(|member| member.span.clone()).collect());
        let comparison = Comparison::new(net.old, net.new, known, request.ignore_whitespace, &objects)?;
        let counts = comparison.diff.as_ref().filter(|_| !request.ignore_whitespace).map(|diff| diff.counts());
        let file = self.describe_with_disk(net, counts, &latest_standing(&all), &objects)?;
        let mut hunks = comparison.hunks(file.state);
        name_hunks(&mut hunks, members.unwrap_or_default());
        let coarse = comparison.diff.is_some_and(|diff| diff.coarse);
        Ok(FileDiff { file, old: comparison.old, new: comparison.new, hunks, coarse })
    }
}

/// None when the file can only be reviewed whole.
fn members(net: &NetChange<'_>, objects: &Objects<'_>) -> Result<Option<Vec<Member>>> {
    if net.from.is_some() || !net.old.is_file() || !net.new.is_file() {
        return Ok(None);
    }
    let mut members = Vec::new();
    for segment in net.shown_segments() {
        let Some(hunks) = segment.hunks(objects)? else { return Ok(None) };
        let left = segment.state_with(objects, &segment.review, |mark| net.shown.applies(mark))?;
        let mut since = Vec::new();
        if left.object() != net.new.object() {
            let (left, last) = (objects.content(left)?, objects.content(net.new)?);
            let Some((left, last)) = Text::new(&left).zip(Text::new(&last)) else { return Ok(None) };
            since = diff_lines(&left.lines(), &last.lines()).spans;
        }
        let (mut old_anchor, mut anchor) = (0, 0);
        for (span, mark) in hunks {
            let start = anchor + (span.old.start - old_anchor);
            let length = if net.shown.applies(mark) { span.new.len() } else { span.old.len() };
            (old_anchor, anchor) = (span.old.end, start + length);
            if net.shown.includes(mark) {
                let lines = map_range(&since, &(start..anchor));
                members.push(Member { id: hunk_id::member(segment, &span), mark, span, lines });
            }
        }
    }
    Ok(Some(members))
}

/// A hunk on screen stands for every member that it overlaps or touches.
fn name_hunks(hunks: &mut [Hunk], members: Vec<Member>) {
    let mut groups: Vec<(Vec<String>, Vec<Mark>)> = vec![Default::default(); hunks.len()];
    for member in members {
        let first = hunks.partition_point(|hunk| ((hunk.new_start + hunk.new_count) as usize) < member.lines.start);
        let end = hunks.partition_point(|hunk| hunk.new_start as usize <= member.lines.end);
        for (ids, marks) in groups.iter_mut().take(end).skip(first) {
            ids.push(member.id.clone());
            marks.push(member.mark);
        }
    }
    for (hunk, (ids, marks)) in hunks.iter_mut().zip(groups).filter(|(_, (ids, _))| !ids.is_empty()) {
        (hunk.id, hunk.state) = (Some(hunk_id::join(&ids)), combined_state(marks));
    }
}
