use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::Command;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::unix::{detach, write_launcher};

/// Each with the arguments that come before the program to run.
const TERMINALS: [(&str, &[&str]); 10] = [
    ("xdg-terminal-exec", &[]),
    ("x-terminal-emulator", &["-e"]),
    ("gnome-terminal", &["--"]),
    ("ptyxis", &["--"]),
    ("konsole", &["-e"]),
    ("xfce4-terminal", &["-x"]),
    ("kitty", &[]),
    ("alacritty", &["-e"]),
    ("foot", &[]),
    ("xterm", &["-e"]),
];

/// The number that was given out last.
pub fn latest_process() -> Option<u32> {
    std::fs::read_to_string("/proc/loadavg").ok()?.split_whitespace().last()?.parse().ok()
}

/// Each living process's number, parent and session, and whether its environment holds `mark`.
pub fn processes(born_after: Option<u32>, mark: Option<&str>) -> Vec<(u32, u32, u32, bool)> {
    let first = born_after.filter(|first| latest_process().is_some_and(|latest| latest >= *first)).unwrap_or(0);
    let describe = |entry: std::fs::DirEntry| {
        let pid: u32 = entry.file_name().to_str()?.parse().ok().filter(|pid| *pid >= first)?;
        let status = std::fs::read(entry.path().join("stat")).ok()?;
        // The program's name stands in brackets, and may hold anything.
        let fields = std::str::from_utf8(&status[memchr::memrchr(b')', &status)? + 1..]).ok()?;
        let [state, parent, _, session] = fields.split_whitespace().take(4).collect::<Vec<_>>()[..] else {
            return None;
        };
        let carries = |mark: &str| {
            let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
            environment.split(|byte| *byte == 0).any(|variable| variable == mark.as_bytes())
        };
        (state != "Z").then_some((pid, parent.parse().ok()?, session.parse().ok()?, mark.is_some_and(carries)))
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(describe).collect()
}

/// It may return early.
pub fn wait_for_exit(pid: u32) {
    let handle = Pid::from_raw(pid as i32).and_then(|pid| pidfd_open(pid, PidfdFlags::empty()).ok());
    if handle.is_none_or(|handle| poll(&mut [PollFd::new(&handle, PollFlags::IN)], None).is_err()) {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
}

pub fn open_external_terminal(script: &str, folder: &Path, variables: &BTreeMap<OsString, OsString>) -> io::Result<()> {
    let set = |name: &str| variables.get(OsStr::new(name)).filter(|value| !value.is_empty());
    if set("DISPLAY").or(set("WAYLAND_DISPLAY")).is_none() {
        return Err(io::Error::other("there is no display"));
    }
    let launcher = write_launcher(script, folder)?;
    let chosen = set("TERMINAL").map(|name| (name.as_os_str(), &["-e"][..]));
    for (name, arguments) in chosen.into_iter().chain(TERMINALS.map(|(name, arguments)| (OsStr::new(name), arguments)))
    {
        let mut command = Command::new(name);
        command.args(arguments).arg(&launcher);
        if detach(command, variables).is_ok() {
            return Ok(());
        }
    }
    std::fs::remove_file(launcher).and(Err(io::Error::other("no terminal program was found; set TERMINAL to one")))
}
