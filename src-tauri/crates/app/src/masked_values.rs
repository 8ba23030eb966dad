//! The values that the user typed for `write_env_file`. They are kept in an owner-only file beside
//! the workspace's history, which holds them anyway, so that they stay masked ever after.

use std::path::{Path, PathBuf};

use belay_process::Masks;
use belay_storage::{FileLock, read_document, write_document};
use belay_workspace::dotenv::quote;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::folders::Folders;

const FORMAT: u32 = 1;

/// Such a value is masked only beside its key, as masking it everywhere would garble ordinary text.
fn is_ordinary(key: &str, value: &str) -> bool {
    let is_confidential =
        ["KEY", "SECRET", "TOKEN", "PASS", "PWD"].iter().any(|word| key.to_uppercase().contains(word));
    value.len() < 6 || (value.len() < 12 && value.chars().all(char::is_alphabetic) && !is_confidential)
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Entry {
    key: String,
    value: String,
}

/// A worktree has those of its workspace, whose files it gets copies of.
pub struct MaskedValues(Result<PathBuf>);

impl MaskedValues {
    pub fn of(folders: &Folders, workspace: impl AsRef<Path>) -> Self {
        Self(
            crate::origins::Origins(folders)
                .home_of(workspace.as_ref())
                .map(|home| folders.of_workspace(&home).join("masked.json")),
        )
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        Ok(read_document(&self.0.clone()?, FORMAT)?.unwrap_or_default())
    }

    pub fn add(&self, key: &str, value: &str) -> Result<()> {
        let _alone = FileLock::wait(&self.0.clone()?.with_extension("lock"))?;
        let (mut entries, entry) = (self.entries()?, Entry { key: key.to_owned(), value: value.to_owned() });
        if !entries.contains(&entry) {
            entries.push(entry);
        }
        Ok(write_document(&self.0.clone()?, FORMAT, &entries)?)
    }

    pub fn add_all(&self, other: &Self) -> Result<()> {
        other.entries()?.iter().try_for_each(|Entry { key, value }| self.add(key, value))
    }

    /// No mask spans lines, so a masked text keeps its line numbers. No two have one stand-in, so it can be revealed again.
    pub fn masks(&self) -> Result<Masks> {
        let (mut masks, mut named) = (Masks::default(), Vec::new());
        for Entry { key, value } in self.entries()? {
            let quoted = quote(&value);
            let written =
                quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|written| *written != value);
            let forms = written
                .into_iter()
                .chain(value.lines())
                .filter(|form| !is_ordinary(&key, form) && !form.starts_with("-----"));
            let beside_key = is_ordinary(&key, &value).then(|| (format!("{key}="), quoted.as_str()));
            for (lead, form) in forms.map(|form| (String::new(), form)).chain(beside_key) {
                named.push(key.clone());
                let count = named.iter().filter(|name| **name == key).count();
                let number = if count > 1 { format!(" {count}") } else { String::new() };
                masks.add(&format!("{lead}{form}"), &format!("{lead}[hidden: {key}{number}]"));
            }
        }
        Ok(masks)
    }
}
