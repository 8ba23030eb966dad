//! One run of the shell, from its start until all that it started is gone.

use std::io::{self, PipeReader, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use regex::Regex;
use tokio::sync::watch;

use crate::error::ProcessError;
use crate::launch::{Launch, Spawned};
use crate::log::{HEAD_BYTES, Log, Output, prune_logs};
use crate::masks::SharedMasks;
use crate::output::clean_output;
use crate::platform::{self, Shell, Tree};
use crate::scrollback::Scrollback;
use crate::spare::Spare;

/// How long the last output is waited for once the shell has exited, with and without processes left.
const DRAIN_BESIDE_OTHERS: Duration = Duration::from_millis(150);
const DRAIN: Duration = Duration::from_secs(1);

const SEARCHED_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// The shell's, once it has exited and its output has been read.
    pub exit_code: Option<i32>,
    pub stopped: bool,
    /// When the last of its processes was gone, in milliseconds since 1970.
    pub ended: Option<u64>,
}

enum Sign {
    PipeClosed,
    Stopped,
}

pub struct Run {
    pub pid: u32,
    pub script: String,
    pub folder: PathBuf,
    pub started: u64,
    pub sandboxed: bool,
    pub scrollback: Scrollback,
    logs: Vec<Mutex<Log>>,
    tree: Tree,
    progress: watch::Sender<Progress>,
    signs: Sender<Sign>,
}

impl Launch<'_> {
    pub fn start(self) -> Result<Arc<Run>, ProcessError> {
        self.start_in(None)
    }

    /// In `spare` if that confines just as a new sandbox would.
    pub fn start_in(self, spare: Option<Spare>) -> Result<Arc<Run>, ProcessError> {
        let Spawned { mut shell, tree, pipes } =
            spare.and_then(|spare| spare.run(&self)).map_or_else(|| self.spawn(), Ok)?;
        let (pid, started) = (shell.id(), belay_storage::now_milliseconds());
        crate::platform::give_way_with_session(pid);
        let command = self.script.chars().take(4000).collect::<String>().replace('\n', "\n  ");
        let mut heading = format!("pid: {pid}\nfolder: {}\ncommand: {command}\n", self.folder.display());
        self.masks.hide(&mut heading);
        let create = |suffix| {
            Log::create(self.logs.join(format!("{started}-{pid}-{}{suffix}", self.owner)), &heading).map(Mutex::new)
        };
        let logs = [".log", ".stderr.log"].into_iter().take(pipes.len()).map(create).collect::<io::Result<_>>();
        let logs = logs.or_else(|error| {
            tree.end();
            shell.wait().and(Err(error))
        });
        let (signs, heard) = channel();
        let run = Arc::new(Run {
            pid,
            script: self.script.to_owned(),
            folder: self.folder.to_owned(),
            started,
            sandboxed: self.sandbox.is_some(),
            scrollback: Scrollback::default(),
            logs: logs.map_err(ProcessError::Log)?,
            tree,
            progress: watch::Sender::default(),
            signs,
        });
        for (index, pipe) in pipes.into_iter().enumerate() {
            let (run, masks) = (run.clone(), self.masks.clone());
            std::thread::spawn(move || {
                crate::platform::give_way_with_thread();
                run.pump(index, pipe, &masks);
            });
        }
        let (followed, logs) = (run.clone(), self.logs.to_owned());
        std::thread::spawn(move || {
            followed.follow(shell, &heard);
            // Another process may be pruning too, and the next run prunes again.
            let _ = prune_logs(&logs);
        });
        Ok(run)
    }
}

impl Run {
    pub fn progress(&self) -> watch::Receiver<Progress> {
        self.progress.subscribe()
    }

    pub fn is_running(&self) -> bool {
        self.progress.borrow().ended.is_none()
    }

    /// Returns once the shell has exited. What it started may go on.
    pub async fn exited(&self) -> Progress {
        self.reached(|progress| progress.exit_code.is_some()).await
    }

    pub async fn ended(&self) -> Progress {
        self.reached(|progress| progress.ended.is_some()).await
    }

    async fn reached(&self, goal: fn(&Progress) -> bool) -> Progress {
        // The sender lives as long as `self`.
        self.progress().wait_for(goal).await.map(|progress| *progress).unwrap_or_default()
    }

    /// Returns once the whole tree is gone.
    pub async fn stop(self: &Arc<Self>) -> Progress {
        self.begin_stopping();
        self.ended().await
    }

    /// Asks the whole tree to end, and insists after two seconds.
    pub fn begin_stopping(self: &Arc<Self>) {
        let is_first =
            |progress: &mut Progress| progress.ended.is_none() && !std::mem::replace(&mut progress.stopped, true);
        if self.progress.send_if_modified(is_first) {
            let run = self.clone();
            std::thread::spawn(move || {
                run.tree.end();
                // A run that has ended meanwhile no longer listens.
                let _ = run.signs.send(Sign::Stopped);
            });
        }
    }

