use belay_protocol::{Image, Native, ToolCall, Usage};
use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::error::ModelError;

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// Only ever the first.
    System(String),
    User {
        text: String,
        images: Vec<Image>,
    },
    Assistant(Reply),
    ToolResult {
        call: String,
        text: String,
        image: Option<Image>,
        failed: bool,
    },
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into(), images: Vec::new() }
    }

    pub fn images(&self) -> &[Image] {
        match self {
            Self::User { images, .. } => images,
            Self::ToolResult { image, .. } => image.as_slice(),
            Self::System(_) | Self::Assistant(_) => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Whole,
    /// The model ran into its limit on output.
    CutShort,
    /// The provider's filter, or the model itself, declined to go on.
    Refused,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    /// Their ids are the provider's, and may be empty or repeated.
    pub calls: Vec<ToolCall>,
    pub usage: Option<Usage>,
    pub ending: Ending,
    pub native: Native,
    /// The context window, where the server had to be asked for it.
    pub window: Option<u64>,
}

pub struct ToolSchema {
    pub name: std::borrow::Cow<'static, str>,
    pub description: std::borrow::Cow<'static, str>,
    pub parameters: Value,
}

#[derive(Clone, Copy)]
pub struct Request<'round> {
    pub messages: &'round [Message],
    /// Law: of two requests to one model that have the same edition, the later one's messages
    /// begin with the earlier one's. None for a request that stands alone.
    pub edition: Option<u32>,
    pub tools: &'round [ToolSchema],
    pub one_call_at_a_time: bool,
}

/// A part of a reply, as it streams.
pub enum Piece<'text> {
    Text(&'text str),
    Reasoning(&'text str),
    /// Why the reply is slow to begin.
    Waiting(&'text str),
    /// Something about the request that the user should know.
    Warning(&'text str),
}

pub trait Model: Send + Sync {
    /// Dropping the future ends the request.
    fn reply<'round>(
        &'round self,
        request: Request<'round>,
        on_piece: &'round (dyn Fn(Piece<'_>) + Sync),
    ) -> BoxFuture<'round, Result<Reply, ModelError>>;
}
