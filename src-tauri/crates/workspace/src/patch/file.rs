//! What both formats say about one file.

use crate::error::WorkspaceError;

#[derive(Default, PartialEq)]
pub enum Action {
    Add,
    #[default]
    Update,
    Move(String),
    Delete,
}

#[derive(Default)]
pub struct FilePatch {
    pub path: String,
    pub action: Action,
    pub executable: Option<bool>,
    pub hunks: Vec<Hunk>,
}

#[derive(Default)]
pub struct Hunk {
    /// Lines that come before it, each after the one before.
    pub anchors: Vec<String>,
    /// How many lines of the original a unified diff says come before it.
    pub position: Option<usize>,
    pub at_end: bool,
    /// Each with its sign: a space, `-` or `+`.
    pub lines: Vec<(char, String)>,
    /// Whether the last line has an ending afterwards, where the patch says so.
    pub final_ending: Option<bool>,
}

impl Hunk {
    /// False for a line that is no part of a hunk. An empty one is context whose space was lost.
    pub fn push(&mut self, line: &str) -> bool {
        match line.chars().next().unwrap_or(' ') {
            sign @ (' ' | '-' | '+') => self.lines.push((sign, line.get(1..).unwrap_or_default().to_owned())),
            '\\' => self.final_ending = Some(self.lines.last().is_some_and(|(sign, _)| *sign == '-')),
            _ => return false,
        }
        true
    }
}

pub fn malformed(index: usize, line: &str, expected: &str) -> WorkspaceError {
    let line: String = line.chars().take(80).collect();
    WorkspaceError::BadPatch(format!("Its line {} is {line:?}, where {expected} should be.", index + 1))
}

/// Blank lines before the next heading only set it apart.
pub fn only_blank_until(lines: &[&str], is_heading: impl Fn(&str) -> bool) -> bool {
    lines.iter().take(1000).find(|line| !line.is_empty()).is_none_or(|line| is_heading(line))
}
