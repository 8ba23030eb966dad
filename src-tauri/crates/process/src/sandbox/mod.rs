//! What holds a command in: bubblewrap or else Landlock on Linux, and Seatbelt on macOS.

mod bubblewrap;
mod confinement;
#[cfg(target_os = "linux")]
mod landlock;
mod seatbelt;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use belay_protocol::SandboxKind;
pub use confinement::Confinement;
pub use seatbelt::seatbelt_arguments;

use crate::environment::{find_program, login_environment};
use crate::error::ProcessError;

pub struct Sandbox {
    pub kind: SandboxKind,
    program: PathBuf,
    /// Why a better one is not used.
    setback: Option<String>,
}

impl Sandbox {
    /// The best that works, found once by trying: a system may forbid what it has installed.
    pub fn find() -> &'static Self {
        static FOUND: OnceLock<Sandbox> = OnceLock::new();
        FOUND.get_or_init(|| {
            let tried = match std::env::consts::OS {
                "linux" => (find_program("bwrap").ok_or_else(|| "bubblewrap is not installed.".to_owned()))
                    .and_then(|program| Self::try_out(SandboxKind::Bubblewrap, "bubblewrap", program)),
                "macos" => Self::try_out(SandboxKind::Seatbelt, "Seatbelt", seatbelt::PROGRAM.into()),
                _ => Err("Belay has no sandbox for this system.".to_owned()),
            };
            tried.unwrap_or_else(|setback| Self {
                setback: Some(setback),
                ..Self::landlock().unwrap_or(Self { kind: SandboxKind::None, program: PathBuf::new(), setback: None })
            })
        })
    }

    /// None where the kernel lacks it.
    pub fn landlock() -> Option<Self> {
        #[cfg(target_os = "linux")]
        if landlock::is_available() {
            return Some(Self { kind: SandboxKind::Landlock, program: PathBuf::new(), setback: None });
        }
        None
    }

    fn try_out(kind: SandboxKind, name: &str, program: PathBuf) -> Result<Self, String> {
        let sandbox = Self { kind, program, setback: None };
        let mut command = sandbox.command(&Confinement::default(), Path::new("/"), OsStr::new("/bin/sh"));
        let outcome = command.args(["-c", ":"]).env_clear().envs(login_environment()).stdin(Stdio::null()).output();
        let cause = match outcome {
            Ok(output) if output.status.success() => return Ok(sandbox),
            Ok(output) => String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("it failed").to_owned(),
            Err(error) => error.to_string(),
        };
        Err(format!("{name} is installed, and does not work on this system: {}.", cause.trim_end_matches('.')))
    }

    /// The command that runs `program` in `folder`, and whose arguments are still to be added.
    pub(crate) fn command(&self, confinement: &Confinement, folder: &Path, program: &OsStr) -> Command {
        let mut command = Command::new(&self.program);
        match self.kind {
            // It enters the folder itself.
            SandboxKind::Bubblewrap => command.args(bubblewrap::arguments(confinement, folder)),
            SandboxKind::Seatbelt => command.args(seatbelt_arguments(confinement)).current_dir(folder),
            SandboxKind::Landlock | SandboxKind::None => return unconfined(folder, program),
        };
        command.arg("--").arg(program);
        command
    }

    /// Calls `spawn` so that the process which it starts is confined.
    pub(crate) fn enter<T: Send>(
        &self,
        #[cfg_attr(not(target_os = "linux"), expect(unused_variables))] confinement: &Confinement,
        mut command: Command,
        spawn: impl FnOnce(Command) -> T + Send,
    ) -> Result<T, ProcessError> {
        command.env_remove("DBUS_SESSION_BUS_ADDRESS");
        match self.kind {
            SandboxKind::Bubblewrap | SandboxKind::Seatbelt => Ok(spawn(command)),
            #[cfg(target_os = "linux")]
            SandboxKind::Landlock => landlock::enter(confinement, command, spawn).map_err(ProcessError::Sandbox),
            _ => Err(ProcessError::Sandbox("this system has none".to_owned())),
        }
    }

    /// Sentences about what is in force, and about what is not.
    pub fn describe(&self, network: bool) -> (Vec<String>, Vec<String>) {
        const PROTECTED: &str = ".belay or git's hooks and config";
        let mut gaps = Vec::from_iter(self.setback.clone());
        if self.kind == SandboxKind::None {
            gaps.push(
                "Commands run with all your rights, so each that is not known to be read-only asks first.".into(),
            );
            return (Vec::new(), gaps);
        }
        let mut in_force = vec![
            "Commands write only to the session's folders, git's folder, temporary folders and package caches.".into(),
            "Belay's own data is hidden from them.".to_owned(),
        ];
        if self.kind == SandboxKind::Landlock {
            gaps.push(format!("Landlock cannot protect a path inside the workspace, such as {PROTECTED}."));
            gaps.push("It does not hide the session bus, through which a command could start another.".to_owned());
        } else {
            in_force.push(format!("They cannot change {PROTECTED}."));
        }
        match (network, self.kind) {
            (true, _) => gaps.push("The network is on, and your other files can be read.".to_owned()),
            (false, SandboxKind::Landlock) => {
                gaps.push("Landlock cuts TCP and no other protocol, and only on Linux 6.7 or later.".to_owned())
            }
            (false, _) => in_force.push("They have no network.".to_owned()),
        }
        (in_force, gaps)
    }
}

pub(crate) fn unconfined(folder: &Path, program: &OsStr) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder);
    command
}
