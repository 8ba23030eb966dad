//! Line endings as an editor meets them: `\n`, `\r\n`, or a lone `\r`.

use belay_protocol::LineEnding;

use super::diff::diff_lines;

/// Each line's text and ending. The last has no ending, and may be empty.
fn lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes()) {
        let next = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
        lines.push((&text[..end], &text[end..next]));
        text = &text[next..];
    }
    lines.push((text, ""));
    lines
}

/// How many lines end in `\n`, in `\r\n` and in `\r`.
fn count_endings(text: &str) -> [usize; 3] {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
    let both = memchr::memmem::find_iter(text.as_bytes(), b"\r\n").count();
    [count(b'\n') - both, both, count(b'\r') - both]
}

pub fn line_ending(text: &str) -> LineEnding {
    match count_endings(text) {
        [_, 0, 0] => LineEnding::Lf,
        [0, _, 0] => LineEnding::Crlf,
        _ => LineEnding::Mixed,
    }
}

pub fn usual_ending(text: &str) -> &'static str {
    match count_endings(text) {
        [feed, both, lone] if feed >= both && feed >= lone => "\n",
        [_, both, lone] if both >= lone => "\r\n",
        _ => "\r",
    }
}

pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `edited`, in which a line that is also in `original` has its ending from there, and a new line
/// has the original's usual one.
///
/// Law: `with_endings_of(text, &with_line_feeds(text)) == text`.
pub fn with_endings_of(original: &str, edited: &str) -> String {
    let usual = usual_ending(original);
    if line_ending(original) != LineEnding::Mixed {
        return with_line_feeds(edited).replace('\n', usual);
    }
    let (old, mut new) = (lines(original), lines(edited));
    let [old_texts, new_texts] = [&old, &new].map(|lines| lines.iter().map(|line| line.0).collect::<Vec<_>>());
    let mut spans = diff_lines(&old_texts, &new_texts).spans.into_iter().peekable();
    let (mut old_anchor, mut new_anchor) = (0, 0);
    let last = new.len() - 1;
    for (index, line) in new[..last].iter_mut().enumerate() {
        while let Some(span) = spans.next_if(|span| span.new.end <= index) {
            (old_anchor, new_anchor) = (span.old.end, span.new.end);
        }
        let counterpart = old_anchor + (index - new_anchor);
        let is_new = spans.peek().is_some_and(|span| span.new.contains(&index) && counterpart >= span.old.end);
        line.1 = old.get(counterpart).map(|old| old.1).filter(|own| !is_new && !own.is_empty()).unwrap_or(usual);
    }
    // A lone `\r` before an empty line that ends in `\n` would read as one ending.
    for index in 1..new.len() {
        if new[index - 1].1 == "\r" && new[index] == ("", "\n") {
            new[index].1 = "\r";
        }
    }
    new.into_iter().flat_map(|(text, ending)| [text, ending]).collect()
}
