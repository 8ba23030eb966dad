//! Searching file contents, in process.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use belay_history::TreePath;
use belay_history::text::decode;
use belay_process::Masks;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};
use ignore::WalkState;
use parking_lot::Mutex;

use crate::Result;
use crate::error::WorkspaceError;
use crate::paths::Paths;
use crate::secret_files::{hide_values, is_secret};
use crate::text_file::read_small_text;

const LONGEST_LINE: usize = 400;
const LONGEST_BUFFER: usize = 64 << 20;

pub struct Grep<'call> {
    pub pattern: &'call str,
    pub context_lines: usize,
    pub max_results: usize,
    pub masks: &'call Masks,
}

pub struct Matches {
    /// As `path:line:text`, with `-` for context, sorted by path.
    pub lines: Vec<String>,
    pub count: usize,
    /// There are more than were asked for.
    pub cut: bool,
}

struct FileSink<'search> {
    path: &'search TreePath,
    matcher: &'search RegexMatcher,
    masks: &'search Masks,
    /// Each line, and whether it is a match.
    lines: Vec<(String, bool)>,
    matches: usize,
    most: usize,
}

impl FileSink<'_> {
    fn add(&mut self, number: Option<u64>, bytes: &[u8], is_match: bool) {
        // In a long line the match is shown, wherever it lies.
        let found = self.matcher.find(bytes).ok().flatten().filter(|found| found.end() > LONGEST_LINE);
        let start = found.map_or(0, |found| found.start().saturating_sub(LONGEST_LINE / 4));
        let part = &bytes[start..bytes.len().min(start + LONGEST_LINE)];
        let legacy = (part.len() == bytes.len() && std::str::from_utf8(part).is_err()).then(|| decode(part)).flatten();
        let text = legacy.map_or_else(|| String::from_utf8_lossy(part), |decoded| decoded.text.into());
        let text = format!("{}{text}", if start > 0 { "…" } else { "" });
        let (sign, more) = (if is_match { ':' } else { '-' }, if start + part.len() < bytes.len() { "…" } else { "" });
        self.lines
            .push((format!("{}{sign}{}{sign}{}{more}", self.path, number.unwrap_or(0), text.trim_end()), is_match));
    }
}

impl Sink for FileSink<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch<'_>) -> io::Result<bool> {
        // Masking comes before any cut, and a match within a secret would tell a part of it.
        let line = self.masks.hide_bytes(found.bytes());
        if *line == *found.bytes() || self.matcher.is_match(&line).unwrap_or(false) {
            self.add(found.line_number(), &line, true);
            self.matches += 1;
        }
        Ok(self.matches <= self.most)
    }

    fn context(&mut self, _: &Searcher, found: &SinkContext<'_>) -> io::Result<bool> {
        self.add(found.line_number(), &self.masks.hide_bytes(found.bytes()), false);
        Ok(true)
    }
}

/// Such a file is searched in this form, as what matches would tell a secret even with the lines hidden.
fn without_secrets(location: &Path) -> Option<String> {
    let (name, text) =
        (location.file_name()?.to_string_lossy(), read_small_text(location).ok().flatten().unwrap_or_default());
    is_secret(&name, &text).then(|| hide_values(&text))
}

impl Paths {
    /// Ends early once `stopped` says so. Binary and unreadable files are passed over.
    pub fn grep(&self, start: &TreePath, grep: &Grep<'_>, stopped: &(dyn Fn() -> bool + Sync)) -> Result<Matches> {
        let matcher =
            RegexMatcherBuilder::new().multi_line(true).crlf(true).line_terminator(Some(b'\n')).build(grep.pattern);
        let matcher = matcher.map_err(|error| WorkspaceError::BadPattern(error.to_string()))?;
        let location = start.under(self.root());
        std::fs::symlink_metadata(&location).map_err(WorkspaceError::reading(start))?;
        let (found, total) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
        self.walker(&location).build_parallel().run(|| {
            let mut builder = SearcherBuilder::new();
            builder.binary_detection(BinaryDetection::quit(0)).heap_limit(Some(LONGEST_BUFFER));
            let mut searcher = builder.before_context(grep.context_lines).after_context(grep.context_lines).build();
            let (matcher, found, total) = (matcher.clone(), &found, &total);
            Box::new(move |entry| {
                if let Some(file) = entry.ok().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
                    && let Some(path) = self.relative(file.path())
                {
                    let fresh = || FileSink {
                        path: &path,
                        matcher: &matcher,
                        masks: grep.masks,
                        lines: Vec::new(),
                        matches: 0,
                        most: grep.max_results,
                    };
                    let mut sink = fresh();
                    let mut searched = searcher.search_path(&matcher, file.path(), &mut sink);
                    if let Some(text) = (sink.matches > 0).then(|| without_secrets(file.path())).flatten() {
                        sink = fresh();
                        searched = searcher.search_slice(&matcher, text.as_bytes(), &mut sink);
                    }
                    if searched.is_ok() && sink.matches > 0 {
                        total.fetch_add(sink.matches, Relaxed);
                        found.lock().push((path.clone(), sink.lines));
                    }
                }
                if total.load(Relaxed) > grep.max_results || stopped() { WalkState::Quit } else { WalkState::Continue }
            })
        });
        let mut found = found.into_inner();
        found.sort_unstable();
        let mut seen = 0;
        let within_limit = |(_, is_match): &(String, bool)| {
            seen += usize::from(*is_match);
            seen <= grep.max_results
        };
        let lines =
            found.into_iter().flat_map(|(_, lines)| lines).take_while(within_limit).map(|(line, _)| line).collect();
        let total = total.into_inner();
        Ok(Matches { lines, count: total.min(grep.max_results), cut: total > grep.max_results })
    }
}
