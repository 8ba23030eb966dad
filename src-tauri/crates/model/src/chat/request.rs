use belay_protocol::ToolCall;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::conversation::{Message, Request};

pub fn body(model: &str, request: Request<'_>) -> Vec<u8> {
    let mut body = json!({ "model": model, "stream": true, "stream_options": { "include_usage": true } });
    let is_result = |message: &Message| matches!(message, Message::ToolResult { .. });
    let groups = request.messages.chunk_by(|one, next| is_result(one) && is_result(next));
    body["messages"] = groups.flat_map(|group| group.iter().map(message).chain(images(group))).collect();
    if !request.tools.is_empty() {
        body["tools"] = (request.tools.iter())
            .map(|tool| {
                let function =
                    json!({ "name": tool.name, "description": tool.description, "parameters": tool.parameters });
                json!({ "type": "function", "function": function })
            })
            .collect();
        if request.one_call_at_a_time {
            body["parallel_tool_calls"] = false.into();
        }
    }
    body.to_string().into_bytes()
}

fn message(message: &Message) -> Value {
    match message {
        Message::System(text) => json!({ "role": "system", "content": text }),
        Message::User(text) => json!({ "role": "user", "content": text }),
        Message::ToolResult { call, text, .. } => json!({ "role": "tool", "tool_call_id": call, "content": text }),
        Message::Assistant(reply) => {
            let mut message = json!({ "role": "assistant", "content": reply.text });
            if !reply.calls.is_empty() {
                message["tool_calls"] = reply.calls.iter().map(call).collect();
                if !reply.reasoning.is_empty() {
                    message["reasoning_content"] = reply.reasoning.as_str().into();
                }
            }
            message
        }
    }
}

/// A tool's message holds only text, and nothing may come between the results of one reply, so
/// their images follow them as the user's.
fn images(results: &[Message]) -> Option<Value> {
    let part = |message: &Message| {
        let Message::ToolResult { image: Some(image), .. } = message else { return None };
        Some(
            json!({ "type": "image_url", "image_url": { "url": format!("data:{};base64,{}", image.media_type, image.data) } }),
        )
    };
    let lead = json!({ "type": "text", "text": "[Note from Belay] The images that you read, in order:" });
    let parts: Vec<Value> = [lead].into_iter().chain(results.iter().filter_map(part)).collect();
    (parts.len() > 1).then(|| json!({ "role": "user", "content": parts }))
}

fn call(call: &ToolCall) -> Value {
    // Servers parse the history's arguments too, and one broken call would fail every later request.
    let is_object =
        call.arguments.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(&call.arguments).is_ok();
    let mut value = Value::Object(call.extra.clone());
    value["id"] = call.id.as_str().into();
    value["type"] = "function".into();
    value["function"] = json!({ "name": call.name, "arguments": if is_object { &call.arguments } else { "{}" } });
    value
}
