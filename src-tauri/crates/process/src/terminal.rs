//! The user's shell in a pseudo-terminal.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::environment::login_environment;
use crate::error::ProcessError;
use crate::platform::{self, Tree};
use crate::powershell::{CURSOR_AT_THE_TOP, without_cursor_question};
use crate::scrollback::Scrollback;

const WAITING_WRITES: usize = 1024;
const LARGEST_SIDE: u16 = 1000;

pub struct Terminal {
    pub pid: u32,
    pub shell: String,
    started_in: PathBuf,
    pub scrollback: Scrollback,
    master: Mutex<Option<Box<dyn MasterPty + Send>>>,
    /// A program that reads nothing would block a write, so writes have a thread of their own.
    input: SyncSender<Vec<u8>>,
    tree: Tree,
    exit_code: OnceLock<i32>,
}

fn failed(error: impl std::fmt::Display) -> ProcessError {
    ProcessError::Terminal(error.to_string())
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { cols: columns.clamp(2, LARGEST_SIDE), rows: rows.clamp(2, LARGEST_SIDE), ..PtySize::default() }
}

impl Terminal {
    pub fn open(
        folder: &Path,
        (columns, rows): (u16, u16),
        on_exit: impl FnOnce() + Send + 'static,
    ) -> Result<Arc<Self>, ProcessError> {
        let pair = native_pty_system().openpty(size(columns, rows)).map_err(failed)?;
        let program = platform::interactive_shell(login_environment());
        let mut command = CommandBuilder::new(&program);
        // As the system's own terminals do.
        if cfg!(target_os = "macos") {
            command.arg("-l");
        }
        command.cwd(folder);
        command.env_clear();
        login_environment().iter().for_each(|(name, value)| command.env(name, value));
        for (name, value) in [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("TERM_PROGRAM", "Belay")] {
            command.env(name, value);
        }
        let (mut reader, mut writer) =
            (pair.master.try_clone_reader().map_err(failed)?, pair.master.take_writer().map_err(failed)?);
        let mut child =
            crate::platform::Slice::Usual.hand_down(|| pair.slave.spawn_command(command)).map_err(failed)?;
        let (input, typed) = sync_channel::<Vec<u8>>(WAITING_WRITES);
        let terminal = Arc::new(Self {
            pid: child.process_id().unwrap_or_default(),
            shell: program.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            started_in: folder.to_owned(),
            scrollback: Scrollback::default(),
            master: Mutex::new(Some(pair.master)),
            input,
            tree: Tree::of_terminal(&*child).map_err(failed)?,
            exit_code: OnceLock::new(),
        });
        std::thread::spawn(move || typed.iter().try_for_each(|bytes| writer.write_all(&bytes)));
        let (reading, waiting) = (terminal.clone(), terminal.clone());
        std::thread::spawn(move || {
            let (mut buffer, mut owes_an_answer) = (vec![0; 64 << 10], cfg!(windows));
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let output = &buffer[..length];
                if owes_an_answer && let Some(rest) = without_cursor_question(output) {
                    owes_an_answer = reading.input.try_send(CURSOR_AT_THE_TOP.to_vec()).is_err();
                    reading.scrollback.push(&rest);
                } else {
                    reading.scrollback.push(output);
                }
            }
        });
        std::thread::spawn(move || {
            let code = child.wait().map_or(-1, |status| status.exit_code() as i32);
            waiting.close();
            waiting.exit_code.get_or_init(|| code);
            on_exit();
        });
        Ok(terminal)
    }

    /// Where the shell is now, on a system that tells, and else where it started.
    pub fn folder(&self) -> PathBuf {
        let present = self.exit_code().is_none().then(|| std::fs::read_link(format!("/proc/{}/cwd", self.pid)).ok());
        present.flatten().unwrap_or_else(|| self.started_in.clone())
    }

    pub fn exit_code(&self) -> Option<i32> {
        self.exit_code.get().copied()
    }

    /// Something other than the shell is in the foreground.
    pub fn is_busy(&self) -> bool {
        self.master.lock().as_deref().is_some_and(|master| platform::is_busy(master, self.pid))
    }

    pub fn write(&self, text: &str) -> Result<(), ProcessError> {
        match self.input.try_send(text.as_bytes().to_vec()) {
            Ok(()) if self.exit_code().is_none() => Ok(()),
            Err(TrySendError::Full(_)) => Err(failed("what runs in it is not reading its input")),
            _ => Err(failed("its shell has exited")),
        }
    }

    pub fn resize(&self, columns: u16, rows: u16) -> Result<(), ProcessError> {
        self.master.lock().as_ref().map_or(Ok(()), |master| master.resize(size(columns, rows)).map_err(failed))
    }

    /// Hangs up, insists after two seconds, and returns once all that ran in it is gone.
    pub fn close(&self) {
        self.tree.end();
        self.tree.release();
        self.master.lock().take();
    }

    /// The last lines as a person would see them, or the screen of a program that fills it.
    pub fn text(&self, lines: u16) -> String {
        let size = self.master.lock().as_ref().and_then(|master| master.get_size().ok()).unwrap_or_default();
        let bytes = self.scrollback.newest(0, 256 << 10).bytes;
        let render = |rows: u16| {
            let [rows, columns] = [rows, size.cols].map(|side| NonZeroU16::new(side).unwrap_or(NonZeroU16::MIN));
            let mut parser = vt100::Parser::new(rows, columns, 0);
            parser.process(&bytes);
            (parser.screen().alternate_screen(), parser.screen().contents())
        };
        let (fills_screen, screen) = render(size.rows);
        if fills_screen { screen } else { render(lines.clamp(size.rows, 2 * LARGEST_SIDE)).1 }.trim_end().to_owned()
    }
}
