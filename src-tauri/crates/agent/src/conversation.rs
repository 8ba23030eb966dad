//! What the model is sent, derived from the record alone.
//!
//! Law: short of a restored checkpoint or dropped images, an event only ever appends messages.
//! Prompt caches depend on that.

use std::collections::{HashMap, HashSet};

use belay_model::{Message, Reply};
use belay_protocol::{CallDetail, Event, EventBody, ReviewAction, SeenFile, Setup, ToolCall};

const MOST_PATHS_NAMED: usize = 60;

/// News for the model, which goes out with the next prompt.
struct Note {
    /// The earliest round that it concerns.
    round: u32,
    text: String,
    /// How many messages came before it.
    position: usize,
}

/// What the model has learnt from its calls.
#[derive(Clone, Default)]
pub struct Knowledge {
    /// The version of each file as it last read or wrote it.
    pub(crate) versions: HashMap<String, String>,
    /// The version of each file whose full text is among the messages.
    pub(crate) whole: HashMap<String, String>,
    /// The tools that it has loaded, in order.
    pub(crate) loaded: Vec<String>,
}

impl Knowledge {
    pub(crate) fn learn(&mut self, detail: &CallDetail) {
        for SeenFile { path, version, whole } in &detail.seen_files {
            let seen = version.clone().map(|version| (path.clone(), version));
            self.versions.remove(path);
            self.whole.extend(seen.clone().filter(|_| *whole));
            self.versions.extend(seen);
        }
        self.loaded.extend(detail.loaded.iter().cloned());
    }

    /// What to learn from the move of a file or a folder.
    pub(crate) fn after_move(&self, from: &str, to: &str) -> Vec<SeenFile> {
        let seen = |path: String, version| SeenFile { path, version, whole: false };
        let moved = self.versions.iter().filter_map(|(path, version)| {
            let rest = path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some([seen(path.clone(), None), seen(format!("{to}{rest}"), Some(version.clone()))])
        });
        [seen(to.to_owned(), None)].into_iter().chain(moved.flatten()).collect()
    }
}

#[derive(Default)]
pub struct Conversation {
    messages: Vec<Message>,
    /// Where each round's prompt is among the messages, and what it ran as.
    starts: Vec<(u32, usize, Setup)>,
    /// What the system prompt describes.
    first_setup: Option<Setup>,
    notes: Vec<Note>,
    call_ids: HashSet<String>,
    unanswered: Vec<ToolCall>,
    knowledge: Knowledge,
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

    pub fn knowledge(&self) -> Knowledge {
        self.knowledge.clone()
    }

    /// What the model was last told that it runs as. None before the system prompt.
    pub fn setup(&self) -> Option<&Setup> {
        self.starts.last().map(|(.., setup)| setup).or(self.first_setup.as_ref())
    }

    pub fn has_images(&self) -> bool {
        self.messages.iter().any(|message| matches!(message, Message::ToolResult { image: Some(_), .. }))
    }

    pub fn apply(&mut self, round: u32, event: EventBody) {
        match event {
            EventBody::Instructions { text, setup } => {
                self.messages.push(Message::System(text));
                self.first_setup = Some(setup);
            }
            EventBody::RoundStart { prompt, setup, briefing, .. } => {
                self.start_round(
                    round,
                    if briefing.is_empty() { prompt } else { format!("{briefing}\n\n{prompt}") },
                    setup,
                );
            }
            EventBody::Reply { text, reasoning, calls, usage } if !text.is_empty() || !calls.is_empty() => {
                self.call_ids.extend(calls.iter().map(|call| call.id.clone()));
                self.unanswered.extend(calls.iter().cloned());
                self.messages.push(Message::Assistant(Reply { text, reasoning, calls, usage, cut_short: false }));
            }
            EventBody::CallEnd { call, result, detail, .. } => {
                self.unanswered.retain(|asked| asked.id != call);
                self.knowledge.learn(&detail);
                self.messages.push(Message::ToolResult { call, text: result, image: detail.image });
            }
            EventBody::ImagesDropped => {
                for message in &mut self.messages {
                    if let Message::ToolResult { text, image, .. } = message
                        && image.take().is_some()
                    {
                        *text += " The image is left out, as this model does not take it.";
                    }
                }
            }
            EventBody::TypedEnd { for_model: Some(output), .. } => {
                let mut text = format!("[Note from Belay] {output}");
                let (command, _) = text.split_once('\n').unwrap_or((&text, ""));
                let latest = self.notes.iter().rfind(|note| note.text.starts_with(&format!("{command}\n")));
                if latest.is_some_and(|note| note.text == text) {
                    text = format!("{command} Its output is the same as before.");
                }
                self.notes.push(Note { round: 0, text, position: self.messages.len() });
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

    fn start_round(&mut self, round: u32, prompt: String, setup: Setup) {
        let is_new = |note: &&Note| self.starts.last().is_none_or(|(_, latest, _)| note.position > *latest);
        let news = self.notes.iter().filter(is_new).map(|note| format!("{}\n\n", note.text));
        let message = Message::User(news.chain([prompt]).collect());
        // A prompt that got no answer and is tried again is not said twice.
        if self.messages.last() != Some(&message) {
            self.messages.push(message);
        }
        self.starts.push((round, self.messages.len() - 1, setup));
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
        let Some(&(_, position, _)) = self.starts.iter().find(|(round, ..)| *round >= to_round) else { return };
        self.knowledge.whole.clear();
        self.messages.truncate(position);
        self.starts.retain(|(round, ..)| *round < to_round);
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
