use belay_protocol::ToolStatus;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::ports::CallResult;
use crate::tool::{Declaration, Tool};
use crate::wording::count_of;

const MOST_FOUND: usize = 5;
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
        let found = find(&call.tools, &self.query.to_lowercase());
        let already = call.context.knowledge.lock().loaded.clone();
        let loads = |tool: &ToolStatus| tool.gate.is_none() && tool.on_demand && !already.contains(&tool.name);
        let line = |tool: &&ToolStatus| match &tool.reason {
            Some(reason) => format!("{} is not available. {reason}\n", tool.name),
            None if loads(tool) => format!("{} is loaded now. {}\n", tool.name, tool.description),
            None => format!("{} is among your tools already. {}\n", tool.name, tool.description),
        };
        let mut text: String = found.iter().map(line).collect();
        if found.is_empty() {
            let names: Vec<_> = call.tools.iter().filter(|tool| loads(tool)).map(|tool| tool.name.as_str()).collect();
            text = format!(
                "No tool fits that. Those that can be loaded: {}.",
                if names.is_empty() { "none".to_owned() } else { names.join(", ") }
            );
        }
        let mut result = CallResult::done(text, count_of(found.len(), "tool", "tools"));
        result.detail.loaded = found.iter().filter(|tool| loads(tool)).map(|tool| tool.name.clone()).collect();
        Ok(result)
    }
}

/// The tools that are named, or else the best fits.
fn find<'call>(tools: &'call [ToolStatus], query: &str) -> Vec<&'call ToolStatus> {
    let words: Vec<_> = query.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
    let named: Vec<_> = tools.iter().filter(|tool| words.contains(&tool.name.as_str())).collect();
    if !named.is_empty() {
        return named;
    }
    let stems = words.iter().flat_map(|word| word.split('_')).filter(|word| word.len() > 2 && !FILLERS.contains(word));
    let stems: Vec<_> =
        stems.map(|word| word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)).take(64).collect();
    let score = |tool: &ToolStatus| {
        let description = tool.description.to_lowercase();
        stems
            .iter()
            .map(|stem| 3 * usize::from(tool.name.contains(stem)) + usize::from(description.contains(stem)))
            .sum::<usize>()
    };
    let mut found: Vec<_> = tools.iter().filter(|tool| score(tool) > 0).collect();
    found.sort_by_key(|tool| (std::cmp::Reverse(score(tool)), !tool.on_demand));
    found.truncate(MOST_FOUND);
    found
}
