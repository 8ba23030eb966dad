//! What Belay knows of `agent-browser`.

use std::path::Path;

use belay_protocol::Error;
use serde_json::Value;

use super::words::{Table, Targets, Words, looks_like_an_image, refused};

pub const PROGRAM: &str = "agent-browser";
const IDLE_MILLISECONDS: &str = "1800000";

/// It takes its global options from any place in a command, so no word that is not listed here may look like one.
const TABLE: Table = &[
    ("open goto navigate back forward reload close quit exit pushstate", ""),
    ("snapshot", "-i --interactive -c --compact -u --urls -d= --depth= -s= --selector= --delta --full"),
    ("screenshot", "-f --full --annotate --screenshot-format= --screenshot-quality="),
    ("click dblclick hover focus check uncheck select drag", "--new-tab --human"),
    ("fill type press key keydown keyup keyboard scrollintoview highlight", ""),
    ("scroll", "-s= --selector="),
    ("mouse", "--duration= --steps= --human"),
    ("find", "--name= --exact"),
    ("wait", "--text= --url= --load= --fn= --timeout="),
    ("get is eval frame dialog window set storage pdf download upload", ""),
    ("tab", "--label="),
    ("console errors", "--clear"),
    ("cookies", "--url= --domain= --path= --http-only --secure --same-site= --expires="),
    ("network", "--clear --filter= --type= --method= --status= --abort --body="),
];

/// `spare` is where a screenshot goes that names no file.
pub fn read(command: &str, spare: &str) -> Result<Words, Error> {
    let mut words = Words::read(command, PROGRAM, TABLE)?;
    let operands: Vec<&str> = words.operands.iter().map(String::as_str).collect();
    match (words.subcommand.as_str(), &operands[..]) {
        ("get", ["cdp-url", ..]) | ("network", ["har", ..]) => {
            return Err(refused(format!("{} {} cannot be used.", words.subcommand, operands[0])));
        }
        ("open" | "goto" | "navigate" | "pdf", [_, _, ..])
        | ("screenshot" | "download" | "tab", [_, _, _, ..])
        | ("window", [_, _, ..]) => {
            return Err(refused(format!("{} has too many words. Quote one that holds a space.", words.subcommand)));
        }
        ("screenshot", []) => words.operands.push(spare.to_owned()),
        ("screenshot", [only]) if !looks_like_an_image(only) && (only.contains('[') || !only.contains('/')) => {
            words.operands.push(spare.to_owned())
        }
        _ => {}
    }
    Ok(words)
}

pub fn targets(words: &mut Words) -> Targets<'_> {
    let opens_tab = words.operands.first().is_some_and(|action| action == "new");
    let (mut targets, operands) = (Targets::default(), &mut words.operands);
    match (words.subcommand.as_str(), operands.len()) {
        ("open" | "goto" | "navigate", 1) => targets.url = operands.last_mut(),
        ("tab", 2) if opens_tab => targets.url = operands.last_mut(),
        ("screenshot" | "pdf", _) | ("download", 2) => targets.written = operands.last_mut(),
        ("upload", _) => targets.read = operands.iter_mut().skip(1).collect(),
        _ => {}
    }
    targets
}

/// They must be the same at every call, or it starts its browser again.
pub fn variables(folder: &Path, executable: Option<&Path>, headless: bool) -> Vec<(&'static str, std::ffi::OsString)> {
    let mut variables = vec![
        // This turns off the files of settings in the user's home and in the working folder.
        ("AGENT_BROWSER_CONFIG", folder.join("empty.json").into()),
        ("AGENT_BROWSER_SOCKET_DIR", folder.into()),
        ("AGENT_BROWSER_SCREENSHOT_DIR", folder.into()),
        ("AGENT_BROWSER_DOWNLOAD_PATH", folder.join("downloads").into()),
        ("AGENT_BROWSER_IDLE_TIMEOUT_MS", IDLE_MILLISECONDS.into()),
        ("AGENT_BROWSER_NO_VERSION_CHECK", "1".into()),
    ];
    variables.extend(executable.map(|executable| ("AGENT_BROWSER_EXECUTABLE_PATH", executable.into())));
    variables.extend((!headless).then(|| ("AGENT_BROWSER_HEADED", "1".into())));
    variables
}

/// Without what only the program itself has a use for.
pub fn describe(data: Value) -> String {
    let Value::Object(mut fields) = data else {
        return if data.is_null() { "Done.".to_owned() } else { data.to_string() };
    };
    fields.retain(|name, _| !["lifecycle", "refs", "removedRefs", "targetId"].contains(&name.as_str()));
    let line = |(name, value): (&String, &Value)| match value.as_str() {
        Some(text) => format!("{name}:{}{text}", if text.contains('\n') { "\n" } else { " " }),
        None => format!("{name}: {value}"),
    };
    if fields.is_empty() { "Done.".to_owned() } else { fields.iter().map(line).collect::<Vec<_>>().join("\n") }
}
