use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use base64::Engine;
use parking_lot::Mutex;
use portable_pty::MasterPty;
use win32job::{ExtendedLimitInfo, Job};

use crate::powershell::powershell_arguments;

pub const SHELL_NAME: &str = "powershell";
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

type Variables = BTreeMap<OsString, OsString>;
pub type Shell = Child;

pub fn shell(script: &str) -> (OsString, Vec<String>) {
    (SHELL_NAME.into(), powershell_arguments(script))
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(-1)
}

pub fn interactive_shell(_: &Variables) -> PathBuf {
    SHELL_NAME.into()
}

/// A console has no foreground process to ask for.
pub fn is_busy(_: &(dyn MasterPty + Send), _: u32) -> bool {
    false
}

/// A launcher hands on the user's whole environment here.
pub fn probe_login(_: &Variables) -> Option<Variables> {
    None
}

/// A child is handed standard handles even in a console of its own, and Belay's may be the pipes to its window. So a
/// hidden shell starts the visible one, which then has its console's.
pub fn open_external_terminal(script: &str, folder: &Path, variables: &Variables) -> io::Result<()> {
    let wide: Vec<u8> = script.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encoded = base64::prelude::BASE64_STANDARD.encode(wide);
    let start = format!("Start-Process (Join-Path $PSHOME powershell.exe) '-NoLogo -NoExit -EncodedCommand {encoded}'");
    let mut command = Command::new(SHELL_NAME);
    command.args(["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", start.as_str()]);
    command.current_dir(folder).env_clear().envs(variables);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    spawn_session(command).map(drop)
}

/// A job object, whose processes the system ends when its handle closes: so also when Belay dies.
pub struct Tree(Mutex<Option<Job>>);

impl Tree {
    pub fn spawn(mut command: Command) -> io::Result<(Shell, Self)> {
        let mut shell = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        // PowerShell takes far longer to start than this does, so it has started nothing yet.
        match Self::holding(shell.as_raw_handle()) {
            Ok(tree) => Ok((shell, tree)),
            Err(error) => shell.kill().and(Err(error)),
        }
    }

    /// With these for its input, if it has any, its output and its errors.
    pub fn spawn_printing(
        mut command: Command,
        input: Option<io::PipeReader>,
        [output, errors]: [io::PipeWriter; 2],
    ) -> io::Result<(Shell, Self)> {
        command.stdin(input.map_or_else(std::process::Stdio::null, Into::into)).stdout(output).stderr(errors);
        Self::spawn(command)
    }

    pub fn of_terminal(shell: &dyn portable_pty::Child) -> io::Result<Self> {
        Self::holding(shell.as_raw_handle().ok_or_else(|| io::Error::other("its shell has no handle"))?)
    }

    fn holding(process: RawHandle) -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_process(process as isize)?;
        Ok(Self(Mutex::new(Some(job))))
    }

    /// The hidden console's own process may be a member, and ends a moment after its last client.
    pub fn is_alive(&self) -> bool {
        let outlasts_a_pause = |_| {
            self.has_members() && {
                std::thread::sleep(std::time::Duration::from_millis(10));
                self.has_members()
            }
        };
        (0..10).all(outlasts_a_pause)
    }

    fn has_members(&self) -> bool {
        self.0.lock().as_ref().is_some_and(|job| job.query_process_id_list().is_ok_and(|members| !members.is_empty()))
    }

    /// Only a job whose shell has exited is waited for in this way.
    pub fn wait(&self) {
        while self.has_members() {
            std::thread::sleep(std::time::Duration::from_millis(250));
        }
    }

    /// A program without a window cannot be asked first.
    pub fn end(&self) {
        self.0.lock().take();
    }

    pub fn release(&self) {
        self.end();
    }
}

pub fn spawn_session(mut command: Command) -> io::Result<Child> {
    command.creation_flags(CREATE_NO_WINDOW).spawn()
}

/// With its children. A program without a console cannot be asked first.
pub fn end_session(leader: u32, _by_force: bool) {
    let _ = Command::new("taskkill")
        .args(["/T", "/F", "/PID", &leader.to_string()])
        .creation_flags(CREATE_NO_WINDOW)
        .output();
}

pub fn is_root() -> bool {
    false
}

pub fn end_daemon(leader: u32) {
    end_session(leader, true);
}

/// Windows does not show another process's environment, so a mark finds nothing here.
pub struct Mark;

impl Mark {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn put_on(&self, _: &mut Command) {}

    pub fn end(&self) {}
}
