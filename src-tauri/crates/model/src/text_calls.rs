//! Calls that a model wrote into its text, because its server did not recognise them.

use belay_protocol::ToolCall;
use serde_json::Value;

pub const OPENING: &str = "<tool_call>";
const CLOSING: &str = "</tool_call>";

/// The text without its calls, and the calls. One that is quoted as code is only an example.
pub fn extract(text: &str) -> (String, Vec<ToolCall>) {
    let (mut prose, mut calls, mut rest) = (String::new(), Vec::new(), text);
    let mut backticks = 0;
    while let Some((before, after)) = rest.split_once(OPENING) {
        prose += before;
        backticks += before.matches('`').count();
        match read_call(after).filter(|_| backticks % 2 == 0) {
            Some((call, length)) => {
                calls.push(call);
                rest = &after[length..];
            }
            None => {
                prose += OPENING;
                rest = after;
            }
        }
    }
    prose += rest;
    (if calls.is_empty() { prose } else { prose.trim().to_owned() }, calls)
}

/// A call, and the length of text that it takes.
fn read_call(text: &str) -> Option<(ToolCall, usize)> {
    let call = |name: &str, arguments| ToolCall {
        id: String::new(),
        name: name.to_owned(),
        arguments,
        extra: Default::default(),
    };
    // Reading the JSON first lets its strings hold the closing tag.
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    if let Some(Ok(value)) = values.next() {
        let arguments = match value.get("arguments").or(value.get("parameters")) {
            Some(Value::String(encoded)) => encoded.clone(),
            Some(object) => object.to_string(),
            None => "{}".to_owned(),
        };
        let after = &text[values.byte_offset()..];
        let after = after.trim_start().strip_prefix(CLOSING).unwrap_or(after);
        return Some((call(value["name"].as_str()?, arguments), text.len() - after.len()));
    }
    // A broken call goes on with its broken JSON, so that it fails and the model is told why.
    let (body, length) = text.find(CLOSING).map_or((text, text.len()), |end| (&text[..end], end + CLOSING.len()));
    let name = body.trim_start().strip_prefix('{')?.split_once("\"name\"")?.1.split('"').nth(1)?;
    Some((call(name, body.trim().to_owned()), length))
}
