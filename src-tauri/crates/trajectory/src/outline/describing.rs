//! A step in one line.

use belay_protocol::{CallKind, Limit, ReviewAction, Stop, ToolCall};
use serde_json::Value;

const LONGEST_SUBJECT: usize = 240;
const PATH_ARGUMENTS: [&str; 4] = ["file_path", "path", "from", "to"];

pub fn one_line(text: &str) -> String {
    let mut line = String::new();
    for word in text[..text.floor_char_boundary(LONGEST_SUBJECT * 16)].split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line.char_indices().nth(LONGEST_SUBJECT).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

pub fn kind_of(tool: &str) -> CallKind {
    match tool.strip_prefix("external_").unwrap_or(tool) {
        "run_shell" | "run_shell_command" | "await_output" | "inspect_terminals" | "execute" => CallKind::Command,
        "apply_patch" | "write_env_file" | "manage_file_history" => CallKind::Change,
        name if ["edit", "create", "modify", "move", "delete"].contains(&name.split('_').next().unwrap_or(name)) => {
            CallKind::Change
        }
        "read_file" | "show_file" | "list_dir" | "list_directory" | "code_search" | "query_lsp" | "use_code_map"
        | "expand_context" | "web_fetch" | "fetch_url" | "web_search" | "read" | "search" | "fetch" => CallKind::Read,
        _ => CallKind::Other,
    }
}

/// Its subject, and the paths that it names.
pub fn describe_call(call: &ToolCall) -> (String, Vec<String>) {
    let Ok(Value::Object(arguments)) = serde_json::from_str(&call.arguments) else {
        return (one_line(&call.arguments), Vec::new());
    };
    let text = |name: &str| arguments.get(name).and_then(Value::as_str).filter(|text| !text.is_empty());
    let listed = arguments.get("paths").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let patched = text("patch").into_iter().flat_map(str::lines).filter_map(|line| {
        ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "+++ b/"]
            .iter()
            .find_map(|lead| line.strip_prefix(lead))
    });
    let paths: Vec<String> =
        PATH_ARGUMENTS.into_iter().filter_map(text).chain(listed).chain(patched).take(50).map(one_line).collect();
    let subject = ["command", "pattern", "query", "url", "prompt"]
        .into_iter()
        .find_map(text)
        .map(str::to_owned)
        .or_else(|| (!paths.is_empty()).then(|| paths.join(if text("to").is_some() { " → " } else { ", " })))
        .or_else(|| text("title").or_else(|| arguments.values().find_map(Value::as_str)).map(str::to_owned));
    (one_line(&subject.unwrap_or_default()), paths)
}

pub fn describe_review(action: ReviewAction, paths: &[String]) -> String {
    let verb = match action {
        ReviewAction::Keep => "Kept",
        ReviewAction::Unkeep => "Set back to pending",
        ReviewAction::Undo => "Undid",
        ReviewAction::Redo => "Redid",
    };
    one_line(&format!(
        "{verb} {}",
        if paths.is_empty() { "no file".to_owned() } else { paths[..paths.len().min(50)].join(", ") }
    ))
}

pub fn describe_halt(stop: Stop, limit: Option<Limit>) -> &'static str {
    match (stop, limit) {
        (_, Some(Limit::Spending)) => "Stopped at the spending limit",
        (_, Some(Limit::Loop)) => "Stopped, as the same call kept failing",
        (Stop::Limit, _) => "Stopped at the limit of tool rounds",
        (Stop::Error, _) => "Failed",
        _ => "Stopped",
    }
}
