//! A shell and all that it started, on Linux and macOS.

use std::collections::BTreeSet;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

#[cfg(target_os = "linux")]
use super::linux::{processes, wait_for_exit};
#[cfg(not(target_os = "linux"))]
use super::macos::{processes, wait_for_exit};
use super::unix::spawn_session;

/// A child that has yet to be waited for.
pub struct Shell(u32);

impl Shell {
    pub fn id(&self) -> u32 {
        self.0
    }

    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        let ended = retry_on_intr(|| waitpid(Pid::from_raw(self.0 as i32), WaitOptions::empty()))?;
        ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw())).ok_or_else(|| io::ErrorKind::WouldBlock.into())
    }
}

const GRACE: Duration = Duration::from_secs(2);
/// A process in an uninterruptible wait dies only when that ends.
const LAST_PATIENCE: Duration = Duration::from_secs(5);
const MARK: &str = "BELAY_JOB";

/// It keeps the latest line of session leaders. When its input ends, Belay is gone, however it went.
/// Where there is no /proc, it reaches their process groups alone.
const GUARD: &str = r#"while read -r line; do leaders=$line; done
end() { for file in "$@"; do file=${file#/proc/}; kill -s KILL "${file%/*}"; done; }
for file in $(grep -lz "^$0" /proc/[0-9]*/environ); do file=${file#/proc/}; leaders="$leaders ${file%/*}"; done
for round in 1 2; do
  for leader in $leaders; do
    kill -s KILL -- "-$leader"
    end $(grep -l ") . [0-9]* [0-9]* $leader [^)]*\$" /proc/[0-9]*/stat)
  done
  end $(grep -lz "^$0" /proc/[0-9]*/environ)
done"#;

static OWNER: LazyLock<String> =
    LazyLock::new(|| format!("{}.{}.", std::process::id(), belay_storage::now_milliseconds()));
static GUARDED: Mutex<(BTreeSet<u32>, Option<PipeWriter>)> = Mutex::new((BTreeSet::new(), None));

fn guard(change: impl FnOnce(&mut BTreeSet<u32>) -> bool) -> io::Result<()> {
    let (groups, input) = &mut *GUARDED.lock();
    change(groups);
    let line = groups.iter().map(|group| format!("{group} ")).chain(["\n".to_owned()]).collect::<String>();
    if input.as_mut().is_some_and(|input| input.write_all(line.as_bytes()).is_ok()) {
        return Ok(());
    }
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", GUARD, &format!("{MARK}={}", OWNER.replace('.', "[.]"))]).env_clear().current_dir("/");
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.stdin(reader).stdout(Stdio::null()).stderr(Stdio::null());
    spawn_session(command)?;
    input.insert(writer).write_all(line.as_bytes())
}

/// A value in the environment, by which Linux finds all that descends from a command. They end with Belay too.
pub struct Mark(String);

impl Mark {
    pub fn new() -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        guard(|_| false)?;
        Ok(Self(format!("{}{}", *OWNER, COUNT.fetch_add(1, Relaxed))))
    }

    pub fn put_on(&self, command: &mut Command) {
        command.env(MARK, &self.0);
    }

    fn entry(&self) -> String {
        format!("{MARK}={}", self.0)
    }

    /// Returns once its bearers are gone.
    pub fn end(&self) {
        // No session has this number.
        Tree { leader: u32::MAX, mark: Some(self.entry()), started: Instant::now(), released: false.into() }.end();
    }
}

/// Its members are the shell's session. Ending it also reaches their descendants, and on Linux
/// whatever carries its mark in its environment, which finds a daemon that has left both.
pub struct Tree {
    leader: u32,
    /// None for a terminal, from which a user may start what should outlive it.
    mark: Option<String>,
    started: Instant,
    /// Its numbers may be another's by now.
    released: AtomicBool,
}

impl Tree {
    pub fn spawn(command: Command) -> io::Result<(Shell, Self)> {
        Self::spawn_by(command, |command| Ok(spawn_session(command)?.id()))
    }

    /// With these for its input, if it has any, its output and its errors. Its environment must have been cleared and then set.
    pub fn spawn_printing(
        mut command: Command,
        input: Option<PipeReader>,
        [output, errors]: [PipeWriter; 2],
    ) -> io::Result<(Shell, Self)> {
        #[cfg(target_os = "linux")]
        if command.get_current_dir().is_none() && std::path::Path::new(command.get_program()).is_absolute() {
            return Self::spawn_by(command, |command| {
                super::spawn::spawn_without_fork(&command, input, [output, errors])
            });
        }
        command.stdin(input.map_or_else(Stdio::null, Stdio::from)).stdout(output).stderr(errors);
        Self::spawn(command)
    }

    fn spawn_by(mut command: Command, spawn: impl FnOnce(Command) -> io::Result<u32>) -> io::Result<(Shell, Self)> {
        let mark = Mark::new()?;
        mark.put_on(&mut command);
        let shell = Shell(super::Slice::Background.hand_down(|| spawn(command))?);
        let tree = Self::guarded(shell.id(), Some(mark.entry()))?;
        Ok((shell, tree))
    }

    pub fn of_terminal(shell: &dyn portable_pty::Child) -> io::Result<Self> {
        Self::guarded(shell.process_id().ok_or_else(|| io::Error::other("its shell has no process id"))?, None)
    }

    fn guarded(leader: u32, mark: Option<String>) -> io::Result<Self> {
        guard(|groups| groups.insert(leader))?;
        Ok(Self { leader, mark, started: Instant::now(), released: AtomicBool::new(false) })
    }

    /// For a shell that has waited, and started nothing meanwhile.
    #[cfg(target_os = "linux")]
    pub fn start_clock_again(&mut self) {
        if super::linux::latest_process().is_some_and(|latest| latest >= self.leader) {
            self.started = Instant::now();
        }
    }

    fn a_member(&self) -> Option<u32> {
        // So soon, the numbers of processes cannot have gone all the way round.
        let born_after = (self.started.elapsed() < Duration::from_secs(1)).then_some(self.leader);
        processes(born_after, None).into_iter().find(|(.., session, _)| *session == self.leader).map(|(pid, ..)| pid)
    }

    pub fn is_alive(&self) -> bool {
        self.a_member().is_some()
    }

    pub fn wait(&self) {
        while let Some(member) = self.a_member() {
            wait_for_exit(member);
        }
    }

    /// `known` are earlier findings, whose parents may have gone since.
    fn everything(&self, known: &BTreeSet<u32>) -> BTreeSet<u32> {
        let all = if self.released.load(Relaxed) { Vec::new() } else { processes(None, self.mark.as_deref()) };
        let mut found = BTreeSet::new();
        loop {
            let before = found.len();
            for (pid, parent, session, marked) in &all {
                let descends = self.mark.is_some() && found.contains(parent);
                if *session == self.leader || *marked || descends || known.contains(pid) {
                    found.insert(*pid);
                }
            }
            if found.len() == before {
                return found;
            }
        }
    }

    /// Asks, waits out the grace, then insists.
    pub fn end(&self) {
        let signal = |members: &BTreeSet<u32>, signal| {
            // It fails only for one that is gone already, or that has become another user's.
            for pid in members.iter().filter_map(|pid| Pid::from_raw(*pid as i32)) {
                let _ = kill_process(pid, signal);
            }
        };
        let (asked, mut members) = (Instant::now(), self.everything(&BTreeSet::new()));
        signal(&members, if self.mark.is_some() { Signal::TERM } else { Signal::HUP });
        signal(&members, Signal::CONT);
        // Nothing portable signals the end of a process that is not our child, so they are looked at in steps.
        while !members.is_empty() && asked.elapsed() < GRACE + LAST_PATIENCE {
            std::thread::sleep(Duration::from_millis(20));
            members = self.everything(&members);
            if asked.elapsed() >= GRACE {
                signal(&members, Signal::KILL);
            }
        }
    }

    pub fn release(&self) {
        self.released.store(true, Relaxed);
        // A guard that cannot be started has no old list either.
        let _ = guard(|groups| groups.remove(&self.leader));
    }
}
