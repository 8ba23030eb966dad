//! Some lines of a text of any size, in flat memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use belay_history::text::decode;
use encoding_rs_io::DecodeReaderBytes;

const BLOCK: usize = 128 << 10;
const LARGEST_WINDOW: u64 = 8 << 20;

pub enum Source {
    Held(String),
    /// `wide` is UTF-16.
    OnDisk {
        location: PathBuf,
        wide: bool,
    },
}

pub struct Window {
    /// The number of its first line, from 1.
    pub first: u64,
    /// Without their endings. The last may be cut, if `full`.
    pub lines: Vec<String>,
    /// None where counting would mean reading the rest of a huge file.
    pub total: Option<u64>,
    /// It holds all that one read takes, and not all that was asked for.
    pub full: bool,
}

impl Source {
    fn reader(&self, from: u64) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Held(text) => Box::new(&text.as_bytes()[from as usize..]),
            Self::OnDisk { location, wide: false } => {
                let mut file = File::open(location)?;
                file.seek(SeekFrom::Start(from))?;
                Box::new(file)
            }
            Self::OnDisk { location, wide: true } => {
                let mut decoded = DecodeReaderBytes::new(File::open(location)?);
                io::copy(&mut decoded.by_ref().take(from), &mut io::sink())?;
                Box::new(decoded)
            }
        })
    }

    /// `offset` counts from 1, or back from the end if it is negative.
    pub fn window(&self, offset: i64, limit: u64, stopped: &dyn Fn() -> bool) -> io::Result<Window> {
        let end = if matches!(self, Self::Held(text) if !text.contains('\n')) { b'\r' } else { b'\n' };
        let wanted = u64::try_from(offset.max(1) - 1).ok().filter(|_| offset >= 0);
        // Each block's place, with the number of endings before it.
        let (mut marks, mut position, mut endings, mut last_byte) = (Vec::new(), 0, 0, end);
        let (mut reader, mut block) = (self.reader(0)?, vec![0; BLOCK]);
        let mut total = loop {
            if wanted.is_some_and(|wanted| endings > wanted) && !matches!(self, Self::Held(_)) {
                break None;
            }
            if stopped() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let length = reader.read(&mut block)?;
            if length == 0 {
                break Some(endings + u64::from(last_byte != end));
            }
            if marks.last().is_none_or(|(marked, _)| position - marked >= 8 * BLOCK as u64) {
                marks.push((position, endings));
            }
            endings += memchr::memchr_iter(end, &block[..length]).count() as u64;
            (position, last_byte) = (position + length as u64, block[length - 1]);
        };
        let skipped = wanted.unwrap_or_else(|| total.unwrap_or_default().saturating_sub(offset.unsigned_abs()));
        let (place, before) = marks.iter().rev().find(|(_, before)| *before < skipped).copied().unwrap_or_default();

        let mut reader = BufReader::with_capacity(BLOCK, self.reader(place)?);
        for _ in before..skipped.min(endings + 1) {
            reader.skip_until(end)?;
        }
        let (mut reader, mut bytes, mut count) = (reader.take(LARGEST_WINDOW), Vec::new(), 0);
        while count < limit && reader.read_until(end, &mut bytes)? > 0 {
            count += 1;
        }
        let full = reader.limit() == 0 && !reader.get_mut().fill_buf()?.is_empty();
        if !full && reader.get_mut().fill_buf()?.is_empty() {
            total = total.or(Some(skipped + count));
        }
        // A cut within a character must not make UTF-8 look like a legacy encoding.
        let is_legacy = std::str::from_utf8(&bytes).is_err_and(|error| error.error_len().is_some());
        let text = is_legacy
            .then(|| decode(&bytes))
            .flatten()
            .map_or_else(|| String::from_utf8_lossy(&bytes), |found| found.text.into());
        let lines = text.strip_prefix('\u{feff}').unwrap_or(&text).split_terminator(char::from(end));
        let lines = lines.map(|line| line.strip_suffix('\r').unwrap_or(line).to_owned()).collect();
        Ok(Window { first: skipped + 1, lines, total, full })
    }
}
