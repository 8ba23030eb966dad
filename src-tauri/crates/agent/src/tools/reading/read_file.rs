use schemars::JsonSchema;
use serde::Deserialize;

use super::read::{Read, View};
use crate::call::{Call, Halt};
use crate::ports::CallResult;
use crate::tool::{Declaration, Tool};

const DEFAULT_LINES: u64 = 2000;

#[derive(Deserialize, JsonSchema)]
pub struct ReadFile {
    #[serde(alias = "file_path")]
    path: String,
    /// The first line, from 1. -20 reads the last twenty.
    offset: Option<i64>,
    /// How many lines.
    limit: Option<u64>,
    /// signatures gives the public interfaces, and map the top-level declarations.
    mode: Option<View>,
}

impl Tool for ReadFile {
    const DECLARATION: Declaration = Declaration {
        name: "read_file",
        description: "Read a text file, PDF, notebook or image. Lines come numbered, 2000 at most by default.",
        twin: Some("show_file"),
        ..Declaration::FILE_READER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let is_ranged = self.offset.is_some() || self.limit.is_some();
        let read = Read {
            path: self.path,
            view: self.mode.unwrap_or_default(),
            offset: self.offset.unwrap_or(1),
            limit: self.limit.unwrap_or(DEFAULT_LINES).max(1),
            is_ranged,
            is_standard: true,
        };
        read.run(call).await
    }
}
