//! A server's tool, as the registry takes it.

use belay_process::cut_middle;
use serde_json::Value;

pub const PREFIX: &str = "mcp__";
const LONGEST_NAME: usize = 64;
const LONGEST_SERVER: usize = 24;
const LONGEST_DESCRIPTION: usize = 4000;
const LARGEST_SCHEMA: usize = 64 << 10;

#[derive(Clone)]
pub struct RemoteTool {
    pub name: String,
    pub own_name: String,
    pub server: String,
    /// `mcp__SERVER`, by which a rule or a `deny` list means all of the server's tools.
    pub family: String,
    pub description: String,
    pub schema: Value,
    pub read_only: bool,
    pub set_aside: Option<String>,
}

/// Law: a name depends on its own server's and tool's names alone, so it is the same whatever stands beside it.
pub fn tool_name(server: &str, tool: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    let whole = format!("{PREFIX}{server}__{tool}");
    // With such a server, the name could be read in two ways.
    let is_ambiguous = server.contains("__") || server.ends_with('_');
    if whole.len() <= LONGEST_NAME && whole.chars().all(is_plain) && !is_ambiguous {
        return whole;
    }
    let plain = |text: &str, most| {
        text.chars().map(|character| if is_plain(character) { character } else { '_' }).take(most).collect::<String>()
    };
    let digest = blake3::hash(format!("{}:{server}{tool}", server.len()).as_bytes()).to_hex();
    let start = plain(&format!("{PREFIX}{}__{tool}", plain(server, LONGEST_SERVER)), LONGEST_NAME - 9);
    format!("{start}_{}", &digest[..8])
}

impl RemoteTool {
    /// None for an entry without a name.
    pub(super) fn read(server: &str, mut listed: Value) -> Option<Self> {
        let own_name = listed.get("name")?.as_str().filter(|name| !name.is_empty())?.to_owned();
        let mut schema = listed["inputSchema"].take();
        let set_aside = match schema.as_object_mut() {
            Some(fields) if fields.get("type").is_none_or(|kind| kind == "object") => {
                // Several providers want both, also of a tool that takes nothing.
                fields.entry("type").or_insert("object".into());
                fields.entry("properties").or_insert(serde_json::json!({}));
                (schema.to_string().len() > LARGEST_SCHEMA)
                    .then(|| format!("Its schema is over {} KiB.", LARGEST_SCHEMA >> 10))
            }
            _ => Some("Its schema does not describe an object.".to_owned()),
        };
        Some(Self {
            name: tool_name(server, &own_name),
            own_name,
            server: server.to_owned(),
            family: format!("{PREFIX}{server}"),
            description: cut_middle(
                listed["description"].as_str().or(listed["title"].as_str()).unwrap_or_default().trim(),
                LONGEST_DESCRIPTION,
            ),
            schema,
            read_only: listed["annotations"]["readOnlyHint"] == true,
            set_aside,
        })
    }
}
