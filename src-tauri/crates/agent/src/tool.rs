//! What a tool is. Its arguments are a type, from which its schema derives, and its declaration
//! is what the gates and the executor go by.

use belay_protocol::{Capability, Error, Toolset};
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::call::{Call, Effect, Halt};
use crate::ports::CallResult;
use crate::sidecars::Backing;
use crate::wording::bad_request;

pub const GROUPS: [&str; 5] = ["group:fs", "group:runtime", "group:web", "group:browser", "group:lsp"];

#[derive(Clone, Copy, PartialEq)]
pub enum Offer {
    Never,
    /// Named in the prompt, and sent once `tool_search` has loaded it.
    OnDemand,
    AtFirst,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    Readers,
    /// They may write, so a read waits for them.
    Subagents,
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    pub description: &'static str,
    pub capability: Option<Capability>,
    pub group: Option<&'static str>,
    pub effect: Effect,
    /// For a tool that also has actions which only read. A mode that only reads drops just these.
    pub writing_actions: &'static [&'static str],
    /// Review mode has it, with the workspace held read-only.
    pub in_review: bool,
    pub backing: Option<Backing>,
    /// The neighbours in a reply beside which it runs.
    pub company: Option<Company>,
    pub standard: Offer,
    pub compact: Offer,
    /// The tool that does its job in the other set, or with the other provider. To deny either is to deny both.
    pub twin: Option<&'static str>,
}

impl Declaration {
    /// A tool of the standard set that reads files.
    pub const FILE_READER: Self = Self {
        name: "",
        description: "",
        capability: Some(Capability::Coding),
        group: Some("group:fs"),
        effect: Effect::None,
        writing_actions: &[],
        in_review: false,
        backing: None,
        company: Some(Company::Readers),
        standard: Offer::AtFirst,
        compact: Offer::Never,
        twin: None,
    };
    pub const FILE_WRITER: Self = Self { effect: Effect::NamedPaths, company: None, ..Self::FILE_READER };
    pub const RUNNER: Self = Self { group: Some("group:runtime"), effect: Effect::Unknown, ..Self::FILE_WRITER };
    /// A tool that needs no capability.
    pub const FREE: Self = Self { capability: None, group: None, company: None, ..Self::FILE_READER };

    /// The same tool in the compact set alone.
    pub const fn for_compact(self, name: &'static str, description: &'static str, twin: &'static str) -> Self {
        Self { name, description, standard: Offer::Never, compact: Offer::AtFirst, twin: Some(twin), ..self }
    }

    pub fn offer(&self, toolset: Toolset) -> Offer {
        if toolset == Toolset::Compact { self.compact } else { self.standard }
    }
}

pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const DECLARATION: Declaration;

    fn run(self, call: &Call<'_>) -> impl Future<Output = Result<CallResult, Halt>> + Send;
}

type Runner = for<'call> fn(&'call str, &'call Call<'call>) -> BoxFuture<'call, Result<CallResult, Halt>>;

/// A tool with its type put away.
pub struct Entry {
    pub declaration: Declaration,
    pub parameters: fn() -> Value,
    pub run: Runner,
}

impl Entry {
    pub const fn of<T: Tool>() -> Self {
        Self {
            declaration: T::DECLARATION,
            parameters: parameters::<T>,
            run: |arguments, call| Box::pin(async move { parse::<T>(arguments)?.run(call).await }),
        }
    }
}

fn parameters<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut parameters = settings.into_generator().into_root_schema_for::<T>().to_value();
    simplify(&mut parameters);
    parameters.as_object_mut().map(|schema| schema.shift_remove("description"));
    parameters
}

fn bad_call<T: Tool>(problem: String) -> Error {
    let hint = format!("Nothing ran. Call it again; it takes {}.", argument_names(&parameters::<T>()));
    bad_request(format!("The arguments of {} {problem}.", T::DECLARATION.name), hint)
}

fn parse<T: Tool>(arguments: &str) -> Result<T, Error> {
    match serde_json::from_str(arguments) {
        Ok(value) => from_value(value),
        Err(error) if error.is_eof() => Err(bad_call::<T>("were cut off before their end".to_owned())),
        Err(error) => Err(bad_call::<T>(format!("are not valid JSON: {error}"))),
    }
}

pub fn from_value<T: Tool>(arguments: Value) -> Result<T, Error> {
    if !arguments.is_object() {
        return Err(bad_call::<T>("are not a JSON object".to_owned()));
    }
    serde_path_to_error::deserialize(arguments).map_err(|error| match error.path().to_string() {
        path if path == "." => bad_call::<T>(format!("are wrong: {}", error.inner())),
        path => bad_call::<T>(format!("are wrong at `{path}`: {}", error.inner())),
    })
}

/// Leaves the plain subset of JSON Schema that every server's grammar takes.
fn simplify(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, _| !["title", "format", "minimum", "default", "additionalProperties"].contains(&key.as_str()));
    if let Some(kind) = schema.get("type").and_then(|kinds| kinds.get(0)).cloned() {
        schema.insert("type".to_owned(), kind);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(simplify);
    }
    schema.get_mut("items").into_iter().for_each(simplify);
}

pub fn is_required(schema: &Value, name: &str) -> bool {
    schema["required"].as_array().is_some_and(|names| names.contains(&name.into()))
}

fn argument_names(schema: &Value) -> String {
    let names = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
    let describe = |name: &String| format!("{name}{}", if is_required(schema, name) { " (required)" } else { "" });
    names.map(describe).collect::<Vec<_>>().join(", ")
}
