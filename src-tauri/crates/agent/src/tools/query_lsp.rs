use std::sync::OnceLock;

use belay_code::{Language, MapAnswers, Report, ServerSettings, line_at, path_of_uri};
use belay_protocol::{Error, Position, Severity};
use belay_workspace::secret_files::is_secret;
use belay_workspace::{Access, read_small_text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::blocking::blocking;
use crate::call::{Call, Halt};
use crate::context::Context;
use crate::ports::CallResult;
use crate::problems::{describe_problem, place, settled_problems};
use crate::tool::{Declaration, Offer, Tool};
use crate::wording::{bad_request, count_of};

const MOST_ROWS: usize = 300;
const LARGEST_RESULT: usize = 20_000;
/// By the protocol's numbers, from 1.
const KINDS: &str = "file module namespace package class method property field constructor enum interface function variable \
                     constant string number boolean array object key null member struct event operator parameter";

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Diagnostics,
    Definition,
    References,
    Hover,
    DocumentSymbol,
    WorkspaceSymbol,
}

#[derive(Deserialize, JsonSchema)]
pub struct QueryLsp {
    action: Kind,
    /// Without it, diagnostics and workspace_symbol ask the servers that are running.
    #[serde(alias = "path")]
    file_path: Option<String>,
    /// From 1.
    line: Option<u32>,
    /// From 1. In its place, query may give the name on that line.
    character: Option<u32>,
    query: Option<String>,
}

impl Tool for QueryLsp {
    const DECLARATION: Declaration = Declaration {
        name: "query_lsp",
        description: "Ask a file's language server for its errors and warnings, a definition, references, a type, or symbols.",
        group: Some("group:lsp"),
        standard: Offer::OnDemand,
        ..Declaration::FILE_READER
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        let context = call.context;
        call.inspect(|context| {
            context.servers.catch_up();
            Ok(())
        })
        .await?;
        let (settings, given) =
            (context.host.server_settings()?, self.file_path.as_deref().filter(|path| !path.is_empty()));
        let path = given
            .map(|given| context.roots.main().paths.resolve(given, Access::Read))
            .transpose()?
            .map(|path| path.to_string());
        let asking = async {
            match (&path, self.action) {
                (Some(path), _) => self.about_file(context, &settings, path).await,
                (None, Kind::Diagnostics) => Ok(reported(context).await),
                (None, Kind::WorkspaceSymbol) => self.all_symbols(call).await,
                (None, _) => Err(bad_request("This action needs file_path.", "Name the file.")),
            }
        };
        let mut result = context.stop.run_until_cancelled(asking).await.ok_or_else(Halt::stopped)??;
        if path.is_some_and(|path| context.servers.is_unsaved(&path)) {
            result.text += "\n[The user has unsaved changes in this file, and the answer is for their text.]";
        }
        Ok(context.cut(result, LARGEST_RESULT)?)
    }
}

impl QueryLsp {
    async fn all_symbols(&self, call: &Call<'_>) -> Result<CallResult, Error> {
        let (context, query) = (call.context.clone(), self.query.clone().unwrap_or_default());
        let mut found = Value::from(context.servers.symbols(&query).await);
        if found == json!([]) {
            found = blocking(move || {
                Ok(MapAnswers(&context.map).answer("workspace/symbol", &json!({ "query": query }), None)?)
            })
            .await?;
        }
        Ok(listed(symbols(call.context, &found, "", 0), "symbol", "symbols"))
    }

    async fn about_file(&self, context: &Context, settings: &ServerSettings, path: &str) -> Result<CallResult, Error> {
        let text = context.servers.text_of(path)?;
        if is_secret(path, &text) {
            return Err(bad_request(
                format!("{path} holds secrets, which a server's answer could quote."),
                "Read it with read_file.",
            ));
        }
        let at_position = || {
            Ok::<_, Error>(
                json!({ "position": self.position(path, &text)?, "context": { "includeDeclaration": true } }),
            )
        };
        let lack = OnceLock::new();
        let ask = async |method: &'static str, parameters: Value| match context
            .servers
            .ask(settings, path, method, parameters.clone())
            .await
        {
            Err(error) if error.is_lack_of_server() && Language::of_path(path).is_some() => {
                lack.get_or_init(|| Error::from(error));
                let (map, path, text) = (context.map.clone(), path.to_owned(), text.clone());
                blocking(move || Ok(MapAnswers(&map).answer(method, &parameters, Some((&path, &text)))?)).await
            }
            answer => Ok(answer?),
        };
        let mut result = match self.action {
            Kind::Diagnostics => match context.servers.report(settings, path).await? {
                Report::Pending => CallResult::done(
                    format!(
                        "Pending: the server has not reported on {path} yet. That does not mean that it has no errors. Ask again shortly."
                    ),
                    "pending".to_owned(),
                ),
                Report::Known(problems) if problems.iter().all(|problem| problem.severity == Severity::Hint) => {
                    CallResult::done(format!("{path} is clean: the server reports no problems."), "clean".to_owned())
                }
                Report::Known(problems) => {
                    let grave = problems.iter().filter(|problem| problem.severity != Severity::Hint);
                    listed(grave.map(|problem| describe_problem(path, &text, problem)).collect(), "problem", "problems")
                }
            },
            Kind::Definition => listed(
                locations(context, &ask("textDocument/definition", at_position()?).await?),
                "definition",
                "definitions",
            ),
            Kind::References => listed(
                locations(context, &ask("textDocument/references", at_position()?).await?),
                "reference",
                "references",
            ),
            Kind::Hover => match markup(&ask("textDocument/hover", at_position()?).await?["contents"]).trim() {
                "" => CallResult::done("The server says nothing of that position.", "nothing".to_owned()),
                said => CallResult::done(said, "found".to_owned()),
            },
            Kind::DocumentSymbol => listed(
                symbols(context, &ask("textDocument/documentSymbol", json!({})).await?, path, 0),
                "symbol",
                "symbols",
            ),
            Kind::WorkspaceSymbol => {
                let found =
                    ask("workspace/symbol", json!({ "query": self.query.as_deref().unwrap_or_default() })).await?;
                listed(symbols(context, &found, path, 0), "symbol", "symbols")
            }
        };
        result.text.extend(lack.get().map(|lack| {
            format!("\n[This is the code map's answer, which knows no local variables or libraries. {lack}]")
        }));
        Ok(result)
    }

