use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

const DEADLINE: Duration = Duration::from_secs(1);
/// Over a longer stretch of differing lines than these, Myers's diff is used. It is the fastest, and
/// a histogram diff takes quadratic time on many changes.
const LONGEST_FOR_PATIENCE: usize = 20_000;
const LONGEST_FOR_HISTOGRAM: usize = 2000;

/// Lines of the old text, and the lines of the new that replace them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Law: replacing each span's old lines by its new ones turns the old text into the new, coarse or
/// not. At least one unchanged line lies between two spans.
pub struct Diff {
    pub spans: Vec<Span>,
    /// The deadline passed, so the spans may hold lines that did not change.
    pub coarse: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LineCounts {
    pub added: u32,
    pub removed: u32,
    pub binary: bool,
}

impl Diff {
    pub fn counts(&self) -> LineCounts {
        LineCounts {
            added: self.spans.iter().map(|span| span.new.len() as u32).sum(),
            removed: self.spans.iter().map(|span| span.old.len() as u32).sum(),
            binary: false,
        }
    }
}

/// Which lines a diff trusts most when it pairs the two texts.
#[derive(Clone, Copy)]
pub enum Pairing {
    /// Those that occur once on each side: a patience diff.
    ByUniqueLines,
    /// Those that occur least: a histogram diff.
    ByRareLines,
}

pub fn diff_lines<Line: Hash + Eq>(old: &[Line], new: &[Line]) -> Diff {
    diff_lines_by(Pairing::ByUniqueLines, old, new)
}

pub fn diff_lines_by<Line: Hash + Eq>(pairing: Pairing, old: &[Line], new: &[Line]) -> Diff {
    let deadline = Instant::now() + DEADLINE;
    let lead = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let trail = old[lead..].iter().rev().zip(new[lead..].iter().rev()).take_while(|(old, new)| old == new).count();
    let stretch = old.len().max(new.len()) - lead - trail;
    let algorithm = match pairing {
        Pairing::ByUniqueLines if stretch <= LONGEST_FOR_PATIENCE => Algorithm::Patience,
        Pairing::ByRareLines if stretch <= LONGEST_FOR_HISTOGRAM => Algorithm::Histogram,
        _ => Algorithm::Myers,
    };
    // Numbers compare faster than lines, and each line is hashed once.
    let mut numbers = HashMap::<&Line, u32>::with_capacity_and_hasher(old.len(), Default::default());
    let [old, new] = [old, new].map(|lines| {
        let number = |line| {
            let next = numbers.len() as u32;
            *numbers.entry(line).or_insert(next)
        };
        lines.iter().map(number).collect::<Vec<u32>>()
    });
    let mut spans: Vec<Span> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for operation in similar::capture_diff_slices_deadline(algorithm, &old, &new, Some(deadline)) {
        let (old_end, new_end) = (old_at + operation.old_range().len(), new_at + operation.new_range().len());
        if operation.tag() != DiffTag::Equal {
            match spans.last_mut() {
                Some(last) if last.old.end == old_at => (last.old.end, last.new.end) = (old_end, new_end),
                _ => spans.push(Span { old: old_at..old_end, new: new_at..new_end }),
            }
        }
        (old_at, new_at) = (old_end, new_end);
    }
    Diff { spans, coarse: Instant::now() >= deadline }
}

/// Where old lines are in the new text. An end that lies inside a span moves out to its edge.
pub fn map_range(spans: &[Span], range: &Range<usize>) -> Range<usize> {
    let start = match spans[..spans.partition_point(|span| span.old.start <= range.start)].last() {
        Some(span) if span.old.end > range.start => span.new.start,
        Some(span) => span.new.end + (range.start - span.old.end),
        None => range.start,
    };
    let end = match spans[..spans.partition_point(|span| span.old.start < range.end)].last() {
        Some(span) => span.new.end + range.end.saturating_sub(span.old.end),
        None => range.end,
    };
    start.min(end)..start.max(end)
}
