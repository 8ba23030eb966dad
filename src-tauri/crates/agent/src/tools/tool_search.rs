use belay_protocol::ToolStatus;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::mcp::PREFIX;
use crate::ports::CallResult;
use crate::tool::{Declaration, Tool};
use crate::wording::count_of;

const MOST_FOUND: usize = 5;
const MOST_NAMED: usize = 20;
const MOST_LISTED: usize = 60;
const FILLERS: [&str; 9] = ["the", "and", "for", "with", "that", "tool", "tools", "its", "use"];

#[derive(Deserialize, JsonSchema)]
pub struct ToolSearch {
    /// Names of tools, or words for the job.
    query: String,
}

impl Tool for ToolSearch {
    const DECLARATION: Declaration = Declaration {
        name: "tool_search",
        description: "Find and load more tools. Also says why a tool is not available.",
        ..Declaration::FREE
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        call.begin().await?;
        let query = self.query.to_lowercase();
        let mut found = find(&call.tools, &query);
        let others: Vec<_> = found
            .drain(found.len().min(if is_named(&found, &query) { MOST_NAMED } else { MOST_FOUND })..)
            .filter(|tool| tool.gate.is_none() && tool.name.starts_with(PREFIX))
            .collect();
        let already = call.context.knowledge.lock().loaded.clone();
        let loads = |tool: &ToolStatus| tool.gate.is_none() && tool.on_demand && !already.contains(&tool.name);
        let line = |tool: &&ToolStatus| match &tool.reason {
            Some(reason) => format!("{} is not available. {reason}\n", tool.name),
            None if loads(tool) => format!("{} is loaded now. {}\n", tool.name, tool.description),
            None => format!("{} is among your tools already. {}\n", tool.name, tool.description),
        };
        let mut text: String = found.iter().map(line).collect();
        if found.is_empty() {
            let names: Vec<_> =
                call.tools.iter().filter(|tool| loads(tool)).map(|tool| tool.name.as_str()).take(MOST_LISTED).collect();
            text = format!(
                "No tool fits that. Those that can be loaded: {}.\n",
                if names.is_empty() { "none".to_owned() } else { names.join(", ") }
            );
        }
        if !others.is_empty() {
            let names: Vec<_> = others.iter().take(MOST_LISTED).map(|tool| tool.name.as_str()).collect();
            text += &format!("{} more fit, which a search by name loads: {}\n", others.len(), names.join(", "));
        }
        let is_loading = |name: &str| found.iter().any(|tool| tool.name == name && loads(tool));
        text += &call.context.mcp.instructions(is_loading, |name| already.iter().any(|loaded| loaded == name));
        // What is sought may well be on a server that gives no tools.
        text.extend(call.context.mcp.absences().into_iter().take(MOST_NAMED).map(|(_, reason)| reason + "\n"));
        let mut result = CallResult::done(text, count_of(found.len(), "tool", "tools"));
        result.detail.loaded = found.iter().filter(|tool| loads(tool)).map(|tool| tool.name.clone()).collect();
        Ok(result)
    }
}

fn words_of(query: &str) -> Vec<&str> {
    query.split(|character: char| !character.is_alphanumeric() && !"_-".contains(character)).collect()
}

fn is_named(found: &[&ToolStatus], query: &str) -> bool {
    found.first().is_some_and(|tool| words_of(query).contains(&tool.name.to_lowercase().as_str()))
}

/// The tools that are named, or else those that fit, the best first.
fn find<'call>(tools: &'call [ToolStatus], query: &str) -> Vec<&'call ToolStatus> {
    let words = words_of(query);
    let named: Vec<_> = tools.iter().filter(|tool| words.contains(&tool.name.to_lowercase().as_str())).collect();
    if !named.is_empty() {
        return named;
    }
    let stems =
        words.iter().flat_map(|word| word.split(['_', '-'])).filter(|word| word.len() > 2 && !FILLERS.contains(word));
    let stems: Vec<_> =
        stems.map(|word| word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)).take(64).collect();
    let score = |tool: &ToolStatus| {
        let (name, description) = (tool.name.to_lowercase(), tool.description.to_lowercase());
        stems
            .iter()
            .map(|stem| 3 * usize::from(name.contains(stem)) + usize::from(description.contains(stem)))
            .sum::<usize>()
    };
    let mut found: Vec<_> = tools.iter().filter(|tool| score(tool) > 0).collect();
    found.sort_by_cached_key(|tool| (std::cmp::Reverse(score(tool)), !tool.on_demand));
    found
}
