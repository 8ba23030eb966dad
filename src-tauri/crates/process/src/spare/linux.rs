//! Law: in a spare sandbox a command has the same environment, streams and rights as in a new one.

use std::ffi::OsString;
use std::fs::File;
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

/// It gives its process number once it is ready, and runs what it is sent. If Belay goes first, that is nothing.
const WAITING: &str = r#"printf ' %s\0' $$ >&2; eval "$(< /dev/stdin)""#;
/// A longer script takes the usual way, which names the system's limit.
const LONGEST_SCRIPT: usize = 16 << 10;
/// For its building, which the next command may have to wait for.
const PATIENCE: Timespec = Timespec { tv_sec: 2, tv_nsec: 0 };

/// Dropping it ends it.
pub struct Spare {
    waiting: Option<(Spawned, PipeWriter)>,
    circumstances: Circumstances,
    /// The waiting shell's number, and its mounts as they were built. A disk that is mounted later is writable
    /// there, and a file loses its mount when another is moved onto it.
    built: Option<(u32, Vec<u8>)>,
}

/// All that goes into a sandbox before its script.
#[derive(PartialEq)]
struct Circumstances {
    confinement: Confinement,
    folder: PathBuf,
    /// Of each path above, which may have been made, or have come to name another file.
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
            environment: unattended_environment().map(|(name, value)| (name.into(), value.into())).collect(),
            streams_apart: launch.streams_apart,
        })
    }
}

impl Spare {
    /// Returns once it is ready. None where the sandbox is not bubblewrap, or after an error, which the next command then meets for itself.
    pub fn like(launch: &Launch<'_>) -> Option<Self> {
        // The waiting shell would pass on its own options in their place.
        if ["SHELLOPTS", "BASHOPTS"].into_iter().any(|name| variable(name).is_some()) {
            return None;
        }
        let (circumstances, (input, feed)) = (Circumstances::of(launch)?, io::pipe().ok()?);
        let mut command = launch.command(SHELL_NAME.as_ref());
        // With `-p` it reads no file of the user's, and takes on none of their functions.
        command.args(["-pc", WAITING]);
        let spawned = launch.spawn_with(command, Some(input)).ok()?;
        crate::platform::give_way_with_session(spawned.shell.id());
        let mut spare = Self { waiting: Some((spawned, feed)), circumstances, built: None };
        let shell = await_readiness(spare.waiting.as_mut()?.0.pipes.last_mut()?)?;
        spare.built = Some((shell, mounts_of(shell)?));
        Some(spare)
    }

    /// None if it does not fit or has ended. The script has then not run.
    pub(crate) fn run(mut self, launch: &Launch<'_>) -> Option<Spawned> {
        if launch.script.len() > LONGEST_SCRIPT || launch.script.contains('\0') {
            return None;
        }
        let ((spawned, feed), (shell, mounts)) = self.waiting.as_mut().zip(self.built.as_ref())?;
        if Circumstances::of(launch)? != self.circumstances || mounts_of(*shell)? != *mounts {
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

/// Drops what else the waiting shell has said, such as a warning about the locale, which the command's own says again.
fn await_readiness(errors: &mut PipeReader) -> Option<u32> {
    let (mut said, mut piece) = (String::new(), [0; 512]);
    while !said.ends_with('\0') {
        poll(&mut [PollFd::new(errors, PollFlags::IN)], Some(&PATIENCE)).ok().filter(|ready| *ready > 0)?;
        let length = errors.read(&mut piece).ok().filter(|length| *length > 0)?;
        said.push_str(&String::from_utf8_lossy(&piece[..length]));
    }
    said.trim_end_matches('\0').rsplit(' ').next()?.parse().ok()
}

fn mounts_of(process: u32) -> Option<Vec<u8>> {
    // The file has no size to go by, and would be read in many small pieces.
    let mut table = Vec::with_capacity(16 << 10);
    File::open(format!("/proc/{process}/mountinfo")).ok()?.read_to_end(&mut table).ok()?;
    Some(table)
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
