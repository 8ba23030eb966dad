//! What the model is sent, derived from the record alone.
//!
//! Law: short of a restored checkpoint, an event only ever appends messages. Prompt caches depend
//! on that.

use std::collections::{HashMap, HashSet};

use belay_model::{Message, Reply};
use belay_protocol::{Event, EventBody, ReviewAction, ToolCall};

const MOST_PATHS_NAMED: usize = 60;

/// News for the model, which goes out with the next prompt.
struct Note {
    /// The earliest round that it concerns.
    round: u32,
    text: String,
    /// How many messages came before it.
    position: usize,
}

#[derive(Default)]
pub struct Conversation {
    messages: Vec<Message>,
    /// Where each round's prompt is among the messages.
    starts: Vec<(u32, usize)>,
    notes: Vec<Note>,
    call_ids: HashSet<String>,
    unanswered: Vec<ToolCall>,
    seen_files: HashMap<String, String>,
}

impl Conversation {
    pub fn from_events(events: &[Event]) -> Self {
        let mut conversation = Self::default();
        events.iter().for_each(|event| conversation.apply(event.round, event.body.clone()));
        conversation
    }

    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Calls without a result, which only a crash leaves behind.
    pub fn unanswered(&self) -> &[ToolCall] {
        &self.unanswered
    }

    /// The version of each file as the model last read or wrote it.
    pub fn seen_files(&self) -> HashMap<String, String> {
        self.seen_files.clone()
    }

    pub fn apply(&mut self, round: u32, event: EventBody) {
        match event {
            EventBody::Instructions { text } => self.messages.push(Message::System(text)),
            EventBody::RoundStart { prompt, .. } => self.start_round(round, prompt),
            EventBody::Reply { text, reasoning, calls, usage } if !text.is_empty() || !calls.is_empty() => {
                self.call_ids.extend(calls.iter().map(|call| call.id.clone()));
                self.unanswered.extend(calls.iter().cloned());
                self.messages.push(Message::Assistant(Reply { text, reasoning, calls, usage, cut_short: false }));
            }
            EventBody::CallEnd { call, result, detail, .. } => {
                self.unanswered.retain(|asked| asked.id != call);
                self.messages.push(Message::ToolResult { call, text: result });
                if let Some(seen) = detail.seen {
                    self.seen_files.remove(&seen.path);
                    self.seen_files.extend(seen.version.map(|version| (seen.path, version)));
                }
            }
            EventBody::Reviewed { action, paths, renamed_from, first_round } => {
                let lead = match action {
                    ReviewAction::Undo => "The user undid some or all of your changes to",
                    ReviewAction::Redo => "The user brought back your undone changes to",
                    ReviewAction::Keep | ReviewAction::Unkeep => return,
                };
                self.note(first_round, lead, &[paths, renamed_from].concat());
            }
            EventBody::CheckpointRestored { to_round, files_kept } => {
                self.rewind(to_round);
                self.note(
                    0,
                    "The user went back in this conversation, and kept what the dropped part changed in",
                    &files_kept,
                );
            }
            _ => {}
        }
    }

    fn start_round(&mut self, round: u32, prompt: String) {
        let position = self.messages.len();
        let news = self.notes.iter().filter(|note| note.position == position).map(|note| format!("{}\n\n", note.text));
        let message = Message::User(news.chain([prompt]).collect());
        // A prompt that got no answer and is tried again is not said twice.
        if self.messages.last() != Some(&message) {
            self.messages.push(message);
        }
        self.starts.push((round, self.messages.len() - 1));
    }

    fn note(&mut self, round: u32, lead: &str, paths: &[String]) {
        if paths.is_empty() {
            return;
        }
        let (named, rest) = paths.split_at(paths.len().min(MOST_PATHS_NAMED));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more files", rest.len()) };
        let text =
            format!("[Note from Belay] {lead}: {}{more}. Read them again before you rely on them.", named.join(", "));
        self.notes.push(Note { round, text, position: self.messages.len() });
    }

    /// News about the rounds that remain is still news, so it goes out again.
    fn rewind(&mut self, to_round: u32) {
        let Some(&(_, position)) = self.starts.iter().find(|(round, _)| *round >= to_round) else { return };
        self.messages.truncate(position);
        self.starts.retain(|(round, _)| *round < to_round);
        self.notes.retain(|note| note.round < to_round);
        self.notes.iter_mut().for_each(|note| note.position = note.position.min(position));
    }

    /// Gives each call an id that no other call of the session has.
    pub fn name_calls(&self, calls: &mut [ToolCall]) {
        let mut fresh = HashSet::new();
        let mut number = self.call_ids.len();
        for call in calls {
            while call.id.is_empty() || self.call_ids.contains(&call.id) || !fresh.insert(call.id.clone()) {
                number += 1;
                // Nine letters and digits, which is the only form that every server takes.
                call.id = format!("call{number:05}");
            }
        }
    }
}
