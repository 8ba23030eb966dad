//! Unified diffs, as git, `diff -u` and models write them. A model's counts are often wrong, so a
//! hunk ends where its lines do, and the counts only tell a removed `-- a` from a heading.

use super::file::{Action, FilePatch, Hunk, malformed, only_blank_until};
use crate::Result;
use crate::error::WorkspaceError;

const NOWHERE: &str = "/dev/null";

pub fn begins(line: &str) -> bool {
    line.starts_with("diff ") || line.starts_with("--- ")
}

/// From `@@ -3,2 +3,4 @@`: how many old lines come before the hunk, and how many it has.
pub fn read_range(line: &str) -> Option<(usize, usize)> {
    let old = line.strip_prefix("@@ -")?.split(' ').next()?;
    let (start, count) = old.split_once(',').unwrap_or((old, "1"));
    let (start, count): (usize, usize) = (start.parse().ok()?, count.parse().ok()?);
    Some((if count == 0 { start } else { start.saturating_sub(1) }, count))
}

pub fn parse(lines: &[&str]) -> Result<Vec<FilePatch>> {
    let mut files: Vec<FilePatch> = Vec::new();
    // Whether the last file has had a `diff --git` line and no names yet.
    let mut announced = false;
    // Whether only a blank line ended the last hunk, so that more of it must not be passed over.
    let mut after_blank = false;
    let (mut index, mut old_left, mut in_hunk) = (0, 0, false);
    let has_more_files = lines.iter().filter(|line| line.starts_with("+++ ")).count() > 1;
    let ends_hunk = |line: &str, old_left| {
        !line.starts_with([' ', '+', '-', '\\']) || (old_left == 0 && has_more_files && line.starts_with("--- "))
    };
    while let Some(&line) = lines.get(index) {
        let starts = |offset: usize, start: &str| lines.get(index + offset).and_then(|line| line.strip_prefix(start));
        if let Some((old, new)) =
            starts(0, "--- ").zip(starts(1, "+++ ")).filter(|_| old_left == 0 || starts(2, "@@").is_some())
        {
            if !std::mem::take(&mut announced) {
                files.push(FilePatch::default());
            }
            files.last_mut().into_iter().for_each(|file| name_file(file, &read_name(old), &read_name(new)));
            (index, old_left, in_hunk) = (index + 1, 0, false);
        } else if let Some(names) = starts(0, "diff --git ") {
            // Without a rename the two names are the same, so the second begins in the middle.
            let name = read_name(names.get(names.len() / 2 + 1..).unwrap_or_default());
            files.push(FilePatch { path: name.strip_prefix("b/").unwrap_or(&name).to_owned(), ..FilePatch::default() });
            (announced, old_left, in_hunk) = (true, 0, false);
        } else if let Some(file) = files.last_mut() {
            if line.starts_with("@@") {
                let range = read_range(line);
                let anchor = Some(line.trim_matches(['@', ' ']))
                    .filter(|text| range.is_none() && text.contains(char::is_alphabetic));
                let anchors = Vec::from_iter(anchor.map(str::to_owned));
                file.hunks.push(Hunk { position: range.map(|(position, _)| position), anchors, ..Hunk::default() });
                after_blank = false;
                (announced, old_left, in_hunk) = (false, range.map_or(0, |(_, count)| count), true);
            } else if !in_hunk && after_blank && line.starts_with(['+', '-']) && line != "-- " {
                return Err(malformed(
                    index,
                    line,
                    "a heading, or lines that each begin with a space, `-` or `+` up to here,",
                ));
            } else if !in_hunk {
                after_blank &= !line.starts_with("```") && !file.hunks.is_empty();
                read_heading(file, line)?;
            } else if (line.is_empty() && only_blank_until(&lines[index..], |next| ends_hunk(next, old_left)))
                || (line == "-- " && old_left == 0)
            {
                (in_hunk, after_blank) = (false, line.is_empty());
            } else if file.hunks.last_mut().is_some_and(|hunk| hunk.push(line)) {
                old_left = old_left.saturating_sub(usize::from(!line.starts_with(['+', '\\'])));
            } else if ["```", "diff ", "Index: ", "Only in "].iter().any(|start| line.starts_with(start)) {
                in_hunk = false;
            } else {
                return Err(malformed(index, line, "a line that begins with a space, `-`, `+` or `@@`"));
            }
        }
        index += 1;
    }
    let is_idle =
        |file: &&FilePatch| file.action == Action::Update && file.hunks.is_empty() && file.executable.is_none();
    match files.iter().find(is_idle) {
        Some(file) => Err(WorkspaceError::BadPatch(format!("It has no hunk for {}.", file.path))),
        None => Ok(files),
    }
}

fn name_file(file: &mut FilePatch, old: &str, new: &str) {
    let has_prefixes = (old.starts_with("a/") || old == NOWHERE) && (new.starts_with("b/") || new == NOWHERE);
    let bare = |name: &str| name.get(if has_prefixes { 2 } else { 0 }..).unwrap_or_default().to_owned();
    match (old, new) {
        (NOWHERE, _) => (file.action, file.path) = (Action::Add, bare(new)),
        (_, NOWHERE) => (file.action, file.path) = (Action::Delete, bare(old)),
        _ if file.action == Action::Update => file.path = bare(new),
        _ => {}
    }
}

fn read_heading(file: &mut FilePatch, line: &str) -> Result<()> {
    let unsupported = ["GIT binary patch", "Binary files ", "copy from ", "new file mode 12", "new file mode 16"];
    if unsupported.iter().any(|start| line.starts_with(start)) {
        return Err(WorkspaceError::BadPatch(format!("It says {line:?}, and only text files can be patched.")));
    }
    if let Some(name) = line.strip_prefix("rename from ") {
        file.path = read_name(name);
    } else if let Some(name) = line.strip_prefix("rename to ") {
        file.action = Action::Move(read_name(name));
    } else if line.starts_with("deleted file mode ") {
        file.action = Action::Delete;
    } else if line.starts_with("new file mode ") || line.starts_with("new mode ") {
        file.executable = Some(line.trim_end().ends_with("755"));
        if line.starts_with("new file") {
            file.action = Action::Add;
        }
    }
    Ok(())
}

/// Without the time that may follow it, and without git's quoting.
fn read_name(text: &str) -> String {
    let name = text.split('\t').next().unwrap_or_default().trim_end();
    let Some(mut quoted) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) else {
        return name.to_owned();
    };
    let mut bytes = Vec::new();
    while let Some((plain, rest)) = quoted.split_once('\\') {
        let (byte, length) =
            match (rest.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok()), rest.bytes().next()) {
                (Some(byte), _) => (byte, 3),
                (None, Some(b't')) => (b'\t', 1),
                (None, Some(b'n')) => (b'\n', 1),
                (None, Some(byte @ (b'"' | b'\\'))) => (byte, 1),
                (None, _) => (b'\\', 0),
            };
        bytes.extend(plain.bytes().chain([byte]));
        quoted = &rest[length..];
    }
    bytes.extend(quoted.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
