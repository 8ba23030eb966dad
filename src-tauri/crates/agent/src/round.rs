//! One prompt and all that follows from it. Every call gets a result, however the round ends.

use std::time::Duration;

use belay_model::{Model, ModelError, Piece, Reply, Request};
use belay_protocol::{Error, EventBody, Outcome, Stop, ToolCall};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::conversation::Conversation;
use crate::ports::{CallResult, EventSink, ToolExecutor};

const PIECE_INTERVAL: Duration = Duration::from_millis(40);
const MOST_RETRIES: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Limits {
    /// How many replies of one round may call tools.
    pub max_tool_rounds: u32,
    pub one_call_at_a_time: bool,
}

pub struct Round<'round> {
    pub number: u32,
    pub model: &'round dyn Model,
    pub tools: &'round dyn ToolExecutor,
    pub sink: &'round dyn EventSink,
    pub limits: Limits,
    pub stop: &'round CancellationToken,
    /// Ends with this round's prompt.
    pub conversation: Conversation,
}

/// Text that has streamed, and how much of each kind has gone out as events.
#[derive(Default)]
struct Streamed {
    reply: Reply,
    sent: (usize, usize),
}

impl Round<'_> {
    pub async fn run(mut self) -> Result<Stop, Error> {
        for _ in 0..self.limits.max_tool_rounds {
            let Reply { text, reasoning, mut calls, usage, cut_short } = self.next_reply().await?;
            if self.limits.one_call_at_a_time {
                calls.truncate(1);
            }
            self.conversation.name_calls(&mut calls);
            let is_empty = text.trim().is_empty() && calls.is_empty();
            if !is_empty || !reasoning.is_empty() {
                self.record(EventBody::Reply { text, reasoning, calls: calls.clone(), usage })?;
            }
            for call in &calls {
                let result = if self.stop.is_cancelled() {
                    CallResult::new(Outcome::Interrupted, "The user stopped the round before this call ran.")
                } else {
                    self.tools.execute(call).await?
                };
                self.record(call_end(call, result))?;
            }
            if self.stop.is_cancelled() {
                return Ok(Stop::Cancelled);
            }
            if calls.is_empty() {
                let problem = match (cut_short, is_empty) {
                    (true, _) => "The model ran into its limit on output, so this reply is cut short.",
                    (false, true) => "The model's reply was empty.",
                    (false, false) => return Ok(Stop::Done),
                };
                self.record(EventBody::Warning { message: problem.to_owned() })?;
                return Ok(Stop::Done);
            }
        }
        Ok(Stop::Limit)
    }

    fn record(&mut self, event: EventBody) -> Result<(), Error> {
        self.conversation.apply(self.number, self.sink.emit(event)?);
        Ok(())
    }

    /// After a stop, the text so far and no call.
    async fn next_reply(&mut self) -> Result<Reply, Error> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            let error = match self.stream_reply().await? {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            if error.may_be_about_images() && self.conversation.has_images() {
                self.record(EventBody::ImagesDropped)?;
                self.record(EventBody::Warning {
                    message: format!("The request is sent again without its images. {error}"),
                })?;
                continue;
            }
            let Some(asked_wait) = error.passing().filter(|_| attempt <= MOST_RETRIES) else {
                return Err(error.into());
            };
            let wait = asked_wait.unwrap_or(Duration::from_millis(250 << attempt)).min(LONGEST_WAIT);
            self.sink.emit(EventBody::Retry {
                reason: error.to_string(),
                wait_ms: wait.as_millis() as u64,
                attempt,
            })?;
            if self.stop.run_until_cancelled(sleep(wait)).await.is_none() {
                return Ok(Reply::default());
            }
        }
    }

    async fn stream_reply(&self) -> Result<Result<Reply, ModelError>, Error> {
        let (streamed, arrived) = (Mutex::new(Streamed::default()), Notify::new());
        let on_piece = |piece: Piece<'_>| {
            match piece {
                Piece::Text(text) => streamed.lock().reply.text += text,
                Piece::Reasoning(text) => streamed.lock().reply.reasoning += text,
            }
            arrived.notify_one();
        };
        let publish = async {
            loop {
                arrived.notified().await;
                sleep(PIECE_INTERVAL).await;
                let piece = streamed.lock().take_piece();
                if let Some(Err(error)) = piece.map(|piece| self.sink.emit(piece)) {
                    return error;
                }
            }
        };
        let tools = self.tools.schemas();
        let request = Request {
            messages: self.conversation.messages(),
            tools: &tools,
            one_call_at_a_time: self.limits.one_call_at_a_time,
        };
        tokio::select! {
            biased;
            () = self.stop.cancelled() => Ok(Ok(std::mem::take(&mut streamed.lock().reply))),
            error = publish => Err(error),
            reply = self.model.reply(request, &on_piece) => Ok(reply),
        }
    }
}

impl Streamed {
    fn take_piece(&mut self) -> Option<EventBody> {
        let (text, reasoning) =
            (self.reply.text[self.sent.0..].to_owned(), self.reply.reasoning[self.sent.1..].to_owned());
        self.sent = (self.reply.text.len(), self.reply.reasoning.len());
        (!text.is_empty() || !reasoning.is_empty()).then_some(EventBody::ReplyPiece { text, reasoning })
    }
}

fn call_end(call: &ToolCall, result: CallResult) -> EventBody {
    EventBody::CallEnd {
        call: call.id.clone(),
        tool: call.name.clone(),
        outcome: result.outcome,
        result: result.text,
        duration_ms: result.duration.as_millis() as u64,
        detail: Box::new(result.detail),
    }
}

/// The result for a call whose round broke down around it.
pub fn interrupted_call(call: &ToolCall) -> EventBody {
    let text = "The round ended before this call finished. It may have run in part: check before you repeat it.";
    call_end(call, CallResult::new(Outcome::Interrupted, text))
}
