//! One diff from several segments of a text file, made of their own hunks.
//!
//! A fresh diff of the first and last versions could pair repeated lines otherwise than the
//! segments did, and then no hunk on screen would be any of theirs.

use std::ops::Range;

use super::segment::{Segment, Shown};
use crate::Result;
use crate::state::State;
use crate::store::marks::Mark;
use crate::store::objects::Objects;
use crate::text::{Span, Text, apply_spans, relocate, split_lines};

#[derive(Clone)]
pub struct Member<'segment> {
    pub segment: &'segment Segment,
    pub span: Span,
    pub mark: Mark,
}

pub struct Group<'segment> {
    pub span: Span,
    pub members: Vec<Member<'segment>>,
}

pub struct Composition<'segment> {
    pub old: State,
    pub new: State,
    /// Law: their spans are a diff from `old` to `new`.
    pub groups: Vec<Group<'segment>>,
}

/// Lines of the text so far, and the earlier lines that go in their place.
struct Edit<'segment, 'text> {
    place: Range<usize>,
    lines: &'text [&'text [u8]],
    member: Member<'segment>,
}

/// `segments` are oldest first. None unless each is an edit of the same kind of text.
pub fn compose<'segment>(
    segments: &[&'segment Segment],
    shown: Shown,
    objects: &Objects<'_>,
) -> Result<Option<Composition<'segment>>> {
    let left_by = |segment: &Segment| segment.state_with(objects, &segment.review, |mark| shown.applies(mark));
    let Some(new) = segments.last().map(|segment| left_by(segment)).transpose()? else { return Ok(None) };
    let newest = objects.content(new)?;
    let Some(newest) = Text::new(&newest) else { return Ok(None) };
    let (mut text, mut groups) = (newest.bytes.to_vec(), Vec::new());
    for segment in segments.iter().rev() {
        let Some(hunks) = segment.hunks(objects)? else { return Ok(None) };
        let (before, left) = (objects.content(segment.before)?, objects.content(left_by(segment)?)?);
        let Some((before, left)) =
            Text::new(&before).zip(Text::new(&left)).filter(|(before, _)| before.is_like(&newest))
        else {
            return Ok(None);
        };
        let (before, lines) = (before.lines(), split_lines(&text));
        let place_of = relocate(&left.lines(), &lines);
        let (mut old_anchor, mut anchor) = (0, 0);
        let mut edits = Vec::new();
        for (span, mark) in hunks {
            let start = anchor + (span.old.start - old_anchor);
            (old_anchor, anchor) =
                (span.old.end, start + if shown.applies(mark) { span.new.len() } else { span.old.len() });
            // A hunk that someone has written over since is no longer in the file to be shown.
            if let Some(place) = place_of(&(start..anchor)).filter(|_| shown.includes(mark)) {
                edits.push(Edit { place, lines: &before[span.old.clone()], member: Member { segment, span, mark } });
            }
        }
        let (earlier, count) = take_back(&lines, &edits);
        // A line without an ending, put back above others, would run into the next.
        if split_lines(&earlier).len() != count {
            return Ok(None);
        }
        groups = regroup(groups, &edits);
        text = earlier;
    }
    let (old_lines, new_lines) = (split_lines(&text), newest.lines());
    groups.retain_mut(|group| trim(&mut group.span, &old_lines, &new_lines));
    let first =
        segments[0].state_with(objects, &segments[0].review, |mark| shown.applies(mark) && !shown.includes(mark))?;
    Ok(newest.to_file(text.clone()).map(|bytes| Composition {
        old: first.with_object(objects.add(bytes)),
        new,
        groups,
    }))
}

/// The text with the edits made, and how many lines went into it.
fn take_back(lines: &[&[u8]], edits: &[Edit<'_, '_>]) -> (Vec<u8>, usize) {
    let (mut result, mut position) = (Vec::with_capacity(lines.len()), 0);
    for edit in edits {
        result.extend_from_slice(&lines[position..edit.place.start]);
        result.extend_from_slice(edit.lines);
        position = edit.place.end;
    }
    result.extend_from_slice(&lines[position..]);
    (result.concat(), result.len())
}

/// Groups and edits that overlap or touch become one group.
fn regroup<'segment>(groups: Vec<Group<'segment>>, edits: &[Edit<'segment, '_>]) -> Vec<Group<'segment>> {
    let (mut groups, mut edits) = (groups.into_iter().peekable(), edits.iter().peekable());
    // How far a line of the text so far is from its place in the earlier text, and in the newest.
    let (mut to_old, mut to_new) = (0_isize, 0_isize);
    let mut joined = Vec::new();
    while let Some(start) = [groups.peek().map(|group| group.span.old.start), edits.peek().map(|edit| edit.place.start)]
        .into_iter()
        .flatten()
        .min()
    {
        let (old_start, new_start) = (start.saturating_add_signed(to_old), start.saturating_add_signed(to_new));
        let (mut end, mut members) = (start, Vec::new());
        loop {
            if let Some(group) = groups.next_if(|group| group.span.old.start <= end) {
                end = end.max(group.span.old.end);
                to_new += group.span.new.len() as isize - group.span.old.len() as isize;
                members.extend(group.members);
            } else if let Some(edit) = edits.next_if(|edit| edit.place.start <= end) {
                end = end.max(edit.place.end);
                to_old += edit.lines.len() as isize - edit.place.len() as isize;
                members.push(edit.member.clone());
            } else {
                break;
            }
        }
        let span = Span {
            old: old_start..end.saturating_add_signed(to_old),
            new: new_start..end.saturating_add_signed(to_new),
        };
        joined.push(Group { span, members });
    }
    joined
}

/// Drops the lines at either end that a later segment put back. False if nothing is left.
fn trim(span: &mut Span, old: &[&[u8]], new: &[&[u8]]) -> bool {
    let is_open = |span: &Span| !span.old.is_empty() && !span.new.is_empty();
    while is_open(span) && old[span.old.start] == new[span.new.start] {
        (span.old.start, span.new.start) = (span.old.start + 1, span.new.start + 1);
    }
    while is_open(span) && old[span.old.end - 1] == new[span.new.end - 1] {
        (span.old.end, span.new.end) = (span.old.end - 1, span.new.end - 1);
    }
    !span.old.is_empty() || !span.new.is_empty()
}

impl Composition<'_> {
    /// The new side without the groups that are `dropped`.
    pub fn without(&self, dropped: impl Fn(&Group<'_>) -> bool, objects: &Objects<'_>) -> Result<Option<State>> {
        let staying: Vec<_> = self.groups.iter().filter(|group| !dropped(group)).map(|group| &group.span).collect();
        if staying.is_empty() {
            return Ok(Some(self.old));
        }
        let (old, new) = (objects.content(self.old)?, objects.content(self.new)?);
        let bytes = Text::new(&old)
            .zip(Text::new(&new))
            .and_then(|(old, new)| old.to_file(apply_spans(&old.lines(), &new.lines(), staying)));
        Ok(bytes.map(|bytes| self.new.with_object(objects.add(bytes))))
    }
}
