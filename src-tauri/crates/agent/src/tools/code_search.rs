use belay_protocol::Error;
use belay_workspace::{Access, Grep, Matches, fuzzy_matches};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::context::Context;
use crate::ports::CallResult;
use crate::tool::{Declaration, Tool};
use crate::wording::count_of;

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
    const DECLARATION: Declaration = Declaration {
        name: "code_search",
        description: "Search files that are not ignored: grep takes a regex for their text, glob a pattern such as \
                      src/**/*.rs, and find_files a part of a name.",
        ..Declaration::FILE_READER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        call.inspect(move |context| self.search(context)).await
    }
}

impl CodeSearch {
    fn search(&self, context: &Context) -> Result<CallResult, Error> {
        let place = context.roots.locate(self.path.as_deref().unwrap_or("."), Access::Read)?;
        place.size_and_mode()?;
        let (paths, start) = (&place.workspace.paths, place.path);
        let max_results = self.max_results.unwrap_or(DEFAULT_RESULTS).clamp(1, MOST_RESULTS);
        let names = |mut lines: Vec<String>| {
            let cut = lines.len() > max_results;
            lines.truncate(max_results);
            Matches { count: lines.len(), lines, cut }
        };
        let found = match self.action {
            Kind::Grep => {
                let context_lines = self.context_lines.unwrap_or(0).min(MOST_CONTEXT);
                paths.grep(
                    &start,
                    &Grep { pattern: &self.pattern, context_lines, max_results, masks: &context.host.masks().now() },
                    &|| context.stop.is_cancelled(),
                )?
            }
            Kind::Glob => names(paths.glob(&start, &self.pattern)?),
            Kind::FindFiles => {
                let matches = fuzzy_matches(&paths.all_files(&start), &self.pattern, max_results + 1);
                names(matches.into_iter().map(|found| found.path).collect())
            }
        };
        let mut text = found.lines.iter().map(|line| format!("{}{line}", place.prefix)).collect::<Vec<_>>().join("\n");
        if found.cut {
            text += &format!("\n[There are more than these {max_results}. Narrow the pattern or the path.]");
        } else if text.is_empty() {
            text += "Nothing matches.";
        }
        context.cut(CallResult::done(text, count_of(found.count, "match", "matches")), LARGEST_RESULT)
    }
}
