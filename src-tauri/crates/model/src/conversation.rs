use belay_protocol::{Image, ToolCall, Usage};
use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::error::ModelError;

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    System(String),
    User(String),
    Assistant(Reply),
    ToolResult { call: String, text: String, image: Option<Image> },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    /// Their ids are the provider's, and may be empty or repeated.
    pub calls: Vec<ToolCall>,
    pub usage: Option<Usage>,
    /// The model ran into its limit on output.
    pub cut_short: bool,
}

pub struct ToolSchema {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: Value,
}

#[derive(Clone, Copy)]
pub struct Request<'round> {
    pub messages: &'round [Message],
    pub tools: &'round [ToolSchema],
    pub one_call_at_a_time: bool,
}

/// A part of a reply, as it streams.
pub enum Piece<'text> {
    Text(&'text str),
    Reasoning(&'text str),
}

pub trait Model: Send + Sync {
    /// Dropping the future ends the request.
    fn reply<'round>(
        &'round self,
        request: Request<'round>,
        on_piece: &'round (dyn Fn(Piece<'_>) + Sync),
    ) -> BoxFuture<'round, Result<Reply, ModelError>>;
}
