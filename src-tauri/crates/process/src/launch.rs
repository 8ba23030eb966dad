//! A command, and how its shell is spawned.

use std::ffi::OsStr;
use std::io::{self, PipeReader};
use std::path::Path;
use std::process::Command;

use crate::environment::unattended_environment;
use crate::error::ProcessError;
use crate::masks::SharedMasks;
use crate::platform::{self, Shell, Tree};
use crate::sandbox::{Confinement, Sandbox, unconfined};

/// Nobody is there to page, edit or type a password.
const UNATTENDED: [(&str, &str); 14] = [
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("GH_PAGER", "cat"),
    ("MANPAGER", "cat"),
    ("EDITOR", "false"),
    ("VISUAL", "false"),
    // A rebase or merge goes on with the message that it has. A commit without one still aborts.
    ("GIT_EDITOR", "true"),
    ("GIT_SEQUENCE_EDITOR", "false"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("GCM_INTERACTIVE", "never"),
    ("DEBIAN_FRONTEND", "noninteractive"),
    // Python would hold a job's output back until its buffer is full.
    ("PYTHONUNBUFFERED", "1"),
];

pub struct Launch<'call> {
    pub script: &'call str,
    pub folder: &'call Path,
    pub sandbox: Option<(&'call Sandbox, &'call Confinement)>,
    /// The folder for its log, which exists.
    pub logs: &'call Path,
    /// Its log is named for this, so that they can be removed together.
    pub owner: &'call str,
    pub masks: SharedMasks,
    /// Standard error gets a pipe and a log of its own, and the order of the two is lost.
    pub streams_apart: bool,
    pub variables: &'call [(&'call str, &'call str)],
}

pub(crate) struct Spawned {
    pub shell: Shell,
    pub tree: Tree,
    /// Its output, and its errors where they are apart.
    pub pipes: Vec<PipeReader>,
}

impl Launch<'_> {
    pub(crate) fn spawn(&self) -> Result<Spawned, ProcessError> {
        let (program, arguments) = platform::shell(self.script);
        let mut command = self.command(&program);
        command.args(arguments).envs(self.variables.iter().copied());
        self.spawn_with(command, None)
    }

    /// It has none of `variables` yet.
    pub(crate) fn command(&self, program: &OsStr) -> Command {
        let mut command = match self.sandbox {
            Some((sandbox, confinement)) => sandbox.command(confinement, self.folder, program),
            None => unconfined(self.folder, program),
        };
        command.env_clear().envs(unattended_environment()).env("PWD", self.folder).envs(UNATTENDED);
        command
    }

    pub(crate) fn spawn_with(&self, command: Command, input: Option<PipeReader>) -> Result<Spawned, ProcessError> {
        let connect = || {
            let (output, writer) = io::pipe()?;
            Ok(match self.streams_apart.then(io::pipe).transpose()? {
                Some((errors, second_writer)) => (vec![output, errors], [writer, second_writer]),
                None => (vec![output], [writer.try_clone()?, writer]),
            })
        };
        let (pipes, writers) = connect().map_err(ProcessError::Shell)?;
        let spawn = |command| Tree::spawn_printing(command, input, writers);
        let spawned = match self.sandbox {
            Some((sandbox, confinement)) => sandbox.enter(confinement, command, spawn)?,
            None => spawn(command),
        };
        spawned.map(|(shell, tree)| Spawned { shell, tree, pipes }).map_err(ProcessError::Shell)
    }
}
