//! A round of an external agent, as the events of any other. Its folders are scanned from before its start to its end, so
//! Keep and Undo cover whatever it changes and however it does so.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use agent_client_protocol::v1::Responder;
use belay_history::CommandStep;
use belay_protocol::*;
use futures_util::future::BoxFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};
use serde_json::{Value, json};
use tokio::time::sleep_until;

use super::calls::{TheirCall, todos_of};
use super::link::{Incoming, Link, no_answer};
use super::links::ExternalAgents;
use super::prompt::blocks;
use crate::blocking::blocking;
use crate::call::{Call, Effect, Halt, Surroundings, Watch};
use crate::context::{Context, LARGEST_RESULT};
use crate::conversation::Conversation;
use crate::ports::{Approver, CallResult, Decision, EventSink, Supervisor};
use crate::round::{Ended, call_end};

const BATCH: Duration = Duration::from_millis(40);
const STOP_PATIENCE: Duration = Duration::from_secs(5);
/// How long after its last call, and a crash of Belay, what changes may still be its work.
const WATCHED: Duration = Duration::from_secs(600);
const LONGEST_REPLY: usize = 8 << 20;
const MOST_CALLS: usize = 10_000;

pub struct ExternalRound<'round> {
    pub agent: &'round ExternalAgent,
    pub agents: &'round Arc<ExternalAgents>,
    pub context: Arc<Context>,
    pub sink: &'round dyn EventSink,
    pub approver: &'round dyn Approver,
    pub supervisor: &'round dyn Supervisor,
    /// Ends with this round's prompt.
    pub conversation: Conversation,
}

/// A question that the user has answered: the agent's id for its call, its options, and where the answer goes.
type Answered = (String, Value, Responder, Result<Decision, Error>);

struct Turn<'round> {
    round: ExternalRound<'round>,
    steps: Vec<CommandStep>,
    calls: HashMap<String, TheirCall>,
    /// Since its last call: text and reasoning, and how much of each has gone out as events.
    said: [(String, usize); 2],
    /// The agent's id for the message that it is writing.
    message: Value,
    questions: FuturesUnordered<BoxFuture<'round, Answered>>,
    /// What the user said with a refusal. The protocol has no place for it, so it is the next prompt.
    notes: Vec<Steering>,
}

impl ExternalRound<'_> {
    pub async fn run(self) -> Result<Ended, Error> {
        let whole = ToolCall {
            id: String::new(),
            name: self.agent.name.clone(),
            arguments: String::new(),
            extra: Default::default(),
        };
        let (context, surroundings) = (self.context.clone(), Surroundings::new(self.sink, self.approver));
        let call =
            Call::new(&context, &surroundings, &whole, (Effect::Unknown, None), context.host.policy()?, Vec::new());
        let steps = match call.watch(&whole.name, Watch::Call(WATCHED)).await {
            Ok(steps) => steps,
            Err(Halt::Round(error)) => return Err(error),
            Err(Halt::Call(result)) if result.outcome == Outcome::Failed => {
                return Err(Error::new(ErrorCode::IoError, result.text, ""));
            }
            Err(Halt::Call(_)) => return Ok(Ended::Cancelled),
        };
        let mut turn = Turn {
            round: self,
            steps,
            calls: HashMap::new(),
            said: Default::default(),
            message: Value::Null,
            questions: FuturesUnordered::new(),
            notes: Vec::new(),
        };
        let ended = turn.converse().await;
        blocking(move || Ok(turn.steps.into_iter().try_for_each(CommandStep::close)?)).await.and(ended)
    }
}

impl<'round> Turn<'round> {
    fn record(&mut self, event: EventBody) -> Result<(), Error> {
        let event = self.round.sink.emit(event)?;
        self.round.conversation.apply(self.round.context.round, event);
        Ok(())
    }

