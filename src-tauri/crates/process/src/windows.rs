use std::os::windows::process::CommandExt;
use std::process::{ExitStatus, Stdio};

use tokio::process::{Child, Command};

pub const SHELL_NAME: &str = "powershell";
pub const PROGRAM_SUFFIX: &str = ".exe";
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub fn shell(script: &str) -> Command {
    let mut command = Command::new(SHELL_NAME);
    let script = format!("[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); {script}");
    command.args(["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", &script]).creation_flags(CREATE_NO_WINDOW);
    command
}

/// Nothing ends the tree here if Belay is killed.
pub fn guard(_: u32) -> std::io::Result<Option<Child>> {
    Ok(None)
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(-1)
}

/// Children cannot be found from a shell that has exited.
pub fn tree_is_alive(_: u32) -> bool {
    false
}

pub fn signal_tree(leader: u32, _: bool) {
    let mut command = std::process::Command::new("taskkill");
    command.args(["/T", "/F", "/PID", &leader.to_string()]).stdout(Stdio::null()).stderr(Stdio::null());
    // It fails only when the tree is gone already.
    let _ = command.creation_flags(CREATE_NO_WINDOW).status();
}
