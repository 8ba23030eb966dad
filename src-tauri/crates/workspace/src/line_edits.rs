//! Replacing whole lines by their numbers. No other byte changes.

use belay_history::text::{usual_ending, with_line_feeds};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Result;
use crate::error::WorkspaceError;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LineEdit {
    pub start_line: usize,
    /// start_line - 1 inserts.
    pub end_line: usize,
    pub replacement: String,
}

/// Each line's text and ending, numbered as git and grep do: a lone `\r` ends a line only in a text
/// that has no `\n`.
pub fn split_lines(text: &str) -> Vec<(&str, &str)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let ending_length = |line: &str| if line.ends_with("\r\n") { 2 } else { usize::from(line.ends_with(end)) };
    text.split_inclusive(end).map(|line| line.split_at(line.len() - ending_length(line))).collect()
}

/// The numbers are the original's.
pub fn apply_line_edits(text: &str, edits: &[LineEdit]) -> Result<String> {
    let (lines, ending) = (split_lines(text), usual_ending(text));
    let mut edits: Vec<_> = edits.iter().collect();
    edits.sort_by_key(|edit| (edit.start_line, edit.end_line));
    let (mut edited, mut position) = (String::with_capacity(text.len()), 0);
    let copy = |edited: &mut String, lines: &[(&str, &str)]| {
        edited.extend(lines.iter().flat_map(|(text, ending)| [*text, *ending]))
    };
    for LineEdit { start_line, end_line, replacement } in edits {
        let problem = match () {
            _ if *start_line == 0 => Some("do not exist: lines count from 1".to_owned()),
            _ if *end_line < start_line - 1 => Some("end before they start".to_owned()),
            _ if *end_line > lines.len() => Some(format!("reach past the file's {} lines", lines.len())),
            _ => (start_line - 1 < position).then(|| "overlap another edit".to_owned()),
        };
        if let Some(problem) = problem {
            return Err(WorkspaceError::BadLines(format!("Lines {start_line} to {end_line} {problem}.")));
        }
        copy(&mut edited, &lines[position..start_line - 1]);
        if !replacement.is_empty() && !edited.is_empty() && !edited.ends_with(['\n', '\r']) {
            edited += ending;
        }
        edited.extend(with_line_feeds(replacement).lines().flat_map(|line| [line, ending]));
        position = *end_line;
    }
    copy(&mut edited, &lines[position..]);
    Ok(edited)
}
