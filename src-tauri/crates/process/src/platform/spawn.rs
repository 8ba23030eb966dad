//! Starting a session without a fork, which copies the tables of all Belay's memory and then has each page that Belay
//! writes to fault once. The standard library forks whenever a session is asked for.

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use nix::spawn::{PosixSpawnAttr, PosixSpawnFileActions, PosixSpawnFlags, posix_spawn};
use nix::sys::signal::{SigSet, Signal};

/// Of `command` it takes the program's whole path, its arguments, and only the variables that were set on it.
pub fn spawn_without_fork(
    command: &Command,
    input: Option<PipeReader>,
    [output, errors]: [PipeWriter; 2],
) -> io::Result<u32> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let words: Vec<_> = words.map(|word| CString::new(word.as_bytes())).collect::<Result<_, _>>()?;
    let entry = |(name, value): (&OsStr, Option<&OsStr>)| {
        Some(CString::new([name.as_bytes(), b"=", value?.as_bytes()].concat()))
    };
    let variables: Vec<_> = command.get_envs().filter_map(entry).collect::<Result<_, _>>()?;

    let input: OwnedFd = match input {
        Some(pipe) => pipe.into(),
        None => File::open("/dev/null")?.into(),
    };
    let mut streams = PosixSpawnFileActions::init()?;
    streams.add_dup2(input.as_raw_fd(), 0)?;
    streams.add_dup2(output.as_raw_fd(), 1)?;
    streams.add_dup2(errors.as_raw_fd(), 2)?;

    let mut attributes = PosixSpawnAttr::init()?;
    // Rust ignores this signal, and `yes | head` needs it.
    attributes.set_sigdefault(&SigSet::from(Signal::SIGPIPE))?;
    let new_session = PosixSpawnFlags::from_bits_retain(nix::libc::POSIX_SPAWN_SETSID.into());
    attributes.set_flags(new_session | PosixSpawnFlags::POSIX_SPAWN_SETSIGDEF)?;
    Ok(posix_spawn(command.get_program(), &streams, &attributes, &words, &variables)?.as_raw() as u32)
}
