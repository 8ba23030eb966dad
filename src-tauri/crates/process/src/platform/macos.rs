use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, getsid, test_kill_process, test_kill_process_group};

use super::unix::{detach, write_launcher};

/// Each living process's number, parent and session. Another process's environment cannot be read here.
pub fn processes(born_after: Option<u32>, _: Option<&str>) -> Vec<(u32, u32, u32, bool)> {
    // Asking `ps` would take longer than a short command does.
    if born_after
        .and_then(|leader| Pid::from_raw(leader as i32))
        .is_some_and(|group| test_kill_process_group(group).is_err())
    {
        return Vec::new();
    }
    let listing = Command::new("/bin/ps").args(["-axo", "pid=,ppid=,stat="]).output();
    let describe = |line: &str| {
        let [pid, parent, state] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let session = getsid(Some(Pid::from_raw(pid.parse().ok()?)?)).ok()?.as_raw_nonzero().get() as u32;
        (!state.starts_with('Z')).then_some((pid.parse().ok()?, parent.parse().ok()?, session, false))
    };
    String::from_utf8_lossy(&listing.map(|found| found.stdout).unwrap_or_default())
        .lines()
        .filter_map(describe)
        .collect()
}

/// Only a job whose shell has exited is waited for in this way.
pub fn wait_for_exit(pid: u32) {
    while Pid::from_raw(pid as i32).is_some_and(|pid| test_kill_process(pid).is_ok()) {
        std::thread::sleep(std::time::Duration::from_millis(250));
    }
}

pub fn open_external_terminal(script: &str, folder: &Path, variables: &BTreeMap<OsString, OsString>) -> io::Result<()> {
    let mut command = Command::new("/usr/bin/open");
    command.arg(write_launcher(script, folder)?);
    detach(command, variables)
}
