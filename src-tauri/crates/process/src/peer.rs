//! A service that is spoken to in lines of JSON on its standard input and output.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};

use crate::output::clean_output;
use crate::service::Service;

pub const LARGEST_MESSAGE: usize = 32 << 20;
const LARGEST_LOG: usize = 256 << 10;
const QUEUE: usize = 4;
const LAST_WORDS: usize = 400;

/// The latest of what a peer wrote that was not a message.
#[derive(Clone, Default)]
pub struct PeerLog(Arc<Mutex<VecDeque<u8>>>);

impl PeerLog {
    pub fn add(&self, bytes: &[u8]) {
        let mut log = self.0.lock();
        log.extend(&bytes[bytes.len().saturating_sub(LARGEST_LOG)..]);
        let excess = log.len().saturating_sub(LARGEST_LOG);
        log.drain(..excess);
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.0.lock().make_contiguous()).into_owned()
    }
}

pub struct Peer {
    pub service: Service,
    /// Of this process alone, where the log it was given also holds those before it.
    said: PeerLog,
    has_flooded: Arc<Mutex<bool>>,
    /// It closes once standard error has been read to its end.
    remarks_read: Mutex<Option<oneshot::Receiver<()>>>,
}

/// Each is a line without its ending. `incoming` ends when the peer does, or when it sends one that is too large.
pub struct PeerLines {
    pub incoming: mpsc::Receiver<String>,
    pub outgoing: mpsc::Sender<String>,
}

impl Peer {
    pub fn start(mut command: Command, log: PeerLog) -> io::Result<(Self, PeerLines)> {
        let ((input_end, mut input), (output, output_end), (mut remarks, remarks_end)) =
            (io::pipe()?, io::pipe()?, io::pipe()?);
        command.stdin(input_end).stdout(output_end).stderr(remarks_end);
        let service = Service::start(command)?;
        let ((outgoing, mut unsent), (received, incoming)) = (mpsc::channel::<String>(QUEUE), mpsc::channel(QUEUE));
        std::thread::spawn(move || {
            while let Some(line) = unsent.blocking_recv()
                && input.write_all((line + "\n").as_bytes()).is_ok()
            {}
        });
        let said = PeerLog::default();
        let ((reading, remarks_read), remarks_logs) = (oneshot::channel(), [log.clone(), said.clone()]);
        std::thread::spawn(move || {
            let (mut chunk, _reading) = (vec![0; 1 << 16], reading);
            while let Ok(length @ 1..) = remarks.read(&mut chunk) {
                remarks_logs.iter().for_each(|log| log.add(&chunk[..length]));
            }
        });
        let (has_flooded, output_logs) = (Arc::new(Mutex::new(false)), [log, said.clone()]);
        let flooded = has_flooded.clone();
        std::thread::spawn(move || *flooded.lock() = read_lines(output, &received, &output_logs));
        Ok((
            Self { service, said, has_flooded, remarks_read: Mutex::new(Some(remarks_read)) },
            PeerLines { incoming, outgoing },
        ))
    }

    /// Ends it, and says what became of it in words that follow its name. `otherwise` is for one that was still well.
    pub async fn end(&self, otherwise: &str) -> String {
        let exit_code = tokio::time::timeout(Duration::from_millis(200), self.service.exited()).await.ok();
        self.service.stop().await;
        let remarks_read = self.remarks_read.lock().take();
        if let Some(remarks_read) = remarks_read {
            // What it left behind outside its process group may hold the pipe.
            let _ = tokio::time::timeout(Duration::from_millis(500), remarks_read).await;
        }
        let fate = match exit_code {
            _ if *self.has_flooded.lock() => format!("sent a message of over {} MiB", LARGEST_MESSAGE >> 20),
            Some(code) => format!("exited with code {code}"),
            None => otherwise.to_owned(),
        };
        let said = self.said.text();
        let end = clean_output(&said[said.floor_char_boundary(said.len().saturating_sub(LAST_WORDS))..]);
        match end.split_whitespace().collect::<Vec<_>>().join(" ") {
            words if words.is_empty() => format!("{fate}."),
            words => format!("{fate}. It last wrote: {}.", words.trim_end_matches('.')),
        }
    }
}

/// Says whether a line was too large.
fn read_lines(output: io::PipeReader, messages: &mpsc::Sender<String>, logs: &[PeerLog]) -> bool {
    let mut reader = BufReader::with_capacity(1 << 16, output);
    loop {
        let mut line = Vec::new();
        match reader.by_ref().take(LARGEST_MESSAGE as u64 + 1).read_until(b'\n', &mut line) {
            Ok(length) if length > LARGEST_MESSAGE => return true,
            Ok(1..) => {}
            _ => return false,
        }
        let text = String::from_utf8_lossy(&line);
        let message = text.trim_start_matches('\u{feff}').trim();
        if !message.starts_with('{') || !message.contains("\"jsonrpc\"") {
            logs.iter().for_each(|log| log.add(&line));
        } else if messages.blocking_send(message.to_owned()).is_err() {
            return false;
        }
    }
}
