use std::collections::HashMap;

use belay_process::Masks;
use belay_protocol::*;

use super::describing::*;
use super::placed::{Outline, Placed};
use crate::masking::masked;
use crate::naming::{call_step, typed_step};
use crate::store::{Record, Result, Span};

impl Outline {
    pub fn read(record: &Record, session: &str, from_round: u32, masks: &Masks) -> Result<Self> {
        let read = |session: &str, from_round, subagent| {
            let mut builder = Builder { subagent, ..Builder::default() };
            let (events, _) = record.page(session, Span { from_round, brief: true, ..Span::default() })?;
            events.into_iter().for_each(|event| builder.apply(masked(event, masks)));
            Result::Ok(builder)
        };
        let Builder { mut outline, mut began_by, .. } = read(session, from_round, None)?;
        for placed in std::mem::take(&mut outline.steps) {
            let (parent, round, moment) = (placed.step.id.clone(), placed.step.round, placed.step.moment);
            outline.steps.push(placed);
            let Some(subagent) = began_by.remove(&parent) else { continue };
            let nested = read(&subagent, 0, Some(subagent.clone()))?.outline;
            // A round that has ended has its subagents in its own sum.
            if let Some(summary) =
                outline.rounds.iter_mut().rfind(|summary| summary.round == round && summary.ended.is_none())
            {
                nested.rounds.iter().for_each(|theirs| summary.usage += theirs.usage);
            }
            outline.steps.extend(nested.steps.into_iter().map(|mut placed| {
                placed.order.0 = placed.order.0.max(moment);
                placed.step = Step { parent: Some(parent.clone()), round, moment: placed.order.0, ..placed.step };
                placed
            }));
        }
        Ok(outline)
    }
}

#[derive(Default)]
struct Builder {
    subagent: Option<String>,
    outline: Outline,
    /// The places of calls and typed commands, by id.
    places: HashMap<String, usize>,
    /// The subagent that a call began, by the call's step.
    began_by: HashMap<String, String>,
    /// When each open question was asked.
    asked: HashMap<String, u64>,
    /// The steps that the next reply answers.
    unanswered: Vec<usize>,
    /// When the model was last asked.
    requested: u64,
}

impl Builder {
    fn add(&mut self, event: &Event, kind: StepKind, id: Option<String>, subject: String) -> &mut Placed {
        if let Some(id) = &id {
            self.places.insert(id.clone(), self.outline.steps.len());
        }
        let step = Step {
            id: id.unwrap_or_else(|| event.sequence.to_string()),
            kind,
            round: event.round,
            time: event.time,
            moment: event.sequence,
            subject,
            subagent: self.subagent.clone(),
            ..Step::default()
        };
        let (session, order) = (event.session.clone(), (event.sequence, event.sequence));
        let placed = Placed {
            step,
            session,
            events: vec![event.sequence],
            reply: None,
            order,
            ended: event.time,
            edits: Vec::new(),
        };
        self.outline.steps.push_mut(placed)
    }

    fn note(&mut self, event: &Event, text: &str) -> &mut Placed {
        self.add(event, StepKind::Note, None, one_line(text))
    }

    fn add_request(&mut self, event: &Event, kind: StepKind, text: &str) {
        self.unanswered.push(self.outline.steps.len());
        self.requested = event.time;
        self.add(event, kind, None, one_line(text));
    }

    /// Gives a step one more of its events.
    fn extend(&mut self, event: &Event, id: &str) -> Option<&mut Placed> {
        let placed = &mut self.outline.steps[*self.places.get(id)?];
        placed.events.push(event.sequence);
        if !self.began_by.contains_key(id) {
            (placed.step.moment, placed.order, placed.ended) =
                (event.sequence, (event.sequence, event.sequence), event.time);
        }
        Some(placed)
    }

    fn call_id(&self, call: &str) -> String {
        call_step(self.subagent.as_deref(), call)
    }

    fn spend(&mut self, usage: Option<Usage>) {
        if let Some((round, usage)) = self.outline.rounds.last_mut().zip(usage) {
            round.usage += usage;
        }
    }

