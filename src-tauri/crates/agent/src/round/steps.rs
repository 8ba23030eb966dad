//! The loop: a request, its calls, and the next request.

use belay_model::{Ending, Reply, Request};
use belay_protocol::{Error, EventBody, Limit, Outcome, ToolCall};
use futures_util::{FutureExt, StreamExt, stream};

use super::asking::Showing;
use super::repetition::Repetition;
use super::state::{Ended, Round, call_end};
use crate::conversation::tokens_of_tools;
use crate::ports::CallResult;

const MOST_AT_ONCE: usize = 8;
const MOST_OVERFLOWS: u32 = 3;
/// Below this, a count of tokens says nothing about a server's window.
const SMALLEST_WINDOW: u64 = 1000;

#[derive(Default)]
struct Progress {
    tool_rounds: u32,
    has_answered: bool,
    warned_of_cutting: bool,
    repetition: Repetition,
}

impl Round<'_> {
    pub async fn run(mut self) -> Result<Ended, Error> {
        let mut progress = Progress::default();
        loop {
            if self.supervisor.has_spent_its_limit()? {
                return Ok(Ended::Limit(Limit::Spending));
            }
            for message in self.supervisor.take_messages() {
                self.record(EventBody::MessageDelivered { message })?;
                (progress.tool_rounds, progress.repetition) = Default::default();
            }
            let calls = self.next_calls(&mut progress).await?;
            self.run_calls(&calls, &mut progress.repetition).await?;
            let goes_on = !calls.is_empty() || self.has_more_to_say().await?;
            progress.tool_rounds += u32::from(!calls.is_empty());
            match () {
                () if self.stop.is_cancelled() => return Ok(Ended::Cancelled),
                () if !goes_on => return Ok(Ended::Done),
                () if self.supervisor.has_messages() => {}
                () if progress.repetition.is_stuck() => return Ok(Ended::Limit(Limit::Loop)),
                () if progress.tool_rounds >= self.limits.max_tool_rounds => {
                    return Ok(Ended::Limit(Limit::ToolRounds));
                }
                () => {}
            }
        }
    }

    /// The model is done. The user may have said more, and a subagent may have yet to report.
    async fn has_more_to_say(&mut self) -> Result<bool, Error> {
        if self.stop.is_cancelled() || self.supervisor.has_messages() {
            return Ok(!self.stop.is_cancelled());
        }
        let mut reports = self.tools.outstanding_reports();
        let text = match reports.as_mut().now_or_never() {
            Some(text) => text,
            None => {
                self.sink.emit(EventBody::Waiting { message: "Waiting for a subagent".to_owned() })?;
                tokio::select! {
                    text = reports => text,
                    () = self.supervisor.message_arrived() => return Ok(true),
                    () = self.stop.cancelled() => None,
                }
            }
        };
        text.map(|text| self.record(EventBody::ModelTold { text })).transpose().map(|told| told.is_some())
    }

    /// Asks the model, and records its reply.
    async fn next_calls(&mut self, progress: &mut Progress) -> Result<Vec<ToolCall>, Error> {
        let (mut reply, tools) = self.next_reply(progress.has_answered).await?;
        progress.has_answered = true;
        self.learn_window(reply.window)?;
        match reply.ending {
            Ending::Refused => reply.calls.clear(),
            _ if self.limits.one_call_at_a_time => reply.calls.truncate(1),
            _ => {}
        }
        self.conversation.name_calls(&mut reply.calls);
        let sent = self.conversation.gauge().estimate() + tools;
        let context = Some(self.conversation.gauge().with_reply(&reply).read(tools, self.window()));
        let Reply { text, reasoning, calls, usage, ending, native, .. } = reply;
        let is_empty = text.trim().is_empty() && calls.is_empty();
        if !is_empty || !reasoning.is_empty() || usage.is_some() {
            self.record(EventBody::Reply { text, reasoning, calls: calls.clone(), usage, context, native })?;
        }
        let was_cut = |counted: &u64| {
            self.limits.is_local
                && self.window().tokens == self.limits.window.tokens
                && (SMALLEST_WINDOW..sent / 5 * 3).contains(counted)
        };
        if let Some(counted) = usage.map(|usage| usage.input_tokens).filter(was_cut)
            && !std::mem::replace(&mut progress.warned_of_cutting, true)
        {
            self.warn(format!(
                "The server counted {counted} tokens of about {sent}, so it probably cuts the conversation to a smaller \
                 context window. Raise the window in the server, and set it in Settings or as context_window."
            ))?;
        }
        match ending {
            _ if !calls.is_empty() || self.stop.is_cancelled() => {}
            Ending::CutShort => self.warn("The model ran into its limit on output, so this reply is cut short.")?,
            Ending::Refused => self.warn("The model or its provider's filter declined to go on.")?,
            Ending::Whole if is_empty => self.warn("The model's reply was empty.")?,
            Ending::Whole => {}
        }
        Ok(calls)
    }

    /// With the tokens that the tools took. After a stop, the text so far and no call.
    async fn next_reply(&mut self, has_answered: bool) -> Result<(Reply, u64), Error> {
        let mut tools = self.tools.schemas();
        let (mut tokens, mut overflows) = (tokens_of_tools(&tools), 0);
        self.compact_if_full(tokens).await?;
        loop {
            let request = Request {
                messages: self.conversation.messages(),
                edition: Some(self.conversation.edition()),
                tools: &tools,
                one_call_at_a_time: self.limits.one_call_at_a_time,
            };
            let showing = Showing { pieces: true, has_answered, may_drop_images: true };
            let error = match self.ask(request, showing).await? {
                Ok(reply) => return Ok((reply, tokens)),
                Err(error) => error,
            };
            let sent: Vec<&str> = tools.iter().map(|tool| &*tool.name).collect();
            let refused = error.refused_tools(&sent, |name| name.starts_with(crate::mcp::PREFIX));
            if !refused.is_empty() {
                let names: Vec<_> = refused.into_iter().map(|place| tools[place].name.to_string()).collect();
                self.tools.set_aside(&names, &format!("The provider refused its schema. {error}"));
                self.record(EventBody::ToolsSetAside { tools: names })?;
                tools = self.tools.schemas();
                tokens = tokens_of_tools(&tools);
                continue;
            }
            overflows += 1;
            if let Some(stated) = error.overflow()
                && overflows <= MOST_OVERFLOWS
                && self.compact_after_overflow(stated, tokens, overflows).await?
            {
                continue;
            }
            if !(error.may_be_about_images() || error.overflow().is_some()) || !self.conversation.has_images() {
                return Err(error.into());
            }
            // They are given up only once they have proved to be the cause.
            let messages = self.conversation.without_images();
            let request = Request {
                messages: &messages,
                edition: None,
                tools: &tools,
                one_call_at_a_time: self.limits.one_call_at_a_time,
            };
            let reply = self.ask(request, Showing { may_drop_images: false, ..showing }).await??;
            if !self.stop.is_cancelled() {
                self.record(EventBody::ImagesDropped { speaker: self.limits.speaker.clone() })?;
                self.warn(format!("The request was sent again without its images. {error}"))?;
            }
            return Ok((reply, tokens));
        }
    }

    /// Neighbours that depend on nothing run side by side. Results are recorded in the order of the calls.
    async fn run_calls(&mut self, calls: &[ToolCall], repetition: &mut Repetition) -> Result<(), Error> {
        let (tools, stop, window) = (self.tools, self.stop, self.window().tokens);
        for group in calls.chunk_by(|one, next| tools.may_run_together(one, next)) {
            // A byte for each token of the window is about a quarter of it.
            let room = window as usize * 2 / group.len().clamp(2, 3);
            let run = |call| async move {
                match stop.is_cancelled() {
                    true => {
                        Ok(CallResult::new(Outcome::Interrupted, "The user stopped the round before this call ran."))
                    }
                    false => tools.execute(call, room).await,
                }
            };
            let mut results = stream::iter(group.iter().map(run).collect::<Vec<_>>()).buffered(MOST_AT_ONCE);
            for call in group {
                let Some(mut result) = results.next().await.transpose()? else { break };
                if let Some(remark) = repetition.observe(call, &result, tools.only_reads(call)) {
                    result.text += &format!("\n\n[Note from Belay] {remark}");
                }
                self.record(call_end(call, result))?;
            }
        }
        Ok(())
    }
}
