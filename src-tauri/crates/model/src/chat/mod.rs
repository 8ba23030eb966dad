//! The OpenAI Chat Completions protocol, as hosted and local servers speak it.

mod assembler;
mod request;

pub use assembler::ReplyAssembler;
use futures_util::future::BoxFuture;
use reqwest::header::CONTENT_TYPE;

use crate::conversation::{Model, Piece, Reply, Request};
use crate::endpoint::Endpoint;
use crate::error::ModelError;
use crate::server_events::EventParser;

const LONGEST_STREAM: usize = 256 << 20;

pub struct ChatCompletions {
    pub endpoint: Endpoint,
    pub model: String,
}

impl Model for ChatCompletions {
    fn reply<'round>(
        &'round self,
        request: Request<'round>,
        on_piece: &'round (dyn Fn(Piece<'_>) + Sync),
    ) -> BoxFuture<'round, Result<Reply, ModelError>> {
        Box::pin(async move {
            let mut response = self.endpoint.post("chat/completions", request::body(&self.model, request)).await?;
            let mut assembler = ReplyAssembler::default();
            let kind = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
            // Some servers answer whole, whatever was asked. A web page is a wrong address.
            if kind.starts_with("application/json") || kind.starts_with("text/html") {
                assembler.push(&String::from_utf8_lossy(&self.endpoint.whole_body(response).await?), on_piece)?;
                return assembler.finish();
            }
            let (mut parser, mut received) = (EventParser::default(), 0);
            while !assembler.is_done() {
                let bytes = match self.endpoint.next_bytes(&mut response).await {
                    Ok(Some(bytes)) => bytes,
                    Err(error) if !assembler.has_finish_reason() => return Err(error),
                    Ok(None) | Err(_) => break,
                };
                received += bytes.as_ref().len();
                if received > LONGEST_STREAM {
                    return Err(ModelError::Malformed(format!("it is longer than {} MiB.", LONGEST_STREAM >> 20)));
                }
                parser.push(bytes.as_ref()).iter().try_for_each(|event| assembler.push(event, on_piece))?;
            }
            // Half an event is no error of its own: `finish` says that the reply broke off.
            match parser.finish().map(|event| assembler.push(&event, on_piece)) {
                Some(Err(error @ ModelError::Reported(_))) => Err(error),
                _ => assembler.finish(),
            }
        })
    }
}