    async fn converse(&mut self) -> Result<Ended, Error> {
        let (context, agent) = (self.round.context.clone(), self.round.agent);
        let (folder, earlier) =
            (context.roots.main().paths.root(), self.round.conversation.external_session().map(str::to_owned));
        let fits = |link: &Link| {
            Some(&link.session) == earlier.as_ref() && link.folder == folder && link.settings == agent.settings
        };
        let (link, mut knows_the_past) = match self.round.agents.take(&context.session, context.round).filter(fits) {
            Some(link) => (link, true),
            None => {
                self.record(EventBody::Waiting { message: format!("Starting {}", agent.title) })?;
                let starting = context.stop.run_until_cancelled(Link::start(
                    agent,
                    folder,
                    earlier.as_deref(),
                    context.host.masks(),
                ));
                let Some(started) = starting.await else { return Ok(Ended::Cancelled) };
                started?
            }
        };
        if !knows_the_past {
            self.record(EventBody::ExternalSession { agent: agent.name.clone(), id: link.session.clone() })?;
        }
        let mut waiting = VecDeque::new();
        let ended = loop {
            let prompt = blocks(
                self.round.conversation.messages(),
                !std::mem::replace(&mut knows_the_past, true),
                link.takes_images(),
            );
            let answer = self.prompt(&link, prompt).await;
            let ended = self.conclude(answer).await;
            // Some agents call a turn cancelled when one of its calls is refused.
            let was_refused = ended == Ok(Ended::Cancelled) && !self.notes.is_empty() && !context.stop.is_cancelled();
            let goes_on = ended == Ok(Ended::Done) || was_refused;
            waiting.extend(self.notes.drain(..));
            if waiting.is_empty() && goes_on {
                waiting.extend(self.round.supervisor.take_messages());
            }
            match waiting.pop_front().filter(|_| goes_on) {
                Some(message) => self.record(EventBody::MessageDelivered { message })?,
                None => break ended,
            }
        };
        self.round.agents.keep(&context.session, context.round, link);
        ended
    }

    /// Null after a stop that it did not heed.
    async fn prompt(&mut self, link: &Link, prompt: Value) -> Result<Value, Error> {
        let (mut incoming, stop) = (link.listen(), self.round.context.stop.clone());
        let mut answer =
            std::pin::pin!(link.request("session/prompt", json!({ "sessionId": link.session, "prompt": prompt })));
        let (mut publishing, mut giving_up) = (None, None);
        let after = |wait| Some(tokio::time::Instant::now() + wait);
        let due = async |time: Option<tokio::time::Instant>| {
            if let Some(time) = time { sleep_until(time).await } else { std::future::pending().await }
        };
        loop {
            // All that it said comes before its answer.
            let taken = tokio::select! {
                biased;
                () = stop.cancelled(), if giving_up.is_none() => {
                    link.cancel();
                    giving_up = after(STOP_PATIENCE);
                    Ok(())
                }
                () = due(giving_up) => {
                    link.stop().await;
                    return Ok(Value::Null);
                }
                () = due(publishing) => {
                    publishing = None;
                    self.publish()
                }
                Some(answered) = self.questions.next() => self.answer(answered),
                Some(message) = incoming.recv() => {
                    publishing = publishing.or(after(BATCH));
                    self.take(message).await
                }
                answer = &mut answer => return answer,
            };
            if self.said.iter().any(|(text, _)| text.len() > LONGEST_REPLY) || self.calls.len() > MOST_CALLS {
                self.said.iter_mut().for_each(|(text, _)| *text = belay_process::cut_middle(text, LARGEST_RESULT));
                return Err(link.give_up("sent more than a round can hold, and was stopped").await);
            }
            if let Err(error) = taken {
                // It must not go on where nothing is recorded.
                link.stop().await;
                return Err(error);
            }
        }
    }