    fn position(&self, path: &str, text: &str) -> Result<Position, Error> {
        let lines = text.lines().count();
        let line = self.line.and_then(|line| line.checked_sub(1)).filter(|line| (*line as usize) < lines.max(1));
        let line = line.ok_or_else(|| {
            bad_request(format!("This action needs a line of {path}, from 1 to {lines}."), "Give line and character.")
        })?;
        let text = line_at(text, line);
        let offset = match (self.character, self.query.as_deref().filter(|name| !name.is_empty())) {
            (Some(column @ 1..), _) => {
                text.char_indices().nth(column as usize - 1).map_or(text.len(), |(offset, _)| offset)
            }
            (_, Some(name)) => text
                .find(name)
                .ok_or_else(|| bad_request(format!("Line {} has no {name:?}.", line + 1), "Read the file again."))?,
            _ => text.len() - text.trim_start().len(),
        };
        Ok(Position { line, character: text[..offset].encode_utf16().count() as u32 })
    }
}

fn listed(mut rows: Vec<String>, one: &str, many: &str) -> CallResult {
    let summary = count_of(rows.len(), one, many);
    if rows.len() > MOST_ROWS {
        rows.truncate(MOST_ROWS);
        rows.push(format!("[The first {MOST_ROWS} of {summary}.]"));
    }
    CallResult::done(if rows.is_empty() { format!("No {one} was found.") } else { rows.join("\n") }, summary)
}

async fn reported(context: &Context) -> CallResult {
    let (rows, pending) = settled_problems(&context.servers).await;
    let mut result = listed(rows, "problem", "problems");
    if !pending.is_empty() {
        result.text += &format!("\n[Still pending, and not counted: {}.]", pending.join(", "));
    }
    result.text += "\n[Only running servers were asked, and most check only the files that they were given. Name a file to have it checked.]";
    result
}

fn as_list(answer: &Value) -> &[Value] {
    answer.as_array().map_or(if answer.is_null() { &[] } else { std::slice::from_ref(answer) }, Vec::as_slice)
}

/// Its name, and its text if the model may read it.
fn file_of(context: &Context, uri: &Value) -> (String, String) {
    let Some(location) = uri.as_str().and_then(path_of_uri) else {
        return (uri.as_str().unwrap_or_default().to_owned(), String::new());
    };
    let Ok(found) = context.roots.locate(&location.to_string_lossy(), Access::Read) else {
        return (location.display().to_string(), String::new());
    };
    let text = if found.prefix.is_empty() {
        context.servers.text_of(&found.name).ok().map(|text| text.to_string())
    } else {
        read_small_text(&location).ok().flatten()
    };
    let text = text.filter(|text| !is_secret(&found.name, text)).unwrap_or_default();
    (found.name, text)
}

fn start_of(range: &Value) -> Position {
    serde_json::from_value(range["start"].clone()).unwrap_or_default()
}

fn locations(context: &Context, answer: &Value) -> Vec<String> {
    let mut file = (Value::Null, Default::default());
    let row = |(index, location): (usize, &Value)| {
        let uri = location.get("targetUri").unwrap_or(&location["uri"]);
        if *uri != file.0 && index < MOST_ROWS {
            file = (uri.clone(), file_of(context, uri));
        }
        let ((name, text), start) =
            (&file.1, start_of(location.get("targetSelectionRange").unwrap_or(&location["range"])));
        let line = line_at(text, start.line).trim();
        format!("{} {}", place(name, text, start), &line[..line.floor_char_boundary(200)]).trim_end().to_owned()
    };
    as_list(answer).iter().enumerate().map(row).collect()
}

fn symbols(context: &Context, answer: &Value, path: &str, depth: usize) -> Vec<String> {
    let rows = |symbol: &Value| {
        let kind = KINDS
            .split_whitespace()
            .nth(symbol["kind"].as_u64().unwrap_or(0).wrapping_sub(1) as usize)
            .unwrap_or("symbol");
        let location = symbol["location"]["uri"].as_str().and_then(path_of_uri);
        let file = location.map(|location| {
            context
                .roots
                .main()
                .paths
                .relative(&location)
                .map_or_else(|| location.display().to_string(), |path| path.to_string())
        });
        let line = u64::from(start_of(symbol.get("selectionRange").unwrap_or(&symbol["location"]["range"])).line) + 1;
        let own = format!(
            "{}{kind} {} ({}:{line})",
            "  ".repeat(depth),
            symbol["name"].as_str().unwrap_or_default(),
            file.as_deref().unwrap_or(path)
        );
        [own].into_iter().chain(symbols(context, &symbol["children"], path, depth + 1))
    };
    as_list(answer).iter().flat_map(rows).collect()
}

fn markup(contents: &Value) -> String {
    as_list(contents)
        .iter()
        .filter_map(|part| part.as_str().or(part["value"].as_str()))
        .collect::<Vec<_>>()
        .join("\n\n")
}
