//! Which words changed, in lines that are recognisably the same line.

use std::ops::Range;

use belay_protocol::WordMark;
use similar::{Algorithm, DiffTag};

use super::diff::Span;

/// How far ahead a removed line looks for its counterpart.
const REACH: usize = 12;
const LONGEST_LINE: usize = 1000;
const LARGEST_SPAN: usize = 400;

/// The marks of a span's old side and of its new side.
pub fn word_marks(old: &[&str], new: &[&str], span: &Span) -> (Vec<WordMark>, Vec<WordMark>) {
    let (mut old_marks, mut new_marks) = (Vec::new(), Vec::new());
    if span.old.len().max(span.new.len()) > LARGEST_SPAN || span.old.is_empty() {
        return (old_marks, new_marks);
    }
    let candidates: Vec<Vec<&str>> = new[span.new.clone()].iter().map(|line| tokens(line)).collect();
    let mut next = 0;
    for line in span.old.clone() {
        let before = tokens(old[line]);
        let scored =
            (next..candidates.len().min(next + REACH)).map(|index| (likeness(&before, &candidates[index]), index));
        let best =
            scored.filter(|(score, _)| *score >= 50).max_by_key(|(score, index)| (*score, std::cmp::Reverse(*index)));
        let Some((_, index)) = best else { continue };
        next = index + 1;
        let after = &candidates[index];
        let [old_indent, new_indent] = [&before, after].map(|tokens| usize::from(tokens[0].trim().is_empty()));
        // Indentation is marked only where it is the point, not in a block that was wrapped in another.
        let reindented = before[old_indent..] == after[new_indent..] && span.old.len() == span.new.len();
        let skip = if reindented { [0, 0] } else { [old_indent, new_indent] };
        for operation in
            similar::capture_diff(Algorithm::Myers, &before, skip[0]..before.len(), after, skip[1]..after.len())
        {
            if operation.tag() != DiffTag::Equal {
                mark(&mut old_marks, line, &before, operation.old_range());
                mark(&mut new_marks, span.new.start + index, after, operation.new_range());
            }
        }
    }
    (old_marks, new_marks)
}

/// Words, runs of white space, and single other characters. None for a very long line.
fn tokens(line: &str) -> Vec<&str> {
    let mut rest = if line.len() > LONGEST_LINE { "" } else { line.trim_end_matches(['\r', '\n']) };
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let end = if is_word(first) {
            rest.find(|character| !is_word(character))
        } else if first.is_whitespace() {
            rest.find(|character: char| !character.is_whitespace())
        } else {
            Some(first.len_utf8())
        };
        let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
        tokens.push(token);
        rest = after;
    }
    tokens
}

/// The share of the two lines' visible characters that lie in common tokens, from 0 to 100.
fn likeness(one: &[&str], other: &[&str]) -> usize {
    let weight = |token: &&str| token.trim().len();
    let mut unused = other.to_vec();
    let mut take =
        |token: &&&str| unused.iter().position(|found| found == *token).map(|at| unused.swap_remove(at)).is_some();
    let shared: usize = one.iter().filter(|token| take(token)).map(weight).sum();
    (200 * shared).checked_div(one.iter().chain(other).map(weight).sum()).unwrap_or(0)
}

fn mark(marks: &mut Vec<WordMark>, line: usize, tokens: &[&str], range: Range<usize>) {
    if range.is_empty() {
        return;
    }
    let offset = |count: usize| tokens[..count].iter().map(|token| token.encode_utf16().count() as u32).sum::<u32>();
    let (line, start, end) = (line as u32, offset(range.start), offset(range.end));
    match marks.last_mut() {
        Some(last) if last.line == line && start <= last.end + 1 => last.end = end,
        _ => marks.push(WordMark { line, start, end }),
    }
}
