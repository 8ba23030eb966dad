//! Changes in the patch format of `git diff --binary`.

use std::io::Write;

use belay_protocol::ListChanges;
use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::listing::net_changes;
use super::segment::Cut;
use crate::Result;
use crate::error::HistoryError;
use crate::history::History;
use crate::path::TreePath;
use crate::state::State;
use crate::store::objects::Objects;
use crate::text::{diff_lines, split_lines, write_hunks};

impl History {
    pub fn patch(&self, scope: &ListChanges) -> Result<Vec<u8>> {
        let mut segments = self.segments(&scope.session, Cut::default())?;
        segments.retain(|segment| scope.round.is_none_or(|round| round == segment.round));
        let objects = Objects::new(&self.store);
        let mut patch = Vec::new();
        for net in net_changes(&segments, scope.pending_only, &objects)?.iter().filter(|net| net.new.is_covered()) {
            let paths = [net.from.unwrap_or(net.path), net.path];
            // The format has no change of type: one entry goes and another comes.
            if net.old.object().and(net.new.object()).is_some() && net.old.is_file() != net.new.is_file() {
                write_file([paths[0]; 2], net.old, State::Absent, &objects, &mut patch)?;
                write_file([paths[1]; 2], State::Absent, net.new, &objects, &mut patch)?;
            } else {
                write_file(paths, net.old, net.new, &objects, &mut patch)?;
            }
        }
        Ok(patch)
    }
}

fn git_mode(state: State) -> Option<&'static str> {
    match state {
        State::File { mode, .. } => Some(if mode & 0o100 == 0 { "100644" } else { "100755" }),
        State::Link { .. } => Some("120000"),
        _ => None,
    }
}

fn write_file(
    [from, to]: [&TreePath; 2],
    old: State,
    new: State,
    objects: &Objects<'_>,
    patch: &mut Vec<u8>,
) -> Result<()> {
    let modes = (git_mode(old), git_mode(new));
    let same_bytes = old.object() == new.object();
    if same_bytes && modes.0 == modes.1 && from == to {
        return Ok(());
    }
    let (old_name, new_name) = (quoted("a/", from), quoted("b/", to));
    let mut head = format!("diff --git {old_name} {new_name}\n");
    match modes {
        (None, Some(mode)) => head += &format!("new file mode {mode}\n"),
        (Some(mode), None) => head += &format!("deleted file mode {mode}\n"),
        (Some(old), Some(new)) if old != new => head += &format!("old mode {old}\nnew mode {new}\n"),
        _ => {}
    }
    if from != to {
        head += &format!("rename from {}\nrename to {}\n", quoted("", from), quoted("", to));
    }
    patch.extend(head.bytes());
    let (old_bytes, new_bytes) = (objects.content(old)?, objects.content(new)?);
    if old_bytes == new_bytes {
        return Ok(());
    }
    if [&old_bytes, &new_bytes].iter().any(|bytes| memchr::memchr(0, bytes).is_some()) {
        let id = |state: State, bytes: &[u8]| state.object().map_or(Ok("0".repeat(40)), |_| belay_git::blob_id(bytes));
        patch.extend(format!("index {}..{}\nGIT binary patch\n", id(old, &old_bytes)?, id(new, &new_bytes)?).bytes());
        let failed = |source| HistoryError::Read { path: to.clone(), source };
        return write_literal(&new_bytes, patch).and_then(|()| write_literal(&old_bytes, patch)).map_err(failed);
    }
    // A tab tells git where a name with spaces ends.
    let label = |name: String, mode: Option<&str>| match mode {
        Some(_) if name.contains(' ') => name + "\t",
        Some(_) => name,
        None => "/dev/null".to_owned(),
    };
    patch.extend(format!("--- {}\n+++ {}\n", label(old_name, modes.0), label(new_name, modes.1)).bytes());
    let (old_lines, new_lines) = (split_lines(&old_bytes), split_lines(&new_bytes));
    write_hunks(&old_lines, &new_lines, &diff_lines(&old_lines, &new_lines).spans, patch);
    Ok(())
}

fn quoted(prefix: &str, path: &TreePath) -> String {
    let is_plain = |byte: &u8| (b' '..=b'~').contains(byte) && !b"\"\\".contains(byte);
    let escape = |byte: &u8| if is_plain(byte) { char::from(*byte).to_string() } else { format!("\\{byte:03o}") };
    let name: String = path.as_bytes().iter().map(escape).collect();
    if path.as_bytes().iter().all(is_plain) { format!("{prefix}{name}") } else { format!("\"{prefix}{name}\"") }
}

/// Deflated bytes in git's base 85, in lines that begin with a letter for their length.
fn write_literal(bytes: &[u8], patch: &mut Vec<u8>) -> std::io::Result<()> {
    const DIGITS: &[u8; 85] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes)?;
    patch.extend(format!("literal {}\n", bytes.len()).bytes());
    for line in encoder.finish()?.chunks(52) {
        patch.push(DIGITS[9 + line.len()]);
        for group in line.chunks(4) {
            let mut padded = [0; 4];
            padded[..group.len()].copy_from_slice(group);
            let number = u32::from_be_bytes(padded);
            patch.extend((0..5).rev().map(|place| DIGITS[(number / 85_u32.pow(place) % 85) as usize]));
        }
        patch.push(b'\n');
    }
    patch.push(b'\n');
    Ok(())
}
