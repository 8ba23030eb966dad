use std::path::Path;

use belay_history::text::{Encoding, decode, with_endings_of};
use belay_history::{HistoryError, TreePath};

use crate::Result;
use crate::error::WorkspaceError;

/// A larger file is not read as text.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

pub struct TextFile {
    /// With its own line endings.
    pub text: String,
    pub encoding: Encoding,
    pub version: String,
}

/// Names a file's bytes.
pub fn version_of(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..24].to_owned()
}

impl TextFile {
    /// Opens nothing but a regular file, so a pipe cannot make it wait.
    pub fn read(root: &Path, path: &TreePath) -> Result<Self> {
        let location = path.under(root);
        let metadata = std::fs::metadata(&location).map_err(WorkspaceError::reading(path))?;
        let not_text = |what: String| Err(WorkspaceError::NotText { path: path.to_string(), what });
        if metadata.is_dir() {
            return Err(WorkspaceError::IsFolder(path.to_string()));
        } else if !metadata.is_file() {
            return not_text("a pipe, socket or device".to_owned());
        } else if metadata.len() > MAX_TEXT_BYTES {
            return not_text(format!(
                "{} MiB, over the limit of {} MiB for text",
                metadata.len() >> 20,
                MAX_TEXT_BYTES >> 20
            ));
        }
        Self::from_bytes(path, &std::fs::read(&location).map_err(WorkspaceError::reading(path))?)
    }

    pub fn from_bytes(path: &TreePath, bytes: &[u8]) -> Result<Self> {
        let decoded = decode(bytes).ok_or_else(|| WorkspaceError::NotText {
            path: path.to_string(),
            what: format!("a binary file of {} bytes", bytes.len()),
        })?;
        Ok(Self { text: decoded.text, encoding: decoded.encoding, version: version_of(bytes) })
    }

    pub fn encode(&self, path: &TreePath, text: &str) -> Result<Vec<u8>> {
        let refused =
            |character| HistoryError::Unencodable { path: path.clone(), encoding: self.encoding.name(), character };
        Ok(self.encoding.encode(text).map_err(refused)?)
    }
}

/// `text` in the encoding and line endings of the file that it replaces, if that is text.
pub fn encode_like(path: &TreePath, existing: Option<&[u8]>, text: &str) -> Result<Vec<u8>> {
    match existing.and_then(|bytes| TextFile::from_bytes(path, bytes).ok()) {
        Some(file) if file.text.contains(['\n', '\r']) => file.encode(path, &with_endings_of(&file.text, text)),
        Some(file) => file.encode(path, text),
        None => Ok(text.as_bytes().to_vec()),
    }
}
