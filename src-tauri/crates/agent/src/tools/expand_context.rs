use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use belay_protocol::{Error, ErrorCode, Original};
use belay_storage::{OriginalText, Originals};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Call, Halt};
use crate::context::LARGEST_RESULT;
use crate::ports::CallResult;
use crate::tool::{Company, Declaration, Offer, Tool};
use crate::wording::{bad_request, count_of, cut_marker};

/// An original up to this size comes whole.
const LARGEST_NODE: u64 = LARGEST_RESULT as u64 - 200;
const SMALLEST_PART: u64 = 16 << 10;
const MOST_PARTS: u64 = 48;
const LARGEST_PAGE: u64 = 1 << 20;

#[derive(Deserialize, JsonSchema)]
pub struct ExpandContext {
    id: String,
    /// The first line, from 1.
    offset: Option<u64>,
    /// How many lines.
    limit: Option<u64>,
}

impl Tool for ExpandContext {
    const DECLARATION: Declaration = Declaration {
        name: "expand_context",
        description: "Get the original of a cut result by the id in its marker.",
        compact: Offer::AtFirst,
        company: Some(Company::Readers),
        ..Declaration::FREE
    };

    async fn run(self, call: &Call<'_>) -> Result<CallResult, Halt> {
        call.inspect(move |context| {
            let stored = Stored { originals: &context.originals, id: &self.id.trim().to_lowercase() };
            if self.offset.is_none() && self.limit.is_none() && stored.open()?.get_ref().limit() > LARGEST_NODE {
                return Ok(CallResult::done(stored.index()?, "index".to_owned()));
            }
            let bytes = stored.lines(self.offset, self.limit)?;
            let mut text = stored.text(bytes.start..bytes.end.min(bytes.start + LARGEST_NODE))?;
            let summary = count_of(text.lines().count(), "line", "lines");
            let original = (bytes.end - bytes.start > LARGEST_NODE)
                .then(|| Ok::<_, Error>(context.originals.put_part(stored.id, bytes.start, stored.stretch(bytes)?)?))
                .transpose()?;
            text.extend(original.iter().map(|id| format!("\n{}", cut_marker(id))));
            let mut result = CallResult::done(text, summary);
            result.detail.original = original;
            Ok(result)
        })
        .await
    }
}

/// Lines of an original for a person, a page at a time. One line that is longer than a page is cut.
pub fn read_original(
    originals: &Originals,
    id: &str,
    offset: Option<u64>,
    limit: Option<u64>,
) -> Result<Original, Error> {
    let stored = Stored { originals, id };
    let bytes = stored.lines(offset, limit)?;
    let mut text = stored.text(bytes.start..bytes.end.min(bytes.start + LARGEST_PAGE))?;
    let is_cut = bytes.end - bytes.start > LARGEST_PAGE;
    if let Some(end) = text.rfind('\n').filter(|_| is_cut) {
        text.truncate(end + 1);
    }
    let next = offset.unwrap_or(1).max(1) + text.lines().count() as u64;
    let lines = stored.open()?.split(b'\n').try_fold(0, |count, line| line.map(|_| count + 1)).map_err(unreadable)?;
    Ok(Original { text, next: (next <= lines).then_some(next), lines })
}

struct Stored<'call> {
    originals: &'call Originals,
    id: &'call str,
}

fn unreadable(error: io::Error) -> Error {
    Error::new(
        ErrorCode::IoError,
        format!("The original could not be read: {error}."),
        "Make the call that gave it again.",
    )
}

impl Stored<'_> {
    fn open(&self) -> Result<BufReader<OriginalText>, Error> {
        let unknown = || {
            Error::new(
                ErrorCode::NotFound,
                format!("This session has no original with the id {:?}.", self.id),
                "Give the ten digits from a marker.",
            )
        };
        Ok(BufReader::with_capacity(128 << 10, self.originals.open(self.id)?.ok_or_else(unknown)?))
    }

    fn stretch(&self, bytes: Range<u64>) -> Result<impl Read, Error> {
        let mut reader = self.open()?;
        io::copy(&mut reader.by_ref().take(bytes.start), &mut io::sink()).map_err(unreadable)?;
        Ok(reader.take(bytes.end - bytes.start))
    }

    fn text(&self, bytes: Range<u64>) -> Result<String, Error> {
        let mut text = Vec::new();
        self.stretch(bytes)?.read_to_end(&mut text).map_err(unreadable)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Where some lines lie.
    fn lines(&self, offset: Option<u64>, limit: Option<u64>) -> Result<Range<u64>, Error> {
        let mut reader = self.open()?;
        let (length, before) = (reader.get_ref().limit(), offset.unwrap_or(1).saturating_sub(1));
        let (start, passed) = pass_lines(&mut reader, before).map_err(unreadable)?;
        if start == length && before > 0 {
            return Err(bad_request(format!("That original has about {passed} lines."), "Give an offset within it."));
        }
        Ok(start
            ..limit
                .map_or(Ok(length), |limit| pass_lines(&mut reader, limit.max(1)).map(|(bytes, _)| start + bytes))
                .map_err(unreadable)?)
    }

    /// Parts that end with a line where they can, and between characters where they cannot.
    fn index(&self) -> Result<String, Error> {
        let mut reader = self.open()?;
        let length = reader.get_ref().limit();
        let size = length.div_ceil(MOST_PARTS).max(SMALLEST_PART);
        let mut index =
            format!("This original has {length} bytes. Expand one of its parts, or give offset and limit.\n");
        let (mut start, mut line) = (0, 1);
        while start < length {
            let mut part = Vec::new();
            reader.by_ref().take(size).read_to_end(&mut part).map_err(unreadable)?;
            if !part.ends_with(b"\n") {
                reader.by_ref().take(SMALLEST_PART).read_until(b'\n', &mut part).map_err(unreadable)?;
            }
            while let Some(&byte @ 0x80..0xc0) =
                reader.fill_buf().map_err(unreadable)?.first().filter(|_| part.len() as u64 <= size + SMALLEST_PART + 3)
            {
                part.push(byte);
                reader.consume(1);
            }
            if part.is_empty() {
                break;
            }
            let id = self.originals.put_part(self.id, start, &part[..])?;
            let endings = memchr::memchr_iter(b'\n', &part).count() as u64;
            index += &format!(
                "lines {line} to {}: expand_context(id=\"{id}\")\n",
                line + endings - u64::from(part.ends_with(b"\n"))
            );
            (start, line) = (start + part.len() as u64, line + endings);
        }
        Ok(index)
    }
}

/// Reads past `count` lines, and returns how many bytes and line endings that was.
fn pass_lines(reader: &mut impl BufRead, count: u64) -> io::Result<(u64, u64)> {
    let (mut bytes, mut passed) = (0, 0);
    while passed < count
        && let block @ [_, ..] = reader.fill_buf()?
    {
        let (endings, wanted) = (memchr::memchr_iter(b'\n', block).count() as u64, count - passed);
        let last = (endings >= wanted).then(|| memchr::memchr_iter(b'\n', block).nth(wanted as usize - 1)).flatten();
        let length = last.map_or(block.len(), |end| end + 1);
        reader.consume(length);
        (bytes, passed) = (bytes + length as u64, passed + endings.min(wanted));
    }
    Ok((bytes, passed))
}
