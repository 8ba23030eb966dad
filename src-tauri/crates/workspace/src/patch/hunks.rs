//! Placing hunks in a text. Lines match exactly apart from their endings, and those that stay keep theirs.

use std::collections::HashMap;

use belay_history::text::usual_ending;

use super::file::Hunk;
use crate::Result;
use crate::editing::nearest;
use crate::error::WorkspaceError;
use crate::line_edits::split_lines;

pub fn apply(name: &str, text: &str, hunks: &[Hunk]) -> Result<String> {
    let (lines, usual) = (split_lines(text), usual_ending(text));
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    lines.iter().enumerate().for_each(|(index, (line, _))| places.entry(line).or_default().push(index));
    let finder = Finder { name, text, lines: &lines, places, is_alone: hunks.len() == 1 };

    let mut result: Vec<(&str, &str)> = Vec::with_capacity(lines.len());
    let (mut position, mut drift, mut previous) = (0, 0, None);
    let mut final_ending = lines.last().is_none_or(|(_, ending)| !ending.is_empty());
    for hunk in hunks {
        let start = finder.find(hunk, position, drift, previous)?;
        previous = Some((hunk, start));
        drift = hunk.position.map_or(drift, |stated| start as isize - stated.min(lines.len()) as isize);
        result.extend(&lines[position..start]);
        position = start;
        for (sign, line) in &hunk.lines {
            match sign {
                '+' => result.push((line, usual)),
                ' ' => result.push(lines[position]),
                _ => {}
            }
            position += usize::from(*sign != '+');
        }
        final_ending = hunk.final_ending.filter(|_| position == lines.len()).unwrap_or(final_ending);
    }
    result.extend(&lines[position..]);
    let last = result.len().saturating_sub(1);
    let ending = |index, own| match own {
        _ if index == last && !final_ending => "",
        "" => usual,
        own => own,
    };
    Ok(result.into_iter().enumerate().flat_map(|(index, (line, own))| [line, ending(index, own)]).collect())
}

struct Finder<'text> {
    name: &'text str,
    text: &'text str,
    lines: &'text [(&'text str, &'text str)],
    /// Where each line stands, in order.
    places: HashMap<&'text str, Vec<usize>>,
    is_alone: bool,
}

impl Finder<'_> {
    /// The index of the hunk's first old line, at or after `from`. `previous` is the hunk before, with its own.
    fn find(&self, hunk: &Hunk, mut from: usize, drift: isize, previous: Option<(&Hunk, usize)>) -> Result<usize> {
        let (earliest, only_adds) = (from, hunk.lines.iter().all(|(sign, _)| *sign == '+'));
        for (index, anchor) in hunk.anchors.iter().enumerate() {
            // An anchor that the hunk before shared or reached still holds, unless lines are to go right after it.
            let may_be_passed = from == earliest && !(only_adds && index + 1 == hunk.anchors.len());
            let holds = |line: usize| {
                line + 1 == from
                    || previous.is_some_and(|(before, start)| {
                        may_be_passed && (line >= start || before.anchors.contains(anchor))
                    })
            };
            from = self.after_anchor(anchor, from, holds)?;
        }
        let old: Vec<&str> =
            hunk.lines.iter().filter(|(sign, _)| *sign != '+').map(|(_, line)| line.as_str()).collect();
        let stated = hunk.position.map(|position| position.saturating_add_signed(drift));
        if old.is_empty() {
            return match stated {
                Some(stated) if (from..=self.lines.len()).contains(&stated) => Ok(stated),
                Some(stated) => {
                    Err(WorkspaceError::BadPatch(format!("{} has no place after line {stated}.", self.name)))
                }
                None => Ok(if hunk.anchors.is_empty() || hunk.at_end { self.lines.len() } else { from }),
            };
        }
        // The anchor may be repeated as the first line of context.
        let from = from.saturating_sub(usize::from(!hunk.anchors.is_empty())).max(earliest);
        let fits = |start: &usize| {
            let found = self.lines.get(*start..start.saturating_add(old.len()));
            *start >= from && found.is_some_and(|found| found.iter().map(|(line, _)| line).eq(&old))
        };
        let at_end = hunk.at_end.then(|| self.lines.len().saturating_sub(old.len()));
        if let Some(start) = at_end.or(stated).filter(fits) {
            return Ok(start);
        }
        let places = |line: &str| self.places.get(line).map_or(&[][..], Vec::as_slice);
        let (offset, rarest) =
            old.iter().map(|line| places(line)).enumerate().min_by_key(|(_, places)| places.len()).unwrap_or_default();
        let later = &rarest[rarest.partition_point(|place| *place < from + offset)..];
        let mut starts = later.iter().map(|place| place - offset).filter(fits);
        let found = match stated {
            Some(stated) => starts.min_by_key(|start| start.abs_diff(stated)),
            // With other hunks or an anchor, the format says that the first place is meant.
            None if !self.is_alone || !hunk.anchors.is_empty() => starts.next(),
            None => match starts.collect::<Vec<_>>().as_slice() {
                all @ [_, _, ..] => {
                    let lines = all.iter().take(8).map(|start| (start + 1).to_string()).collect::<Vec<_>>().join(", ");
                    return Err(WorkspaceError::AmbiguousHunk { path: self.name.to_owned(), lines });
                }
                few => few.first().copied(),
            },
        };
        found.ok_or_else(|| self.miss(&old.join("\n")))
    }

    /// An anchor only says where to look, so its indentation and its end may be left out.
    fn after_anchor(&self, anchor: &str, from: usize, holds_behind: impl Fn(usize) -> bool) -> Result<usize> {
        let fits = |(line, _): &(&str, &str)| {
            let is_word = |character: char| character.is_alphanumeric() || character == '_';
            line.trim()
                .strip_prefix(anchor)
                .is_some_and(|rest| !(anchor.ends_with(is_word) && rest.starts_with(is_word)))
        };
        let later = &self.lines[from..];
        let found = later.iter().position(|(line, _)| line.trim() == anchor).or_else(|| later.iter().position(fits));
        match (found, self.lines[..from].iter().rposition(fits)) {
            (Some(index), _) => Ok(from + index + 1),
            (None, Some(line)) if holds_behind(line) => Ok(from),
            (None, Some(_)) => {
                Err(WorkspaceError::BadPatch(format!("Its hunks for {} are not in the file's order.", self.name)))
            }
            (None, None) => Err(self.miss(anchor)),
        }
    }

    fn miss(&self, wanted: &str) -> WorkspaceError {
        WorkspaceError::TextNotFound { path: self.name.to_owned(), nearest: nearest(self.text, wanted) }
    }
}
