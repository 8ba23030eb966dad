//! Law: a command cannot tell a spare sandbox from a new one, and is confined no less.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::SystemTime;

use belay_protocol::SandboxKind;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::environment::{unattended_environment, variable};
use crate::launch::{Launch, Spawned};
use crate::platform::{self, SHELL_NAME};
use crate::sandbox::Confinement;

/// It says that it is ready, and runs what it is sent. If Belay goes first, that is nothing.
const WAITING: &str = r#"printf '\0' >&2; eval "$(< /dev/stdin)""#;
/// A longer script takes the usual way, which names the system's limit.
const LONGEST_SCRIPT: usize = 16 << 10;
/// For one that is still being built.
const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };

/// Dropping it ends it.
pub struct Spare {
    waiting: Option<(Spawned, PipeWriter)>,
    circumstances: Circumstances,
}

/// All that goes into a sandbox before its script.
#[derive(PartialEq)]
struct Circumstances {
    confinement: Confinement,
    folder: PathBuf,
    /// Of each path above. A mount stays with the file that it was made on, and not with another that takes its name.
    identities: Vec<Option<(PathBuf, u64, Option<SystemTime>)>>,
    environment: Vec<(OsString, OsString)>,
    streams_apart: bool,
}

impl Circumstances {
    fn of(launch: &Launch<'_>) -> Option<Self> {
        let (_, confinement) = launch.sandbox.filter(|(sandbox, _)| sandbox.kind == SandboxKind::Bubblewrap)?;
        let identify = |path: &PathBuf| {
            let found = path.metadata().ok()?;
            Some((path.canonicalize().ok()?, found.ino(), found.created().ok()))
        };
        let folder = launch.folder.to_owned();
        Some(Self {
            confinement: confinement.clone(),
            identities: confinement.paths().chain([&folder]).map(identify).collect(),
            folder,
            environment: unattended_environment()
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            streams_apart: launch.streams_apart,
        })
    }
}

impl Spare {
    /// None where the sandbox is not bubblewrap, or after an error, which the next command then meets for itself.
    pub fn like(launch: &Launch<'_>) -> Option<Self> {
        // The waiting shell would pass on its own options in their place.
        if ["SHELLOPTS", "BASHOPTS"].into_iter().any(|name| variable(name).is_some()) {
            return None;
        }
        let (circumstances, (input, feed)) = (Circumstances::of(launch)?, io::pipe().ok()?);
        let mut command = launch.command(SHELL_NAME.as_ref());
        // With `-p` it reads no file of the user's, and takes on none of their functions.
        command.args(["-pc", WAITING]);
        Some(Self { waiting: Some((launch.spawn_with(command, Some(input)).ok()?, feed)), circumstances })
    }

    /// None if it does not fit or has ended. The script has then not run.
    pub(crate) fn run(mut self, launch: &Launch<'_>) -> Option<Spawned> {
        if launch.script.len() > LONGEST_SCRIPT || launch.script.contains('\0') {
            return None;
        }
        let (spawned, feed) = self.waiting.as_mut()?;
        await_readiness(spawned.pipes.last_mut()?)?;
        if Circumstances::of(launch)? != self.circumstances {
            return None;
        }
        let settings = launch.variables.iter().map(|(name, value)| format!("{name}={} ", quoted(value)));
        // Until its last brace, none of it runs.
        let text =
            format!("{{ {}exec {SHELL_NAME} -c {} < /dev/null; }}", String::from_iter(settings), quoted(launch.script));
        spawned.tree.start_clock_again();
        feed.write_all(text.as_bytes()).ok()?;
        self.waiting.take().map(|(spawned, _)| spawned)
    }
}

/// Drops what the waiting shell has said, such as a warning about the locale, which the command's own shell says again.
fn await_readiness(errors: &mut PipeReader) -> Option<()> {
    let mut said = [0; 512];
    loop {
        poll(&mut [PollFd::new(errors, PollFlags::IN)], Some(&PATIENCE)).ok().filter(|ready| *ready > 0)?;
        let length = errors.read(&mut said).ok()?;
        if *said[..length].last()? == 0 {
            return Some(());
        }
    }
}

/// In some locales a backslash can end a character, and a single quote cannot.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

impl Drop for Spare {
    fn drop(&mut self) {
        if let Some((Spawned { mut shell, tree, .. }, _)) = self.waiting.take() {
            platform::end_session(shell.id(), true);
            tree.release();
            std::thread::spawn(move || shell.wait());
        }
    }
}
