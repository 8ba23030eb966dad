//! The registry as the page `docs/tool-reference.md`.

use serde_json::Value;

use crate::call::Effect;
use crate::sidecars::Backing;
use crate::tool::{Declaration, Entry, Offer, is_required};
use crate::tools::CATALOGUE;

const LEAD: &str = "# Tool reference

Generated from the registry by `npm run generate`. Each description is the one that the model is sent.
[Tools](tools.md) has the rules and limits, and [Agents](agents.md) the gates. An argument marked `*` is
required, and `git` is offered only to an agent that stages its changes.
";

pub fn tool_reference() -> String {
    CATALOGUE.iter().fold(LEAD.to_owned(), |page, entry| page + &section(entry))
}

fn section(entry: &Entry) -> String {
    let tool = &entry.declaration;
    let sets =
        [(tool.standard, "standard"), (tool.compact, "compact")].into_iter().filter_map(|(offer, set)| match offer {
            Offer::Never => None,
            Offer::OnDemand => Some(format!("{set} (on demand)")),
            Offer::AtFirst => Some(set.to_owned()),
        });
    let facts = [
        Some(format!("Sets: {}.", sets.collect::<Vec<_>>().join(", "))),
        tool.capability.map(|capability| format!("Capability: `{}`.", format!("{capability:?}").to_lowercase())),
        tool.group.map(|group| format!("Group: `{group}`.")),
        Some(format!("Modes: {}.", modes(tool))),
        tool.backing.map(|backing| match backing {
            Backing::Terminal => "It needs an open terminal.".to_owned(),
            Backing::SearchKey => "It needs a key for Brave Search.".to_owned(),
            Backing::Browser(_) => "It needs its program, chosen as the browser provider.".to_owned(),
            Backing::Peekaboo => "It needs macOS and `peekaboo`.".to_owned(),
        }),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let description = tool.description.replace('*', "\\*");
    format!("\n## `{}`\n\n{description}\n\n{facts}\n\n{}", tool.name, arguments(&(entry.parameters)(), ""))
}

fn modes(tool: &Declaration) -> String {
    match (tool.effect, tool.writing_actions) {
        (_, actions @ [_, ..]) => format!("all, with `{}` in Build alone", actions.join("` and `")),
        (Effect::None, _) => "all".to_owned(),
        _ if tool.in_review => "Build and Review".to_owned(),
        _ => "Build".to_owned(),
    }
}

fn arguments(schema: &Value, indentation: &str) -> String {
    let line = |(name, argument): (&String, &Value)| {
        let kind = match (argument["enum"].as_array(), argument["items"]["type"].as_str()) {
            (Some(choices), _) => choices
                .iter()
                .filter_map(Value::as_str)
                .map(|choice| format!("`{choice}`"))
                .collect::<Vec<_>>()
                .join(", "),
            (None, Some(item)) => format!("list of {item}s"),
            (None, None) => argument["type"].as_str().unwrap_or_default().to_owned(),
        };
        let mark = if is_required(schema, name) { "\\*" } else { "" };
        let description = argument["description"]
            .as_str()
            .map(|text| format!(": {}", text.replace('\n', " ").replace('*', "\\*")))
            .unwrap_or_default();
        format!("{indentation}- `{name}`{mark} ({kind}){description}\n{}", arguments(&argument["items"], "  "))
    };
    schema["properties"].as_object().into_iter().flatten().map(line).collect()
}
