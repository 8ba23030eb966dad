use std::borrow::Cow;

use super::encoding::{Encoding, decode};

/// A file's bytes in a form whose lines end at the byte `\n`: as they are, or UTF-8 for UTF-16.
pub struct Text<'bytes> {
    pub bytes: Cow<'bytes, [u8]>,
    wide: Option<Encoding>,
}

impl<'bytes> Text<'bytes> {
    /// None for binary data.
    pub fn new(bytes: &'bytes [u8]) -> Option<Self> {
        if (bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff"))
            && let Some(decoded) = decode(bytes).filter(|decoded| decoded.encoding.name().starts_with("UTF-16"))
        {
            return Some(Self { bytes: decoded.text.into_bytes().into(), wide: Some(decoded.encoding) });
        }
        memchr::memchr(0, bytes).is_none().then(|| Self { bytes: bytes.into(), wide: None })
    }

    /// Whether lines of the two can be mixed.
    pub fn is_like(&self, other: &Text<'_>) -> bool {
        self.wide == other.wide
    }

    pub fn lines(&self) -> Vec<&[u8]> {
        split_lines(&self.bytes)
    }

    /// The file's bytes for a text made of lines like this one's.
    pub fn to_file(&self, bytes: Vec<u8>) -> Option<Vec<u8>> {
        match self.wide {
            Some(encoding) => encoding.encode(&String::from_utf8(bytes).ok()?).ok(),
            None => Some(bytes),
        }
    }
}

/// Each line keeps its ending, so that they join to the input again.
pub fn split_lines(bytes: &[u8]) -> Vec<&[u8]> {
    let mut start = 0;
    let mut lines: Vec<&[u8]> =
        memchr::memchr_iter(b'\n', bytes).map(|end| &bytes[std::mem::replace(&mut start, end + 1)..=end]).collect();
    lines.extend(Some(&bytes[start..]).filter(|rest| !rest.is_empty()));
    lines
}

/// A line's text, and its ending.
pub fn split_ending(line: &[u8]) -> (&[u8], &[u8]) {
    let length = if line.ends_with(b"\r\n") { 2 } else { usize::from(line.ends_with(b"\n")) };
    line.split_at(line.len() - length)
}