    fn apply(&mut self, event: Event) {
        match &event.body {
            EventBody::RoundStart { prompt, model, .. } => {
                self.outline.rounds.push(RoundSummary {
                    round: event.round,
                    began: event.time,
                    model: model.clone(),
                    ..RoundSummary::default()
                });
                self.unanswered.clear();
                self.add_request(&event, StepKind::Prompt, prompt);
            }
            EventBody::MessageDelivered { message } => self.add_request(&event, StepKind::Message, &message.text),
            EventBody::ModelTold { text } => self.add_request(&event, StepKind::Note, text),
            EventBody::Reply { text, reasoning, calls, usage, .. } => {
                self.add_reply(&event, [text, reasoning], calls, *usage)
            }
            EventBody::TypedStart { id, text, .. } => {
                _ = self.add(&event, StepKind::Typed, Some(typed_step(id)), one_line(text))
            }
            EventBody::TypedEnd { id, outcome, exit_code, .. } => {
                if let Some(Placed { step, .. }) = self.extend(&event, &typed_step(id)) {
                    (step.outcome, step.exit_code, step.duration_ms) =
                        (Some(*outcome), *exit_code, Some(event.time.saturating_sub(step.time)));
                }
            }
            EventBody::JobEnded { command, exit_code, .. } => {
                let step = &mut self
                    .note(&event, &format!("Job {}: {command}", if exit_code.is_some() { "ended" } else { "stopped" }))
                    .step;
                (step.exit_code, step.outcome) =
                    (*exit_code, exit_code.map(|code| if code == 0 { Outcome::Done } else { Outcome::Failed }));
            }
            EventBody::Warning { message } => _ = self.note(&event, message),
            EventBody::Retry { reason, .. } => _ = self.note(&event, &format!("Tried again: {reason}")),
            EventBody::Compacted { usage, .. } => {
                self.spend(*usage);
                self.requested = event.time;
                self.note(&event, "Summarised the conversation").step.usage = *usage;
            }
            EventBody::Forked { from, title } => {
                self.outline.origins.push((from.clone(), event.sequence));
                self.note(&event, &format!("Forked from {title}"));
            }
            EventBody::Reviewed { action, paths, .. } => {
                self.add(&event, StepKind::Review, None, describe_review(*action, paths)).step.paths =
                    paths.iter().take(200).cloned().collect();
            }
            EventBody::CheckpointRestored { to_round, .. } => {
                self.outline
                    .rounds
                    .iter_mut()
                    .filter(|round| round.round >= *to_round)
                    .for_each(|round| round.abandoned = true);
                self.add(&event, StepKind::Review, None, format!("Went back to before round {to_round}"));
            }
            EventBody::RoundEnd { stop, error, files, limit, usage, .. } => {
                if let Some(round) = self.outline.rounds.last_mut() {
                    let brief = |file: &ChangedFile| StepFile {
                        path: file.path.clone(),
                        from: file.from.clone(),
                        status: file.status,
                        added: file.added,
                        removed: file.removed,
                    };
                    (round.ended, round.stop, round.usage) =
                        (Some(event.time), Some(*stop), usage.unwrap_or(round.usage));
                    round.files = files.iter().map(brief).collect();
                }
                if *stop != Stop::Done {
                    let subject = one_line(error.as_ref().map_or(describe_halt(*stop, *limit), |error| &error.message));
                    let outcome = if *stop == Stop::Cancelled { Outcome::Interrupted } else { Outcome::Failed };
                    self.add(&event, StepKind::Halt, None, subject).step.outcome = Some(outcome);
                }
            }
            _ => self.follow_call(&event),
        }
    }

    fn add_reply(&mut self, event: &Event, words: [&String; 2], calls: &[ToolCall], usage: Option<Usage>) {
        self.spend(usage);
        let first = self.outline.steps.len();
        if let Some(words) = words.into_iter().find(|words| !words.trim().is_empty()) {
            let took = event.time.saturating_sub(self.requested);
            self.add(event, StepKind::Reply, None, one_line(words)).step.duration_ms = Some(took);
        }
        for call in calls {
            let (subject, paths) = describe_call(call);
            let step = &mut self.add(event, StepKind::Call, Some(self.call_id(&call.id)), subject).step;
            (step.tool, step.call, step.call_kind, step.paths) =
                (Some(call.name.clone()), Some(call.id.clone()), Some(kind_of(&call.name)), paths);
        }
        for place in self.unanswered.drain(..).chain(first..self.outline.steps.len()) {
            self.outline.steps[place].reply = Some(event.sequence);
        }
        if let Some(placed) = self.outline.steps.get_mut(first) {
            placed.step.usage = usage;
        }
    }

    fn follow_call(&mut self, event: &Event) {
        let (EventBody::ApprovalAsked { call, .. }
        | EventBody::ApprovalDecided { call, .. }
        | EventBody::CallStart { call }
        | EventBody::CallOutput { call, .. }
        | EventBody::CallEnd { call, .. }
        | EventBody::SubagentStarted { call, .. }) = &event.body
        else {
            return;
        };
        let id = self.call_id(call);
        let waited = self.asked.remove(&id).map_or(0, |asked| event.time.saturating_sub(asked));
        let Some(Placed { step, edits, order, .. }) = self.extend(event, &id) else { return };
        let waited_ms = step.approval.as_ref().map_or(0, |approval| approval.waited_ms) + waited;
        match &event.body {
            EventBody::ApprovalAsked { .. } => {
                step.approval = Some(StepApproval { allowed: None, waited_ms });
                self.asked.insert(id, event.time);
            }
            EventBody::ApprovalDecided { allowed, .. } => {
                step.approval = Some(StepApproval { allowed: Some(*allowed), waited_ms })
            }
            EventBody::CallStart { .. } => step.time = event.time,
            EventBody::SubagentStarted { subagent, .. } => {
                order.1 = 0;
                self.began_by.insert(id, subagent.clone());
            }
            EventBody::CallEnd { outcome, duration_ms, detail, .. } => {
                (step.outcome, step.duration_ms, step.exit_code) =
                    (Some(*outcome), Some(*duration_ms), detail.exit_code);
                step.summary.clone_from(&detail.summary);
                let counts = |edit: &EditDetail| EditDetail { path: edit.path.clone(), patch: String::new(), ..*edit };
                *edits = detail.edit.iter().chain(&detail.edits).map(counts).collect();
                self.requested = event.time;
            }
            _ => {}
        }
    }
}
