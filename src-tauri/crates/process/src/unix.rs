use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use tokio::process::{Child, Command};

pub const SHELL_NAME: &str = "bash";
pub const PROGRAM_SUFFIX: &str = "";

/// The shell leads a process group, so that all it starts can be ended together. Both of its
/// streams go to one pipe, which keeps their order.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new(SHELL_NAME);
    command.arg("-c").arg(format!("exec 2>&1; {script}")).process_group(0);
    command
}

/// A process that kills the tree if Belay dies, however it dies: its input then ends.
/// It must be killed before it is dropped, once the tree is gone and its number may be used again.
pub fn guard(leader: u32) -> std::io::Result<Option<Child>> {
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", "read -r _; kill -s KILL -- \"-$0\"", &leader.to_string()])
        .env_clear()
        .current_dir("/")
        .process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().map(Some)
}

/// A death by signal is given as shells give it.
pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(-1)
}

fn group(leader: u32) -> Option<Pid> {
    Pid::from_raw(leader.try_into().ok()?)
}

pub fn tree_is_alive(leader: u32) -> bool {
    group(leader).is_some_and(|group| test_kill_process_group(group).is_ok())
}

pub fn signal_tree(leader: u32, force: bool) {
    if let Some(group) = group(leader) {
        // It fails only when the group is gone already.
        let _ = kill_process_group(group, if force { Signal::KILL } else { Signal::TERM });
    }
}