    pub fn log_path(&self) -> PathBuf {
        self.logs[0].lock().path.clone()
    }

    /// One for each stream, so far.
    pub fn outputs(&self) -> Vec<Output> {
        self.logs.iter().map(|log| log.lock().output()).collect()
    }

    /// The first line of its output that matches, once there is one. None if it ends without.
    pub async fn find(&self, pattern: &Regex) -> Option<String> {
        let (mut length, mut position, mut unfinished) = (self.scrollback.length(), 0, Vec::new());
        loop {
            let had_ended = !self.is_running();
            let bytes = self.bytes_from(&mut position);
            if bytes.is_empty() && had_ended {
                return None;
            } else if bytes.is_empty() {
                tokio::select! {
                    _ = length.wait_for(|length| *length > position) => {}
                    _ = self.ended() => {}
                }
                continue;
            }
            unfinished.extend(bytes);
            let text = clean_output(&String::from_utf8_lossy(&unfinished));
            if let Some(found) = pattern.find(&text) {
                let start = text[..found.start()].rfind('\n').map_or(0, |end| end + 1);
                let start = start.max(text.floor_char_boundary(found.start().saturating_sub(200)));
                return Some(text[start..].lines().next().unwrap_or_default().chars().take(1000).collect());
            }
            let finished = memchr::memrchr(b'\n', &unfinished).map_or(0, |end| end + 1);
            unfinished.drain(..finished.max(unfinished.len().saturating_sub(SEARCHED_BYTES)));
            tokio::task::yield_now().await;
        }
    }

    /// The next bytes: from the log where the scrollback no longer has them and the log does.
    fn bytes_from(&self, position: &mut u64) -> Vec<u8> {
        let piece = self.scrollback.read(*position, SEARCHED_BYTES);
        let mut logged = Vec::new();
        if piece.skipped > 0 && self.logs.len() == 1 && *position < HEAD_BYTES {
            let (output, most) = (self.logs[0].lock().output(), (SEARCHED_BYTES as u64).min(HEAD_BYTES - *position));
            if let Ok(length @ 1..) =
                output.reader(*position).and_then(|reader| reader.take(most).read_to_end(&mut logged))
            {
                *position += length as u64;
                return logged;
            }
        }
        *position = piece.next;
        piece.bytes
    }

    fn pump(&self, index: usize, mut pipe: PipeReader, masks: &SharedMasks) {
        let push = |bytes: &[u8]| {
            self.logs[index].lock().push(bytes);
            self.scrollback.push(bytes);
        };
        let (mut buffer, mut held) = (vec![0; 128 << 10], Vec::new());
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => break,
                Ok(length) => match masks.now() {
                    masks if masks.is_empty() => push(&buffer[..length]),
                    masks => push(&masks.hide_in_stream(&mut held, &buffer[..length])),
                },
            }
        }
        push(&masks.now().hide_bytes(&held));
        // A run that was stopped does not wait for a pipe that something unreachable holds.
        let _ = self.signs.send(Sign::PipeClosed);
    }

    fn follow(&self, mut shell: Shell, signs: &Receiver<Sign>) {
        let exit_code = Some(shell.wait().map_or(-1, platform::exit_code));
        let mut waiting = Waiting { signs, open_pipes: self.logs.len(), stopped: false };
        // A session that has no member never gains one.
        let has_others = self.tree.is_alive();
        waiting.drain(if has_others { DRAIN_BESIDE_OTHERS } else { DRAIN });
        if waiting.open_pipes > 0 || (has_others && self.tree.is_alive()) {
            self.progress.send_modify(|progress| progress.exit_code = exit_code);
            self.tree.wait();
            waiting.until(|waiting| waiting.open_pipes == 0 || waiting.stopped);
            waiting.drain(DRAIN_BESIDE_OTHERS);
        }
        let stopped = self.progress.borrow().stopped;
        waiting.until(|waiting| waiting.stopped || !stopped);
        self.tree.release();
        for log in &self.logs {
            // With a full disk the log stays behind, and the result is still whole.
            let _ = log.lock().close(if stopped { "stopped" } else { "exited" }, exit_code);
        }
        self.progress.send_replace(Progress { exit_code, stopped, ended: Some(belay_storage::now_milliseconds()) });
    }
}

struct Waiting<'run> {
    signs: &'run Receiver<Sign>,
    open_pipes: usize,
    stopped: bool,
}

impl Waiting<'_> {
    fn note(&mut self, sign: Sign) {
        match sign {
            Sign::PipeClosed => self.open_pipes -= 1,
            Sign::Stopped => self.stopped = true,
        }
    }

    fn drain(&mut self, patience: Duration) {
        let deadline = Instant::now() + patience;
        while self.open_pipes > 0
            && let Ok(sign) = self.signs.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            self.note(sign);
        }
    }

    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        while !done(self)
            && let Ok(sign) = self.signs.recv()
        {
            self.note(sign);
        }
    }
}
