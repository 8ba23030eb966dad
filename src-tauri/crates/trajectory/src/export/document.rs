//! What Markdown and HTML have in common.

use std::io::{self, Write};

use belay_protocol::*;

pub enum Part {
    /// What the model wrote, which is Markdown.
    Prose(String),
    /// What a person or Belay wrote.
    Words(String),
    Text {
        label: String,
        text: String,
    },
    Change(EditDetail),
    Image(Image),
}

/// One step.
pub struct Entry {
    pub time: String,
    /// Its tool, or its kind.
    pub name: String,
    pub subject: Option<String>,
    pub facts: String,
    pub failed: bool,
    pub nested: bool,
    pub parts: Vec<Part>,
}

pub trait Document {
    fn begin(&self, out: &mut dyn Write, title: &str, facts: &str) -> io::Result<()>;
    fn round(&self, out: &mut dyn Write, heading: &str, facts: &str, files: &[StepFile]) -> io::Result<()>;
    fn entry(&self, out: &mut dyn Write, entry: &Entry) -> io::Result<()>;
    fn end(&self, out: &mut dyn Write) -> io::Result<()>;
}

pub fn date(milliseconds: u64) -> String {
    jiff::Timestamp::from_millisecond(milliseconds as i64).unwrap_or_default().strftime("%F %T UTC").to_string()
}

pub fn clock(milliseconds: u64) -> String {
    format!("{}:{:02}", milliseconds / 60_000, milliseconds / 1000 % 60)
}

pub fn duration(milliseconds: u64) -> String {
    match milliseconds {
        ..1000 => format!("{milliseconds} ms"),
        1000..60_000 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        _ => format!("{} min {} s", milliseconds / 60_000, milliseconds / 1000 % 60),
    }
}

pub fn tokens(usage: Usage) -> Option<String> {
    (usage.input_tokens + usage.output_tokens > 0)
        .then(|| format!("{} tokens in, {} out", usage.input_tokens, usage.output_tokens))
}

pub fn facts(all: impl IntoIterator<Item = Option<String>>) -> String {
    all.into_iter().flatten().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ")
}

pub fn counts(status: FileStatus, added: u32, removed: u32) -> String {
    format!("{}, +{added} -{removed}", word_of(status))
}

pub fn name_of(file: &StepFile) -> String {
    file.from.as_ref().map_or_else(|| file.path.clone(), |old| format!("{old} → {}", file.path))
}
