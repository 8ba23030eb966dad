//! Results go to standard output, and all else to standard error. Colour is dropped in a pipe and
//! under NO_COLOR. A reader that has gone, as after `| head`, is no error.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use belay_protocol::{Author, ChangedFile, Error, FileStatus, ReviewState, Uncovered};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const BLUE: Style = AnsiColor::Blue.on_default();

/// Text from a model or a file cannot move the cursor or hide a part of itself.
pub fn plain(text: &str) -> String {
    let is_safe = |character: char| {
        matches!(character, '\n' | '\t')
            || !(character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
    };
    let show = |character: char| {
        if is_safe(character) { character.to_string() } else { character.escape_default().to_string() }
    };
    text.replace("\r\n", "\n").chars().map(show).collect()
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", plain(&text.to_string()))
}

pub fn out(text: impl Display) {
    let mut stream = anstream::stdout();
    let _ = write!(stream, "{text}").and_then(|()| stream.flush());
}

pub fn out_line(text: impl Display) {
    out(format_args!("{text}\n"));
}

pub fn out_bytes(bytes: &[u8]) {
    let mut stream = std::io::stdout().lock();
    let _ = stream.write_all(bytes).and_then(|()| stream.flush());
}

pub fn out_json(value: &impl Serialize) {
    let mut line = serde_json::to_vec(value).unwrap_or_default();
    line.push(b'\n');
    out_bytes(&line);
}

pub fn aside(text: impl Display) {
    let _ = write!(anstream::stderr(), "{text}");
}

pub fn aside_line(text: impl Display) {
    aside(format_args!("{text}\n"));
}

pub fn report(label: &str, error: &Error) {
    let colour = if label == "error" { RED } else { YELLOW };
    aside_line(format_args!("{}: {}", paint(colour.bold(), label), plain(&error.message)));
    if !error.hint.is_empty() {
        aside_line(paint(DIM, &error.hint));
    }
}

/// In the local zone.
pub fn date(milliseconds: u64) -> String {
    let time = jiff::Timestamp::from_millisecond(milliseconds as i64).unwrap_or_default();
    time.to_zoned(jiff::tz::TimeZone::system()).strftime("%F %R").to_string()
}

pub fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn line_counts(added: u32, removed: u32) -> String {
    format!("{} {}", paint(GREEN, format_args!("+{added}")), paint(RED, format_args!("-{removed}")))
}

pub fn file_table(files: &[ChangedFile], uncovered: &[Uncovered]) -> String {
    let name = |file: &ChangedFile| {
        plain(&file.from.as_ref().map_or_else(|| file.path.clone(), |from| format!("{from} → {}", file.path)))
    };
    let width = files.iter().map(|file| name(file).chars().count()).max().unwrap_or(0).min(60);
    let row = |file: &ChangedFile| {
        let letter = match file.status {
            FileStatus::Added => paint(GREEN, "A"),
            FileStatus::Modified => paint(BLUE, "M"),
            FileStatus::Deleted => paint(RED, "D"),
            FileStatus::Renamed => paint(BLUE, "R"),
        };
        let remarks = [
            (file.by == Author::Command, "by command"),
            (file.by == Author::Background, "background"),
            (file.edited_since, "edited since"),
            (file.state == ReviewState::Kept, "kept"),
            (file.state == ReviewState::Undone, "undone"),
            (file.state == ReviewState::Mixed, "partly reviewed"),
        ];
        let remarks: String = remarks
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, remark)| paint(DIM, format_args!("  {remark}")))
            .collect();
        let counts = if file.binary { paint(DIM, "binary") } else { line_counts(file.added, file.removed) };
        format!("  {letter} {:width$}  {counts}{remarks}\n", name(file))
    };
    let gap = |path: &Uncovered| {
        format!("  {} {} ({})\n", paint(YELLOW, "Not covered by Undo:"), plain(&path.path), path.reason)
    };
    files.iter().map(row).chain(uncovered.iter().map(gap)).collect()
}
