//! Files that usually hold secrets, and their text with the values hidden.

use crate::dotenv::assignments;

pub const HIDDEN: &str = "[hidden]";
/// It begins the stand-in of a value that the user typed, in any file.
pub const HIDDEN_VALUE: &str = "[hidden: ";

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
    let is_dotenv = name.ends_with(".env") || name.starts_with(".env.") || name == ".dev.vars";
    (is_dotenv && !name.split('.').any(|part| EXAMPLES.contains(&part))) || NAMES.contains(&name.as_str())
}

/// By its name alone, it may be one.
pub fn may_be_secret(path: &str) -> bool {
    has_secret_name(path) || [".pem", ".key", ".p8"].iter().any(|suffix| path.ends_with(suffix))
}

pub fn is_secret(path: &str, text: &str) -> bool {
    let is_armour = |line: &str| line.starts_with("-----BEGIN ") && line.contains("PRIVATE KEY");
    has_secret_name(path)
        || ((may_be_secret(path) || text.trim_start().starts_with("-----BEGIN ")) && text.lines().any(is_armour))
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
            None => 0,
        };
        in_key = if is_armour { line.contains("BEGIN") } else { in_key };
        hidden.extend([&line[..shown], if shown < line.len() { HIDDEN } else { "" }, &whole[line.len()..]]);
        start += whole.len();
    }
    hidden
}
