//! The tables for what lies beyond the workspace.

use belay_protocol::{BrowserProvider, McpSettings};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use url::Url;

use super::values::{between, in_any_case};

const LONGEST_WAIT: u32 = 86_400;

#[derive(Deserialize)]
#[serde(try_from = "McpSettings")]
pub struct McpTable(pub McpSettings);

impl TryFrom<McpSettings> for McpTable {
    type Error = &'static str;

    fn try_from(settings: McpSettings) -> Result<Self, Self::Error> {
        let McpSettings { url, command, timeout, start_timeout, .. } = &settings;
        let is_address = |url: &String| {
            url.contains("${") || Url::parse(url.trim()).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
        };
        match (url, command) {
            (Some(_), Some(_)) | (None, None) => Err("a server has either `url` or `command`"),
            (Some(url), _) if !is_address(url) => Err("`url` is not an http or https address"),
            (_, Some(command)) if command.trim().is_empty() => Err("`command` is empty"),
            _ if [timeout, start_timeout]
                .into_iter()
                .flatten()
                .any(|seconds| !(1..=LONGEST_WAIT).contains(seconds)) =>
            {
                Err("`timeout` and `start_timeout` are 1 to 86400 seconds")
            }
            _ => Ok(Self(settings)),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WebConfig {
    #[serde(deserialize_with = "safe_address")]
    pub search_url: Option<Url>,
}

/// A key is sent there.
fn safe_address<'input, D: Deserializer<'input>>(deserializer: D) -> Result<Option<Url>, D::Error> {
    let is_safe = |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && belay_agent::is_loopback(url));
    let url = Url::parse(String::deserialize(deserializer)?.trim()).ok().filter(is_safe);
    url.map(Some).ok_or_else(|| D::Error::custom("it must be an https address, or one on this machine"))
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrowserConfig {
    #[serde(deserialize_with = "provider")]
    pub provider: BrowserProvider,
    pub executable: Option<String>,
    pub headless: bool,
    /// Seconds.
    #[serde(deserialize_with = "between::<_, 1, 3600>")]
    pub timeout: u32,
}

/// People write it as the program is named.
fn provider<'input, D: Deserializer<'input>>(deserializer: D) -> Result<BrowserProvider, D::Error> {
    let word = String::deserialize(deserializer)?.replace('-', "_");
    in_any_case(serde::de::value::StringDeserializer::<D::Error>::new(word))
        .map_err(|_| D::Error::custom("it is \"agent-browser\" or \"playwright\""))
}

impl Default for BrowserConfig {
    fn default() -> Self {
        Self { provider: BrowserProvider::default(), executable: None, headless: false, timeout: 60 }
    }
}
