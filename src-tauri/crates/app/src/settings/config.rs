use std::collections::BTreeMap;
use std::path::Path;

use belay_history::text::{Decoded, decode, with_line_feeds};
use belay_history::{MAX_FILE_BYTES, Rules};
use belay_protocol::{Autonomy, Error, ErrorCode, ExternalSettings, Rule, Theme};
use belay_storage::StorageError;
use serde::Deserialize;

use super::editor_tables::{EditorTable, WrittenServer};
use super::provider_table::ProviderTable;
use super::reach_tables::{BrowserConfig, McpTable, WebConfig};
use super::values::{between, dollars, expression, folders, in_any_case, one_folder, rules};
use crate::Result;

const FORMAT: u32 = 1;
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// A file without one has the first format.
    format: Option<u32>,
    /// Which of several providers to use.
    provider: Option<String>,
    #[serde(deserialize_with = "in_any_case")]
    pub theme: Theme,
    pub notifications: Option<bool>,
    pub providers: BTreeMap<String, ProviderTable>,
    pub agent: AgentConfig,
    pub history: HistoryConfig,
    pub approvals: ApprovalsConfig,
    pub sandbox: SandboxConfig,
    pub license: LicenseConfig,
    pub worktrees: WorktreesConfig,
    pub editor: EditorTable,
    pub keys: BTreeMap<String, String>,
    pub servers: BTreeMap<String, WrittenServer>,
    pub mcp: BTreeMap<String, McpTable>,
    pub web: WebConfig,
    pub browser: BrowserConfig,
    pub external: BTreeMap<String, ExternalSettings>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentConfig {
    #[serde(deserialize_with = "between::<_, 1, 100_000>")]
    pub max_tool_rounds: u32,
    #[serde(deserialize_with = "dollars")]
    pub spending_limit: Option<f64>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HistoryConfig {
    #[serde(deserialize_with = "between::<_, 1, { (MAX_FILE_BYTES >> 20) as u32 }>")]
    pub max_file_mib: u32,
    pub cover_ignored_folders: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ApprovalsConfig {
    #[serde(deserialize_with = "in_any_case")]
    pub autonomy: Autonomy,
    #[serde(deserialize_with = "rules")]
    pub rules: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SandboxConfig {
    pub network: bool,
    #[serde(deserialize_with = "folders")]
    pub writable: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LicenseConfig {
    #[serde(deserialize_with = "expression")]
    pub fallback: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorktreesConfig {
    pub copy: Vec<String>,
    #[serde(deserialize_with = "one_folder")]
    pub folder: Option<String>,
}

impl Default for SandboxConfig {
    fn default() -> Self {
        Self { network: true, writable: Vec::new() }
    }
}

impl Default for AgentConfig {
    fn default() -> Self {
        Self { max_tool_rounds: 200, spending_limit: None }
    }
}

impl Default for HistoryConfig {
    fn default() -> Self {
        Self { max_file_mib: (Rules::default().max_file_bytes >> 20) as u32, cover_ignored_folders: false }
    }
}

pub fn bad_settings(file: &Path, place: &str, problem: &str) -> Error {
    let message = format!("{}{place}: {}.", file.display(), problem.trim().trim_end_matches('.').replace('\n', "; "));
    Error::new(ErrorCode::BadSettings, message, "Correct that in the file, or move the file away to start afresh.")
}

/// A missing file is an empty one.
pub fn read_text(file: &Path) -> Result<Decoded> {
    let bytes = match std::fs::metadata(file) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        Ok(found) if !found.is_file() || found.len() > LARGEST_FILE => {
            return Err(bad_settings(file, "", "it is not a file of up to 1 MiB"));
        }
        _ => std::fs::read(file).map_err(StorageError::at(file))?,
    };
    decode(&bytes).ok_or_else(|| {
        bad_settings(file, "", "it holds NUL bytes, as UTF-16 without a byte-order mark does; save it as UTF-8")
    })
}

impl Config {
    pub fn read(file: &Path) -> Result<Self> {
        Self::parse(file, &with_line_feeds(&read_text(file)?.text))
    }

    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        let line_of = |span: Option<std::ops::Range<usize>>| {
            span.map_or(1, |span| text[..text.floor_char_boundary(span.start)].matches('\n').count() + 1)
        };
        // The parser's own report would quote the line, which may hold a key.
        let document = toml_edit::Document::parse(text.to_owned()).map_err(|error| {
            let line = line_of(error.span());
            let key = text
                .lines()
                .nth(line - 1)
                .and_then(|line| line.split_once('='))
                .map(|(key, _)| format!(", key `{}`", key.trim()));
            bad_settings(file, &format!(", line {line}{}", key.unwrap_or_default()), error.message())
        })?;
        if let Some(found) =
            document.get("format").and_then(|format| format.as_integer()).filter(|found| *found > FORMAT.into())
        {
            return Err(StorageError::Newer {
                path: file.to_owned(),
                found: found.try_into().unwrap_or(u32::MAX),
                known: FORMAT,
            }
            .into());
        }
        let config: Self =
            serde_path_to_error::deserialize(toml_edit::de::Deserializer::from(document)).map_err(|error| {
                let place = format!(", line {}, key `{}`", line_of(error.inner().span()), error.path());
                match error.path().to_string().to_lowercase().ends_with("api_key")
                    && !error.path().to_string().contains(".env.")
                {
                    true => bad_settings(
                        file,
                        &place,
                        "a key does not belong in this file; enter it in Settings, or set BELAY_API_KEY",
                    ),
                    false => bad_settings(file, &place, error.inner().message()),
                }
            })?;
        let is_incomplete = |(id, server): &(&String, &WrittenServer)| {
            (server.command.is_none() || server.patterns.is_none()) && !belay_code::Definition::is_built_in(id)
        };
        if let Some((id, _)) = config.servers.iter().find(is_incomplete) {
            let line = text
                .lines()
                .position(|line| line.contains("servers") && line.contains(id.as_str()))
                .map_or(1, |index| index + 1);
            return Err(bad_settings(
                file,
                &format!(", line {line}, key `servers.{id}`"),
                "no built-in server has this id, so it needs `command` and `patterns`",
            ));
        }
        let names = || config.providers.keys().cloned().collect::<Vec<_>>().join(", ");
        match &config.provider {
            _ if config.format == Some(0) => Err(bad_settings(file, ", key `format`", "it must be 1")),
            Some(name) if !config.providers.contains_key(name) && belay_model::Preset::named(name).is_none() => {
                Err(bad_settings(file, ", key `provider`", &format!("there is no [providers.{name}]")))
            }
            None if config.providers.len() > 1 => {
                Err(bad_settings(file, "", &format!("`provider = \"NAME\"` at the top must choose among {}", names())))
            }
            _ => Ok(config),
        }
    }

    pub fn provider_name(&self) -> &str {
        self.provider.as_deref().or(self.providers.keys().next().map(String::as_str)).unwrap_or("default")
    }

    pub fn rules(&self) -> Rules {
        Rules {
            max_file_bytes: u64::from(self.history.max_file_mib) << 20,
            cover_ignored_folders: self.history.cover_ignored_folders,
            ..Rules::default()
        }
    }
}
