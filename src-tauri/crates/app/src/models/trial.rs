//! "Test connection": one small request that shows whether a model can do an agent's work.

use std::time::Instant;

use belay_model::{Message, Piece, Request, ToolSchema};
use belay_protocol::{ConnectionTest, Error, ErrorCode};
use parking_lot::Mutex;
use serde_json::json;

use super::choice::ChosenModel;
use crate::Result;

pub async fn try_model(chosen: &ChosenModel) -> Result<ConnectionTest> {
    let parameters = json!({ "type": "object", "properties": { "word": { "type": "string" } }, "required": ["word"] });
    let tools = [ToolSchema { name: "confirm".into(), description: "Confirm the connection.".into(), parameters }];
    let messages = [Message::user("Call the tool confirm with the word \"ready\". Say nothing else.")];
    let request = Request { messages: &messages, edition: None, tools: &tools, one_call_at_a_time: false };
    let (warnings, started) = (Mutex::new(Vec::new()), Instant::now());
    let on_piece = |piece: Piece<'_>| {
        if let Piece::Warning(text) = piece {
            warnings.lock().push(text.to_owned());
        }
    };
    let problem = match chosen.model.reply(request, &on_piece).await.map_err(Error::from) {
        Ok(reply) if reply.calls.is_empty() => Some(
            "The model answered, but did not call the tool that it was asked to. An agent works only through tools."
                .to_owned(),
        ),
        Ok(_) => None,
        Err(error) if error.code == ErrorCode::NoTools => Some(error.to_string()),
        Err(error) => return Err(error),
    };
    let calls_tools = problem.is_none();
    let warnings = problem.into_iter().chain(warnings.into_inner()).collect();
    Ok(ConnectionTest {
        model: chosen.name.clone(),
        milliseconds: started.elapsed().as_millis() as u64,
        calls_tools,
        warnings,
    })
}
