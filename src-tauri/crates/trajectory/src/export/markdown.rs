use std::io::{self, Write};

use belay_protocol::StepFile;

use super::document::{Document, Entry, Part, counts, name_of};
use super::prose::is_harmless;

pub struct Markdown;

/// Longer than any run of backticks within, so the text cannot close it.
fn fence_for(text: &str, shortest: usize) -> String {
    "`".repeat((text.split(|character| character != '`').map(str::len).max().unwrap_or(0) + 1).max(shortest))
}

fn code(text: &str) -> String {
    let (fence, line) = (fence_for(text, 1), text.replace(char::is_control, " "));
    if fence.len() > 1 { format!("{fence} {line} {fence}") } else { format!("`{line}`") }
}

fn block(language: &str, text: &str) -> String {
    let fence = fence_for(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

fn escaped(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        line.extend("\\`*_[]<>&#!|~".contains(character).then_some('\\'));
        line.push(if character.is_control() { ' ' } else { character });
    }
    line
}

/// A quotation ends whatever its text leaves open.
fn quotation(text: &str) -> String {
    let quoted = text
        .trim_end()
        .replace("\r\n", "\n")
        .split(['\n', '\r'])
        .map(|line| format!("> {line}"))
        .collect::<Vec<_>>()
        .join("\n");
    if is_harmless(&quoted) { quoted } else { block("text", text) }
}

impl Document for Markdown {
    fn begin(&self, out: &mut dyn Write, title: &str, facts: &str) -> io::Result<()> {
        writeln!(out, "# {}\n\n{}", escaped(title), escaped(facts))
    }

    fn round(&self, out: &mut dyn Write, heading: &str, facts: &str, files: &[StepFile]) -> io::Result<()> {
        writeln!(out, "\n## {heading}\n\n{}{}", escaped(facts), if files.is_empty() { "" } else { "\n" })?;
        files.iter().try_for_each(|file| {
            writeln!(out, "- {}: {}", code(&name_of(file)), counts(file.status, file.added, file.removed))
        })
    }

    fn entry(&self, out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
        let subject = entry.subject.as_deref().map(|subject| format!(" {}", code(subject))).unwrap_or_default();
        writeln!(
            out,
            "\n{} {} {}{subject}",
            if entry.nested { "####" } else { "###" },
            entry.time,
            escaped(&entry.name)
        )?;
        if !entry.facts.is_empty() {
            writeln!(out, "\n{}", escaped(&entry.facts))?;
        }
        entry.parts.iter().try_for_each(|part| match part {
            Part::Prose(text) | Part::Words(text) => writeln!(out, "\n{}", quotation(text)),
            Part::Text { label, text } => writeln!(out, "\n{}:\n\n{}", escaped(label), block("text", text)),
            Part::Change(edit) => {
                writeln!(out, "\n{}: {}", code(&edit.path), counts(edit.status, edit.added, edit.removed))?;
                if edit.patch.is_empty() { Ok(()) } else { writeln!(out, "\n{}", block("diff", &edit.patch)) }
            }
            Part::Image(_) => writeln!(out, "\nIts image is in the HTML and JSONL exports."),
        })
    }

    fn end(&self, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}
