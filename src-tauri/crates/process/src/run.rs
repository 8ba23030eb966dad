use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Child;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use crate::output::Collector;
use crate::platform;

const GRACE: Duration = Duration::from_secs(2);
const LIVE_INTERVAL: Duration = Duration::from_millis(80);
/// How long a pipe that something outside the process group still holds is read after the end.
const DRAIN: Duration = Duration::from_millis(200);

/// Nobody is there to page, edit or type a password.
const UNATTENDED: [(&str, &str); 8] = [
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("EDITOR", "false"),
    ("VISUAL", "false"),
    ("GIT_EDITOR", "false"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GCM_INTERACTIVE", "never"),
    ("DEBIAN_FRONTEND", "noninteractive"),
];
const SECRET_VARIABLES: [&str; 1] = ["BELAY_API_KEY"];

#[derive(Debug, thiserror::Error)]
#[error("{shell} could not be run: {0}", shell = platform::SHELL_NAME)]
pub struct ProcessError(#[from] io::Error);

pub struct Command<'call> {
    pub script: &'call str,
    pub folder: &'call Path,
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    TimedOut,
    Stopped,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    /// Both streams, with escape codes.
    pub output: String,
    /// The shell exited and left processes behind, which were then ended.
    pub ended_leftovers: bool,
}

/// Kills the tree if the future that runs it is dropped.
struct Tree(Option<u32>);

impl Drop for Tree {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            platform::signal_tree(leader, true);
        }
    }
}

impl Command<'_> {
    /// `live` gets the output in batches as it comes. When this returns, nothing of the command's
    /// process group is running.
    pub async fn run(self, stop: &CancellationToken, mut live: impl FnMut(String)) -> Result<Finished, ProcessError> {
        let mut command = platform::shell(self.script);
        command
            .current_dir(self.folder)
            .envs(UNATTENDED)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        for name in SECRET_VARIABLES {
            command.env_remove(name);
        }
        let mut child = command.spawn()?;
        let mut tree = Tree(child.id());
        let guard = tree.0.map(platform::guard).transpose()?.flatten();
        let (mut output, mut errors) = (Pipe::new(child.stdout.take()), Pipe::new(child.stderr.take()));
        let mut collector = Collector::default();
        let mut next_update = None;
        let mut time_up = std::pin::pin!(sleep(self.timeout));

        let ending = loop {
            let bytes = tokio::select! {
                status = child.wait() => break Ending::Exited(platform::exit_code(status?)),
                () = stop.cancelled() => break Ending::Stopped,
                () = &mut time_up => break Ending::TimedOut,
                Some(bytes) = output.next() => bytes,
                Some(bytes) = errors.next() => bytes,
                () = sleep_until(next_update.unwrap_or_else(Instant::now)), if next_update.is_some() => {
                    live(collector.take_news());
                    next_update = None;
                    continue;
                }
            };
            collector.push(bytes);
            next_update = next_update.or(collector.has_news().then(|| Instant::now() + LIVE_INTERVAL));
        };

        let exited = matches!(ending, Ending::Exited(_));
        let alive = tree.0.filter(|leader| !exited || platform::tree_is_alive(*leader));
        if let Some(leader) = alive {
            end_tree(leader, &mut child).await?;
        }
        tree.0 = None;
        if let Some(mut guard) = guard {
            guard.start_kill()?;
        }
        for pipe in [&mut output, &mut errors] {
            pipe.drain_into(&mut collector).await;
        }
        Ok(Finished { ending, output: collector.into_text(), ended_leftovers: exited && alive.is_some() })
    }
}

/// Asks, waits out the grace, then insists.
async fn end_tree(leader: u32, shell: &mut Child) -> io::Result<()> {
    platform::signal_tree(leader, false);
    let deadline = Instant::now() + GRACE;
    // Nothing signals the end of a process that is not our child, so the group is looked at in steps.
    while (shell.try_wait()?.is_none() || platform::tree_is_alive(leader)) && Instant::now() < deadline {
        sleep(Duration::from_millis(10)).await;
    }
    if shell.try_wait()?.is_none() || platform::tree_is_alive(leader) {
        platform::signal_tree(leader, true);
    }
    shell.wait().await.map(drop)
}

struct Pipe {
    reader: Option<Box<dyn AsyncRead + Send + Unpin>>,
    buffer: Vec<u8>,
}

impl Pipe {
    fn new(reader: Option<impl AsyncRead + Send + Unpin + 'static>) -> Self {
        Self { reader: reader.map(|reader| Box::new(reader) as _), buffer: vec![0; 64 << 10] }
    }

    /// None once it is closed or broken.
    async fn next(&mut self) -> Option<&[u8]> {
        let length = self.reader.as_mut()?.read(&mut self.buffer).await.unwrap_or(0);
        if length == 0 {
            self.reader = None;
        }
        (length > 0).then(|| &self.buffer[..length])
    }

    async fn drain_into(&mut self, collector: &mut Collector) {
        let to_the_end = async {
            while let Some(bytes) = self.next().await {
                collector.push(bytes);
            }
        };
        // Running out of time is one of the two ways in which this ends.
        let _ = timeout(DRAIN, to_the_end).await;
    }
}

/// The first program of this name on the PATH.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", platform::PROGRAM_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|path| path.is_file())
}
