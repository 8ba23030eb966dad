//! Files that usually hold secrets, and their text with the values hidden.

use crate::dotenv::assignments;

pub const HIDDEN: &str = "[hidden]";

const NAMES: [&str; 10] = [
    ".envrc",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".git-credentials",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
];
const EXAMPLES: [&str; 5] = ["example", "sample", "template", "dist", "defaults"];

pub fn has_secret_name(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let is_dotenv = name.ends_with(".env")
        || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        || name == ".dev.vars";
    (is_dotenv && !name.split(['.', '-', '_']).any(|part| EXAMPLES.contains(&part))) || NAMES.contains(&name.as_str())
}

/// Source code that merely holds a key for its tests is none.
pub fn is_secret(path: &str, text: &str) -> bool {
    let may_hold_a_key = [".pem", ".key", ".p8", ".json"].iter().any(|suffix| path.ends_with(suffix))
        || text.trim_start().starts_with("-----BEGIN ");
    let opens_a_key = |rest: &str| rest.split_once("-----").is_some_and(|(kind, _)| kind.contains("PRIVATE KEY"));
    has_secret_name(path) || (may_hold_a_key && text.split("-----BEGIN ").skip(1).any(opens_a_key))
}

/// Line for line. Only names, headings and comments without a value stay.
pub fn hide_values(text: &str) -> String {
    let found = assignments(text);
    let (mut hidden, mut start, mut in_key) = (String::new(), 0, false);
    for whole in text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' }) {
        let line = whole.trim_end_matches(['\r', '\n']);
        let value = found
            .get(found.partition_point(|assignment| assignment.value.end < start))
            .map(|assignment| &assignment.value);
        let value = value.filter(|value| value.start <= start + line.len());
        let is_armour = line.starts_with("-----") && line.ends_with("-----");
        let shown = match value {
            _ if is_armour || line.trim().is_empty() => line.len(),
            _ if in_key => 0,
            Some(value) if value.is_empty() => line.len(),
            Some(value) => value.start.saturating_sub(start),
            None if line.trim_start().starts_with('#') => line.find('=').map_or(line.len(), |equals| equals + 1),
            None if line.starts_with('[') && line.ends_with(']') => line.len(),
            None if ["{", "}", "},"].contains(&line.trim()) => line.len(),
            None if line.trim_start().starts_with('"') => line.find("\":").map_or(0, |end| end + 2),
            None => 0,
        };
        in_key = if is_armour { line.contains("BEGIN") } else { in_key };
        hidden.extend([&line[..shown], if shown < line.len() { HIDDEN } else { "" }, &whole[line.len()..]]);
        start += whole.len();
    }
    hidden
}
