//! Hunks in the unified format.

use std::ops::Range;

use super::diff::{LineCounts, Span, diff_lines};
use super::encoding::decode;
use super::lines::split_lines;

const CONTEXT: usize = 3;

pub fn write_hunks(old: &[&[u8]], new: &[&[u8]], spans: &[Span], patch: &mut Vec<u8>) {
    for group in spans.chunk_by(|one, next| next.old.start - one.old.end <= 2 * CONTEXT) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let (lead, trail) = (first.old.start.min(CONTEXT), (old.len() - last.old.end).min(CONTEXT));
        let place = |range: Range<usize>| format!("{},{}", range.start + usize::from(!range.is_empty()), range.len());
        let old_place = place(first.old.start - lead..last.old.end + trail);
        let new_place = place(first.new.start - lead..last.new.end + trail);
        patch.extend(format!("@@ -{old_place} +{new_place} @@\n").bytes());
        let mut position = first.old.start - lead;
        for span in group {
            write_lines(b' ', &old[position..span.old.start], patch);
            write_lines(b'-', &old[span.old.clone()], patch);
            write_lines(b'+', &new[span.new.clone()], patch);
            position = span.old.end;
        }
        write_lines(b' ', &old[position..position + trail], patch);
    }
}

fn write_lines(sign: u8, lines: &[&[u8]], patch: &mut Vec<u8>) {
    for line in lines {
        patch.push(sign);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// A change to one file, for people and models to read.
pub struct Summary {
    pub counts: LineCounts,
    /// Empty for a binary file.
    pub hunks: String,
}

pub fn summarize(old: &[u8], new: &[u8]) -> Summary {
    summarize_as(old, new, str::to_owned)
}

/// The hunks show each text as `shown` gives it, which has to be line for line.
pub fn summarize_as(old: &[u8], new: &[u8], shown: fn(&str) -> String) -> Summary {
    let Some((old, new)) = decode(old).zip(decode(new)) else {
        return Summary { counts: LineCounts { binary: true, ..LineCounts::default() }, hunks: String::new() };
    };
    let diff = diff_lines(&split_lines(old.text.as_bytes()), &split_lines(new.text.as_bytes()));
    let (old, new, mut hunks) = (shown(&old.text), shown(&new.text), Vec::new());
    write_hunks(&split_lines(old.as_bytes()), &split_lines(new.as_bytes()), &diff.spans, &mut hunks);
    Summary { counts: diff.counts(), hunks: String::from_utf8_lossy(&hunks).into_owned() }
}
