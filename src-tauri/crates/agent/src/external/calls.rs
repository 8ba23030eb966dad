//! An agent's call, which it tells of in pieces.

use std::path::Path;
use std::time::Instant;

use belay_process::cut_middle;
use belay_protocol::*;
use belay_workspace::FileChange;
use serde_json::{Map, Value, json};

use crate::context::Context;
use crate::edit_detail::edit_detail;
use crate::mcp::read_result;
use crate::ports::CallResult;

const KINDS: [&str; 8] = ["read", "edit", "delete", "move", "search", "execute", "think", "fetch"];

pub struct TheirCall {
    /// Each as it was last given.
    fields: Map<String, Value>,
    /// As the record has it, once it is there.
    pub recorded: Option<ToolCall>,
    pub began: Option<Instant>,
    /// The output that has gone out as events.
    pub shown: String,
    pub was_denied: bool,
    pub has_ended: bool,
}

impl TheirCall {
    pub fn new() -> Self {
        Self {
            fields: Map::new(),
            recorded: None,
            began: None,
            shown: String::new(),
            was_denied: false,
            has_ended: false,
        }
    }

    pub fn learn(&mut self, update: Value) {
        if let Value::Object(fields) = update {
            self.fields.extend(fields.into_iter().filter(|(_, value)| !value.is_null()));
        }
    }

    pub fn end(&mut self) {
        (self.fields, self.shown, self.has_ended) = (Map::new(), String::new(), true);
    }

    fn field(&self, name: &str) -> &Value {
        self.fields.get(name).unwrap_or(&Value::Null)
    }

    pub fn status(&self) -> &str {
        self.field("status").as_str().unwrap_or("pending")
    }

    /// Some agents tell of a call while their model is still writing its input.
    pub fn awaits_input(&self) -> bool {
        self.field("rawInput").as_object().is_some_and(Map::is_empty) && self.items("content").next().is_none()
    }

    fn kind(&self) -> &str {
        self.field("kind").as_str().filter(|kind| KINDS.contains(kind)).unwrap_or("other")
    }

    pub fn may_write(&self) -> bool {
        !matches!(self.kind(), "read" | "search" | "think" | "fetch")
    }

    fn command(&self) -> Option<String> {
        match &self.field("rawInput")["command"] {
            Value::String(command) => Some(command.clone()),
            Value::Array(words) => shlex::try_join(words.iter().filter_map(Value::as_str)).ok(),
            _ => None,
        }
    }

    fn title(&self) -> &str {
        self.field("title").as_str().unwrap_or(self.kind())
    }

    /// The command, or else the agent's own words for it.
    pub fn label(&self) -> String {
        self.command().unwrap_or_else(|| self.title().to_owned())
    }

    fn items(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.field(name).as_array().into_iter().flatten()
    }

    fn paths(&self, context: &Context) -> Vec<String> {
        let mut paths: Vec<_> =
            self.items("locations").chain(self.items("content")).filter_map(|item| name_of(item, context)).collect();
        paths.dedup();
        paths
    }

    /// Without its id.
    pub fn as_call(&self, context: &Context) -> ToolCall {
        let mut arguments = json!({ "title": self.title(), "paths": self.paths(context), "command": self.command(), "input": self.field("rawInput") });
        arguments
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|_, value| ![json!(null), json!([]), json!({})].contains(value)));
        ToolCall {
            id: String::new(),
            name: format!("external_{}", self.kind()),
            arguments: arguments.to_string(),
            extra: Map::new(),
        }
    }

    fn edits(&self, context: &Context) -> Vec<EditDetail> {
        let edit = |item: &Value| {
            let [before, after] =
                ["oldText", "newText"].map(|side| item[side].as_str().map(|text| text.as_bytes().to_vec()));
            Some(edit_detail(
                &FileChange { name: name_of(item, context)?, before, after, ..FileChange::default() },
                context,
            ))
        };
        self.items("content").filter(|item| item["type"] == "diff").filter_map(edit).collect()
    }

    pub fn question(&self, agent: &str, context: &Context) -> ApprovalRequest {
        let (deed, paths) = (self.command().map_or("do this", |_| "run this command"), self.paths(context));
        let edits = self.edits(context);
        let subject = self.command().unwrap_or_else(|| {
            let mut lines = vec![self.title().to_owned()];
            // A diff says it all. Anything else is approved by its input and what the agent shows with it.
            if edits.is_empty() {
                lines.extend(paths.into_iter().filter(|path| !self.title().contains(path)));
                let (shown, inputs) = (self.output(), self.field("rawInput").as_object().into_iter().flatten());
                let inputs =
                    inputs.map(|(name, value)| (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
                lines.extend(
                    inputs.filter(|(_, value)| *value != shown).map(|(name, value)| format!("{name}: {value}")),
                );
                lines.extend(Some(shown).filter(|shown| !shown.is_empty()));
            }
            lines.join("\n")
        });
        ApprovalRequest {
            title: format!("Let {agent} {deed}?"),
            subject: cut_middle(&subject, 16 << 10),
            reason: format!("{agent} asks first. It runs outside Belay's sandbox."),
            edits,
            ..ApprovalRequest::default()
        }
    }

    pub fn output(&self) -> String {
        self.items("content").filter_map(|item| item["content"]["text"].as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn result(&self, context: &Context) -> CallResult {
        let outcome = match self.status() {
            _ if self.was_denied => Outcome::Denied,
            "completed" => Outcome::Done,
            "failed" if !context.stop.is_cancelled() => Outcome::Failed,
            _ => Outcome::Interrupted,
        };
        // Its content blocks are MCP's.
        let blocks: Vec<_> = self.items("content").filter_map(|item| item.get("content")).collect();
        let content = (!blocks.is_empty()).then(|| read_result(&json!({ "content": blocks })));
        let (text, image) = match (content, self.field("rawOutput")) {
            (Some(content), _) => (content.text, content.image),
            (None, Value::Null) if outcome == Outcome::Interrupted => {
                ("The round ended before this call finished.".to_owned(), None)
            }
            (None, Value::Null) if outcome == Outcome::Denied => ("The user did not allow it.".to_owned(), None),
            (None, Value::Null) => (String::new(), None),
            (None, raw) => {
                (raw.as_str().or(raw["output"].as_str()).map_or_else(|| format!("{raw:#}"), str::to_owned), None)
            }
        };
        let mut result = CallResult {
            duration: self.began.map(|began| began.elapsed()).unwrap_or_default(),
            ..CallResult::new(outcome, text)
        };
        result.detail.image = image;
        result.detail.edits = if outcome == Outcome::Done { self.edits(context) } else { Vec::new() };
        result
    }
}

/// From the session's folder, where it lies there. None for that folder itself.
fn name_of(item: &Value, context: &Context) -> Option<String> {
    let given = item["path"].as_str()?;
    match context.roots.main().paths.relative(Path::new(given)) {
        Some(path) => (!path.is_root()).then(|| path.to_string()),
        None => Some(given.to_owned()),
    }
}

/// A plan, as the checklist that Belay's own agents keep.
pub fn todos_of(plan: &Value) -> Vec<Todo> {
    let todo = |entry: &Value| {
        let status = serde_json::from_value(entry["status"].clone()).unwrap_or(TodoStatus::Pending);
        Some(Todo { content: cut_middle(entry["content"].as_str()?, 500), status })
    };
    plan["entries"].as_array().into_iter().flatten().filter_map(todo).take(100).collect()
}
