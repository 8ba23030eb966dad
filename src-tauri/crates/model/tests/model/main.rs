mod chat;
mod complaints;
mod streams;
mod text_calls;

use std::cell::RefCell;

use belay_model::{ModelError, Piece, Reply, ReplyReader, ToolSchema};
use belay_protocol::Api;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn stream_of(events: impl IntoIterator<Item = Value>) -> String {
    events.into_iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// The reply, and the text that was shown while it streamed.
fn read<'stream>(api: Api, chunks: impl IntoIterator<Item = &'stream [u8]>) -> Result<(Reply, String), ModelError> {
    let parameters = json!({ "properties": { "text": { "type": "string" }, "count": { "type": "integer" } } });
    let (tools, shown) =
        ([ToolSchema { name: "write".into(), description: "".into(), parameters }], RefCell::new(String::new()));
    let on_piece = |piece: Piece<'_>| {
        if let Piece::Text(text) = piece {
            shown.borrow_mut().push_str(text);
        }
    };
    let mut reader = ReplyReader::new(api, &tools);
    chunks.into_iter().try_for_each(|chunk| reader.push(chunk, &on_piece).map(drop))?;
    Ok((reader.finish(&on_piece)?, shown.take()))
}

fn calls_of(reply: &Reply) -> Vec<String> {
    reply.calls.iter().map(|call| format!("{} {}", call.name, call.arguments)).collect()
}
