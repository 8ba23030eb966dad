//! The `*** Begin Patch` format.

use super::file::{Action, FilePatch, Hunk, malformed, only_blank_until};
use crate::Result;
use crate::error::WorkspaceError;

pub fn begins(line: &str) -> bool {
    line.trim() == "*** Begin Patch"
}

pub fn parse(lines: &[&str], start: usize) -> Result<Vec<FilePatch>> {
    let mut files: Vec<FilePatch> = Vec::new();
    for (index, line) in lines.iter().enumerate().skip(start + 1) {
        let heading = line.strip_prefix("*** ").map(|rest| rest.split_once(':').unwrap_or((rest, "")));
        let file = |action, path: &str| FilePatch { path: path.trim().to_owned(), action, ..FilePatch::default() };
        match (heading.map(|(name, path)| (name.trim(), path)), files.last_mut()) {
            (Some(("End Patch", _)), _) => return finish(files, &lines[index + 1..]),
            (Some(("Add File", path)), _) => files.push(file(Action::Add, path)),
            (Some(("Update File", path)), _) => files.push(file(Action::Update, path)),
            (Some(("Delete File", path)), _) => files.push(file(Action::Delete, path)),
            (Some(("Move to", path)), Some(file)) if file.action == Action::Update => {
                file.action = Action::Move(path.trim().to_owned());
            }
            (Some(("End of File", _)), Some(file)) => {
                file.hunks.iter_mut().rev().take(1).for_each(|hunk| hunk.at_end = true)
            }
            _ if line.is_empty()
                && only_blank_until(&lines[index..], |next| next.starts_with("*** ") || next.starts_with("@@")) => {}
            (None, Some(file)) if file.action != Action::Delete => add_line(file, index, line)?,
            _ => return Err(malformed(index, line, "`*** Add File:`, `*** Update File:` or `*** Delete File:`")),
        }
    }
    Err(WorkspaceError::BadPatch("It has no `*** End Patch`, so it may have been cut off.".to_owned()))
}

fn add_line(file: &mut FilePatch, index: usize, line: &str) -> Result<()> {
    let anchor = line.strip_prefix("@@").map(str::trim).filter(|_| file.action != Action::Add);
    if file.hunks.last().is_none_or(|hunk| anchor.is_some() && !hunk.lines.is_empty()) {
        file.hunks.push(Hunk::default());
    }
    let Some(hunk) = file.hunks.last_mut() else { return Ok(()) };
    match anchor {
        // Models mix the formats, and give a unified diff's numbers.
        Some(anchor) => match super::unified::read_range(line) {
            Some((position, _)) => hunk.position = Some(position),
            None => hunk.anchors.extend(Some(anchor.to_owned()).filter(|anchor| !anchor.is_empty())),
        },
        None if file.action == Action::Add && line.is_empty() => drop(hunk.push("+")),
        None if file.action == Action::Add && !line.starts_with(['+', '\\']) => {
            return Err(malformed(index, line, "a line that begins with `+`"));
        }
        None if !hunk.push(line) => {
            return Err(malformed(index, line, "a line that begins with a space, `-`, `+` or `@@`"));
        }
        None => {}
    }
    Ok(())
}

fn finish(mut files: Vec<FilePatch>, rest: &[&str]) -> Result<Vec<FilePatch>> {
    if rest.iter().any(|line| begins(line)) {
        return Err(WorkspaceError::BadPatch("It holds a second `*** Begin Patch`. Put all files in one.".to_owned()));
    }
    files.iter_mut().for_each(|file| file.hunks.retain(|hunk| !hunk.lines.is_empty()));
    match files.iter().find(|file| file.action == Action::Update && file.hunks.is_empty()) {
        Some(file) => Err(WorkspaceError::BadPatch(format!("It has no change for {}.", file.path))),
        None => Ok(files),
    }
}
