use std::collections::VecDeque;

/// Of a command's output, this much of the start and as much of the end are kept.
const KEPT_BYTES: usize = 512 << 10;
/// One live update holds at most this much: the newest.
const LIVE_BYTES: usize = 16 << 10;

/// A command's output in flat memory, however much there is.
#[derive(Default)]
pub struct Collector {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: u64,
    unsent: Vec<u8>,
    skipped: bool,
}

impl Collector {
    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(KEPT_BYTES);
        self.tail.drain(..excess);
        self.dropped += excess as u64;

        self.unsent.extend(bytes);
        let excess = self.unsent.len().saturating_sub(LIVE_BYTES);
        self.unsent.drain(..excess);
        self.skipped |= excess > 0;
    }

    pub fn has_news(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// What came since the last call. A character that is still incomplete waits for its rest.
    pub fn take_news(&mut self) -> String {
        let incomplete = self.unsent.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        let rest = self.unsent.split_off(self.unsent.len() - incomplete);
        let gap = if std::mem::take(&mut self.skipped) { "\n[…]\n" } else { "" };
        format!("{gap}{}", String::from_utf8_lossy(&std::mem::replace(&mut self.unsent, rest)))
    }

    pub fn into_text(mut self) -> String {
        if self.dropped > 0 {
            self.head.extend(format!("\n[… {} bytes left out …]\n", self.dropped).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

/// Without escape codes, and with only the last frame of each line that was drawn over.
pub fn clean_output(output: &str) -> String {
    let clean = |line: &str| {
        let frame = line.trim_end_matches('\r').rsplit('\r').next().unwrap_or_default();
        if !frame.contains(|character: char| character.is_control() && character != '\t') {
            return frame.to_owned();
        }
        frame.split('\t').map(strip_ansi_escapes::strip_str).collect::<Vec<_>>().join("\t")
    };
    output.split('\n').map(clean).collect::<Vec<_>>().join("\n")
}

/// At most about `limit` bytes: the start, a note, and the end, where errors usually are.
pub fn cut_middle(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(limit / 3)];
    let tail = &text[text.ceil_char_boundary(text.len() - limit * 2 / 3)..];
    format!("{head}\n[… {} bytes left out …]\n{tail}", text.len() - head.len() - tail.len())
}
