//! Dotenv files. They have no standard, so this reads what the common loaders agree on, and
//! changes nothing but the values that it is given.

use std::ops::Range;
use std::sync::LazyLock;

use belay_history::text::usual_ending;
use regex::Regex;

/// A quoted value may run over several lines.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#""(?:[^"\\]|\\(?s:.))*"|'[^']*'|`[^`]*`||\S[^\r\n]*?"#;
    let comment = r"(?:[ \t]+#[^\r\n]*)?[ \t]*$";
    Regex::new(&format!(r"(?mR)^[ \t]*(?:export[ \t]+)?([A-Za-z_][A-Za-z0-9_.-]*)[ \t]*=[ \t]*?({value}){comment}"))
        .expect("the pattern is valid")
});

pub struct Assignment<'text> {
    pub key: &'text str,
    /// With its quotes.
    pub value: Range<usize>,
}

pub fn assignments(text: &str) -> Vec<Assignment<'_>> {
    let read = |found: regex::Captures<'_>| {
        Some(Assignment { key: &text[found.get(1)?.range()], value: found.get(2)?.range() })
    };
    ASSIGNMENT.captures_iter(text).filter_map(read).collect()
}

pub fn is_key(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

/// On one line, and so that no loader expands anything in it.
pub fn quote(value: &str) -> String {
    if value.chars().all(|character| character.is_ascii_alphanumeric() || "_-.,:/+=@%".contains(character)) {
        value.to_owned()
    } else if !value.contains(['\'', '\n', '\r']) {
        format!("'{value}'")
    } else {
        let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("$", "\\$"), ("\n", "\\n"), ("\r", "\\r")];
        format!(
            "\"{}\"",
            escapes.iter().fold(value.to_owned(), |value, (plain, escaped)| value.replace(plain, escaped))
        )
    }
}

/// Sets each key wherever it is assigned, since loaders differ on which assignment wins, or adds it at the end.
pub fn merge(text: &str, values: &[(String, String)]) -> String {
    let (found, ending) = (assignments(text), usual_ending(text));
    let (mut merged, mut position) = (String::new(), 0);
    for Assignment { key, value } in &found {
        if let Some((_, new)) = values.iter().find(|(wanted, _)| wanted == key) {
            merged.extend([&text[position..value.start], &quote(new)]);
            position = value.end;
        }
    }
    merged += &text[position..];
    for (key, value) in values.iter().filter(|(key, _)| found.iter().all(|assignment| assignment.key != key)) {
        if !merged.is_empty() && !merged.ends_with(['\n', '\r']) {
            merged += ending;
        }
        merged += &format!("{key}={}{ending}", quote(value));
    }
    merged
}