    async fn take(&mut self, message: Incoming) -> Result<(), Error> {
        let mut update = match message {
            Incoming::Permission(request, responder) => return self.ask(request, *responder),
            Incoming::Update(update) => update,
        };
        let words = update["content"]["text"].as_str().unwrap_or_default();
        match update["sessionUpdate"].as_str().unwrap_or_default() {
            "agent_message_chunk" => {
                let earlier = std::mem::replace(&mut self.message, update["messageId"].clone());
                let is_another = earlier != self.message && !self.said[0].0.is_empty();
                self.said[0].0.extend([if is_another { "\n\n" } else { "" }, words]);
            }
            "agent_thought_chunk" => self.said[1].0 += words,
            "plan" => {
                let todos = todos_of(&update);
                let call = self.reply(
                    Some(ToolCall {
                        id: String::new(),
                        name: "manage_todo".to_owned(),
                        arguments: json!({ "todos": todos }).to_string(),
                        extra: Default::default(),
                    }),
                    None,
                )?;
                let mut result = CallResult::new(Outcome::Done, "The plan is noted.");
                result.detail.todos = Some(todos);
                call.into_iter().map(|call| call_end(&call, result.clone())).try_for_each(|end| self.record(end))?;
            }
            kind @ ("tool_call" | "tool_call_update") => {
                let (is_new, id) = (kind == "tool_call", update["toolCallId"].as_str().unwrap_or_default().to_owned());
                let call = self.calls.entry(id.clone()).or_insert_with(TheirCall::new);
                match call.has_ended {
                    // Some agents use an id again.
                    true if is_new => *call = TheirCall::new(),
                    true => return Ok(()),
                    false => {}
                }
                call.learn(update.take());
                // Until then, some agents have not said what the call is.
                match call.status() {
                    "in_progress" if !call.awaits_input() => self.begin(&id)?,
                    "completed" | "failed" => self.end(&id).await?,
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Records what it has said, with a call, which gets its id here.
    fn reply(&mut self, call: Option<ToolCall>, usage: Option<Usage>) -> Result<Option<ToolCall>, Error> {
        let ([(text, _), (reasoning, _)], mut calls) = (std::mem::take(&mut self.said), Vec::from_iter(call));
        self.round.conversation.name_calls(&mut calls);
        let named = calls.first().cloned();
        if !text.trim().is_empty() || !reasoning.trim().is_empty() || named.is_some() || usage.is_some() {
            self.record(EventBody::Reply { text, reasoning, calls, usage, context: None, native: Native::default() })?;
        }
        Ok(named)
    }

    fn call(&mut self, id: &str) -> &mut TheirCall {
        self.calls.entry(id.to_owned()).or_insert_with(TheirCall::new)
    }

    fn announce(&mut self, id: &str) -> Result<ToolCall, Error> {
        if self.call(id).recorded.is_none() {
            let context = self.round.context.clone();
            let call = self.call(id).as_call(&context);
            self.call(id).recorded = self.reply(Some(call), None)?;
        }
        self.call(id).recorded.clone().ok_or_else(|| Error::internal("a call was not recorded"))
    }

    fn begin(&mut self, id: &str) -> Result<(), Error> {
        let call = self.announce(id)?.id;
        if self.call(id).began.is_some() || self.call(id).was_denied {
            return Ok(());
        }
        self.call(id).began = Some(Instant::now());
        self.record(EventBody::CallStart { call })
    }

    async fn end(&mut self, id: &str) -> Result<(), Error> {
        self.begin(id)?;
        let (recorded, context) = (self.announce(id)?, self.round.context.clone());
        let call = self.call(id);
        let (result, label) = (call.result(&context), call.may_write().then(|| call.label()));
        call.end();
        if let Some(label) = label {
            let (steps, call) = (std::mem::take(&mut self.steps), recorded.id.clone());
            self.steps =
                blocking(move || steps.into_iter().map(|step| Ok(step.turn(&label, &call, WATCHED)?)).collect())
                    .await?;
        }
        self.record(call_end(&recorded, context.cut(result, LARGEST_RESULT)?))?;
        // A call's end takes the place of all streamed pieces.
        self.said.iter_mut().for_each(|(_, sent)| *sent = 0);
        Ok(())
    }

    fn ask(&mut self, mut request: Value, responder: Responder) -> Result<(), Error> {
        let (id, context) =
            (request["toolCall"]["toolCallId"].as_str().unwrap_or_default().to_owned(), self.round.context.clone());
        let call = self.call(&id);
        if call.has_ended {
            *call = TheirCall::new();
        }
        call.learn(request.get_mut("toolCall").map(Value::take).unwrap_or_default());
        let (recorded, approver, agent) = (self.announce(&id)?, self.round.approver, self.round.agent);
        let (question, is_free) =
            (self.call(&id).question(&agent.title, &context), context.host.policy()?.autonomy == Autonomy::Full);
        self.questions.push(Box::pin(async move {
            let decision = match is_free {
                true => Some(Ok(Decision::Allow { values: Default::default(), answers: Vec::new() })),
                false => context.stop.run_until_cancelled(approver.ask(&recorded.id, question)).await,
            };
            let options = if decision.is_some() { request["options"].clone() } else { Value::Null };
            (id, options, responder, decision.unwrap_or(Ok(Decision::Deny { note: None })))
        }));
        Ok(())
    }

    /// The user has answered this once, so an option that lasts is taken only where there is no other.
    fn answer(&mut self, (id, options, responder, decision): Answered) -> Result<(), Error> {
        let decision = decision?;
        let allowed = matches!(decision, Decision::Allow { .. });
        if let Decision::Deny { note: Some(text) } = decision {
            let id = format!("note-{}", self.announce(&id)?.id);
            self.notes.push(Steering { id, text, attachments: Vec::new(), expansion: None });
        }
        let option = |kind: &str| options.as_array()?.iter().find(|option| option["kind"] == kind)?.get("optionId");
        let chosen =
            if allowed { option("allow_once").or_else(|| option("allow_always")) } else { option("reject_once") };
        self.call(&id).was_denied = !allowed && !options.is_null();
        // If it has gone, its prompt says so.
        let _ = responder.respond(
            chosen.map_or_else(no_answer, |chosen| json!({ "outcome": { "outcome": "selected", "optionId": chosen } })),
        );
        if allowed { self.begin(&id) } else { Ok(()) }
    }

    fn publish(&mut self) -> Result<(), Error> {
        let [text, reasoning] =
            self.said.each_mut().map(|(whole, sent)| whole[std::mem::replace(sent, whole.len())..].to_owned());
        let mut events = Vec::from_iter(
            (!text.is_empty() || !reasoning.is_empty()).then_some(EventBody::ReplyPiece { text, reasoning }),
        );
        for call in self
            .calls
            .values_mut()
            .filter(|call| !call.has_ended && call.began.is_some() && call.shown.len() < LARGEST_RESULT)
        {
            // Each update has all of its output so far.
            let output = call.output();
            if let Some((more, recorded)) =
                output.strip_prefix(&call.shown).filter(|more| !more.is_empty()).zip(call.recorded.as_ref())
            {
                events.push(EventBody::CallOutput {
                    call: recorded.id.clone(),
                    text: belay_process::cut_middle(more, LARGEST_RESULT),
                });
                call.shown = output;
            }
        }
        events.into_iter().try_for_each(|event| self.round.sink.emit(event).map(drop))
    }

    /// Gives each open call an end, and records the last words.
    async fn conclude(&mut self, answer: Result<Value, Error>) -> Result<Ended, Error> {
        std::mem::take(&mut self.questions).clear();
        for id in self
            .calls
            .iter()
            .filter(|(_, call)| !call.has_ended)
            .map(|(id, _)| id.clone())
            .take(MOST_CALLS / 100)
            .collect::<Vec<_>>()
        {
            self.end(&id).await?;
        }
        self.calls.clear();
        let usage =
            answer.as_ref().ok().map(|answer| &answer["usage"]).filter(|usage| usage.is_object()).map(|usage| {
                let [input, output_tokens, cached_tokens, cache_write_tokens] =
                    ["inputTokens", "outputTokens", "cachedReadTokens", "cachedWriteTokens"]
                        .map(|name| usage[name].as_u64().unwrap_or(0));
                Usage {
                    input_tokens: input.saturating_add(cached_tokens).saturating_add(cache_write_tokens),
                    output_tokens,
                    cached_tokens,
                    cache_write_tokens,
                    cost: None,
                }
            });
        self.reply(None, usage)?;
        if self.round.context.stop.is_cancelled() {
            return Ok(Ended::Cancelled);
        }
        let remark = match answer?["stopReason"].as_str() {
            Some("cancelled") => return Ok(Ended::Cancelled),
            Some("max_turn_requests") => return Ok(Ended::Limit(Limit::ToolRounds)),
            Some("max_tokens") => "The agent ran into its limit on output, so this reply is cut short.",
            Some("refusal") => "The agent declined to go on.",
            _ => return Ok(Ended::Done),
        };
        self.record(EventBody::Warning { message: remark.to_owned() }).map(|()| Ended::Done)
    }
}
