//! The log of one run: a few lines about it, then its output. Past 64 MiB it holds the start and
//! the end, and says how much lay between.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::scrollback::Ring;

/// With the ring's megabyte, 64 MiB.
pub(crate) const HEAD_BYTES: u64 = 63 << 20;
const MOST_LOGS: usize = 200;
const MOST_BYTES: u64 = 512 << 20;
/// A person is shown this much of the start and as much of the end at once.
const SHOWN_BYTES: u64 = 512 << 10;

pub(crate) struct Log {
    pub path: PathBuf,
    file: File,
    /// Where the status lines are. They keep their width, so that they can be written again.
    status_at: u64,
    output_at: u64,
    written: u64,
    /// What came after the head, or after the disk filled. It is written at the end.
    tail: Option<Ring>,
    closed: bool,
}

fn status_lines(status: &str, exit_code: Option<i32>) -> String {
    format!("status: {status:8}\nexit code: {:11}\n---\n", exit_code.map(|code| code.to_string()).unwrap_or_default())
}

impl Log {
    pub fn create(path: PathBuf, heading: &str) -> io::Result<Self> {
        let mut file = File::create(&path)?;
        let lead = format!("{heading}{}", status_lines("running", None));
        file.write_all(lead.as_bytes())?;
        let (status_at, output_at) = (heading.len() as u64, lead.len() as u64);
        Ok(Self { path, file, status_at, output_at, written: 0, tail: None, closed: false })
    }

    pub fn push(&mut self, mut bytes: &[u8]) {
        if self.tail.is_none() && !self.closed {
            let (head, rest) = bytes.split_at(bytes.len().min((HEAD_BYTES - self.written) as usize));
            if self.file.write_all(head).is_ok() {
                self.written += head.len() as u64;
                bytes = rest;
            }
        }
        if !bytes.is_empty() {
            self.tail.get_or_insert_default().push(bytes);
        }
    }

    fn tail_text(&self) -> Vec<u8> {
        let Some(tail) = &self.tail else { return Vec::new() };
        let gap =
            if tail.dropped > 0 { format!("\n[… {} bytes dropped …]\n", tail.dropped) } else { String::new() };
        [gap.into_bytes(), tail.copy(0, usize::MAX)].concat()
    }

    /// If this fails, the end stays in memory, where results still find it.
    pub fn close(&mut self, status: &str, exit_code: Option<i32>) -> io::Result<()> {
        self.closed = true;
        self.file.seek(SeekFrom::Start(self.status_at))?;
        self.file.write_all(status_lines(status, exit_code).as_bytes())?;
        let tail = self.tail_text();
        self.file.seek(SeekFrom::Start(self.output_at + self.written))?;
        self.file.write_all(&tail)?;
        (self.written, self.tail) = (self.written + tail.len() as u64, None);
        Ok(())
    }

    pub fn output(&self) -> Output {
        Output { path: self.path.clone(), start: self.output_at, in_file: self.written, rest: self.tail_text() }
    }
}

/// A stream's output up to one moment, as its log holds it.
pub struct Output {
    path: PathBuf,
    start: u64,
    in_file: u64,
    rest: Vec<u8>,
}

impl Output {
    pub fn length(&self) -> u64 {
        self.in_file + self.rest.len() as u64
    }

    pub fn reader(&self, from: u64) -> io::Result<impl Read> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.start + from.min(self.in_file)))?;
        let rest = self.rest.get(from.saturating_sub(self.in_file) as usize..).unwrap_or_default();
        Ok(file.take(self.in_file.saturating_sub(from)).chain(Cursor::new(rest)))
    }

    pub fn ends_a_line(&self) -> bool {
        let mut last = [0];
        let read = self.reader(self.length().saturating_sub(1)).and_then(|mut reader| reader.read_exact(&mut last));
        read.is_ok() && last == *b"\n"
    }

    /// With its colour codes, and cut in the middle when it is huge.
    pub fn shown(&self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.reader(0)?.take(SHOWN_BYTES).read_to_end(&mut bytes)?;
        let rest = self.length().saturating_sub(SHOWN_BYTES).max(SHOWN_BYTES);
        if rest > SHOWN_BYTES {
            bytes.extend(format!("\n[… {} bytes left out …]\n", rest - SHOWN_BYTES).bytes());
        }
        self.reader(rest)?.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Removes the oldest logs of ended runs. A name begins with its run's time.
pub(crate) fn prune_logs(folder: &Path) -> io::Result<()> {
    let mut logs: Vec<_> = std::fs::read_dir(folder)?.flatten().collect();
    logs.sort_by_key(|entry| std::cmp::Reverse(entry.file_name()));
    let mut bytes = 0;
    for (index, log) in logs.iter().enumerate() {
        bytes += log.metadata()?.len();
        if index >= MOST_LOGS || bytes > MOST_BYTES {
            let mut lead = Vec::new();
            File::open(log.path())?.take(16 << 10).read_to_end(&mut lead)?;
            let idle = log.metadata()?.modified()?.elapsed().unwrap_or_default();
            // A killed Belay leaves its logs marked as running.
            if memchr::memmem::find(&lead, b"\nstatus: running").is_none() || idle.as_secs() > 7 * 24 * 3600 {
                std::fs::remove_file(log.path())?;
            }
        }
    }
    Ok(())
}

pub fn remove_logs(folder: &Path, owner: &str) -> io::Result<()> {
    let ending = format!("-{owner}.");
    let logs = std::fs::read_dir(folder).into_iter().flatten().flatten();
    logs.filter(|log| log.file_name().to_string_lossy().contains(&ending))
        .try_for_each(|log| std::fs::remove_file(log.path()))
}
