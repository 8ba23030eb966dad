use belay_process::cut_middle;
use belay_protocol::Error;
use belay_workspace::{Access, Grep, Matches, fuzzy_matches};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ports::CallResult;
use crate::tool::{Action, Context, Inspects, Tool, count_of};

const DEFAULT_RESULTS: usize = 100;
const MOST_RESULTS: usize = 2000;
const MOST_CONTEXT: usize = 20;
const LARGEST_RESULT: usize = 32 << 10;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Grep,
    Glob,
    FindFiles,
}

#[derive(Deserialize, JsonSchema)]
pub struct CodeSearch {
    action: Kind,
    pattern: String,
    /// The folder or file to search in.
    path: Option<String>,
    context_lines: Option<usize>,
    max_results: Option<usize>,
}

impl Tool for CodeSearch {
    const NAME: &str = "code_search";
    const DESCRIPTION: &str = "Search files that are not ignored: grep takes a regex for their text, glob a pattern such as \
                               src/**/*.rs, and find_files a part of a name.";

    fn into_action(self) -> Action {
        Action::Inspects(Box::new(self))
    }
}

impl Inspects for CodeSearch {
    fn run(&self, context: &Context) -> Result<CallResult, Error> {
        let paths = &context.workspace.paths;
        let start = paths.resolve(self.path.as_deref().unwrap_or("."), Access::Read)?;
        let max_results = self.max_results.unwrap_or(DEFAULT_RESULTS).clamp(1, MOST_RESULTS);
        let names = |mut lines: Vec<String>| {
            let cut = lines.len() > max_results;
            lines.truncate(max_results);
            Matches { count: lines.len(), lines, cut }
        };
        let found = match self.action {
            Kind::Grep => {
                let context_lines = self.context_lines.unwrap_or(0).min(MOST_CONTEXT);
                paths.grep(&start, &Grep { pattern: &self.pattern, context_lines, max_results }, &|| {
                    context.stop.is_cancelled()
                })?
            }
            Kind::Glob => names(paths.glob(&start, &self.pattern)?),
            Kind::FindFiles => {
                let matches = fuzzy_matches(&paths.all_files(&start), &self.pattern, max_results + 1);
                names(matches.into_iter().map(|found| found.path).collect())
            }
        };
        let mut text = cut_middle(&found.lines.join("\n"), LARGEST_RESULT);
        if found.cut {
            text += &format!("\n[There are more than these {max_results}. Narrow the pattern or the path.]");
        } else if text.is_empty() {
            text += "Nothing matches.";
        }
        Ok(CallResult::done(text, count_of(found.count, "match", "matches")))
    }
}
