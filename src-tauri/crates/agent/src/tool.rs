//! What a tool is. Its arguments are a type, from which its schema derives, and the trait that it
//! implements declares its effect, from which the executor knows which history step to open.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use belay_history::{CommandStep, Origin, WriteStep};
use belay_model::ToolSchema;
use belay_protocol::{ApprovalRequest, Error, ErrorCode};
use belay_workspace::Workspace;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::ports::CallResult;

pub struct Context {
    pub workspace: Arc<Workspace>,
    pub session: String,
    pub round: u32,
    pub stop: CancellationToken,
    /// The version of each file as the model last read or wrote it.
    pub seen_files: Mutex<HashMap<String, String>>,
}

impl Context {
    pub fn origin(&self, label: &str) -> Origin {
        Origin { session: self.session.clone(), round: self.round, label: label.to_owned() }
    }
}

/// It is given no step. What it asks of the history itself opens one there.
pub trait Inspects: Send {
    fn run(&self, context: &Context) -> Result<CallResult, Error>;
}

/// It writes the paths that it names to the step.
pub trait Writes: Send {
    fn run(&self, context: &Context, step: &mut WriteStep<'_>) -> Result<CallResult, Error>;
}

/// It may change anything, so the workspace is scanned before and after it.
pub trait Executes: Send + Sync {
    /// Checks the call, and words the question that the user is asked first.
    fn approval(&self, context: &Context) -> Result<ApprovalRequest, Error>;

    fn timeout(&self) -> Duration;

    fn run<'call>(
        &'call self,
        context: &'call Context,
        step: &'call CommandStep,
        live: &'call (dyn Fn(String) + Sync),
    ) -> BoxFuture<'call, Result<CallResult, Error>>;
}

/// A call with its arguments checked.
pub enum Action {
    Inspects(Box<dyn Inspects>),
    Writes(Box<dyn Writes>),
    Executes(Box<dyn Executes>),
}

pub trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;

    fn into_action(self) -> Action;

    fn schema() -> ToolSchema {
        let settings = SchemaSettings::draft07().with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        });
        let mut parameters = settings.into_generator().into_root_schema_for::<Self>().to_value();
        simplify(&mut parameters);
        ToolSchema { name: Self::NAME, description: Self::DESCRIPTION, parameters }
    }

    fn parse(arguments: &str) -> Result<Action, Error> {
        let bad_call = |problem: String| {
            let hint = format!("Nothing ran. Call it again; it takes {}.", argument_names(&Self::schema().parameters));
            Error::new(ErrorCode::BadRequest, format!("The arguments of {} {problem}.", Self::NAME), hint)
        };
        let value = match serde_json::from_str(arguments) {
            Ok(object @ Value::Object(_)) => object,
            Ok(_) => return Err(bad_call("are not a JSON object".to_owned())),
            Err(error) if error.is_eof() => return Err(bad_call("were cut off before their end".to_owned())),
            Err(error) => return Err(bad_call(format!("are not valid JSON: {error}"))),
        };
        serde_path_to_error::deserialize::<_, Self>(value).map(Self::into_action).map_err(|error| {
            match error.path().to_string() {
                path if path == "." => bad_call(format!("are wrong: {}", error.inner())),
                path => bad_call(format!("are wrong at `{path}`: {}", error.inner())),
            }
        })
    }
}

/// Leaves the plain subset of JSON Schema that every server's grammar takes.
fn simplify(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, _| !["title", "format", "minimum", "default"].contains(&key.as_str()));
    if let Some(kind) = schema.get("type").and_then(|kinds| kinds.get(0)).cloned() {
        schema.insert("type".to_owned(), kind);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(simplify);
    }
}

fn argument_names(schema: &Value) -> String {
    let required = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    let names = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
    names
        .map(|name| format!("{name}{}", if required(name) { " (required)" } else { "" }))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Such as "1 line" or "4 matches".
pub fn count_of(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
