//! The terminals that are open in this process.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use belay_process::Terminal;
use belay_protocol::{Error, ErrorCode, Notice};
use parking_lot::Mutex;

use crate::jobs::Listener;

const MOST_TERMINALS: usize = 32;

#[derive(Clone)]
pub struct OpenTerminal {
    pub id: String,
    pub workspace: PathBuf,
    pub terminal: Arc<Terminal>,
}

impl OpenTerminal {
    pub fn describe(&self) -> belay_protocol::Terminal {
        belay_protocol::Terminal {
            id: self.id.clone(),
            title: self.terminal.shell.clone(),
            folder: self.terminal.folder().display().to_string(),
            pid: self.terminal.pid,
            exit_code: self.terminal.exit_code(),
        }
    }
}

pub struct Terminals {
    /// With how many were ever opened.
    open: Mutex<(Vec<OpenTerminal>, u64)>,
    listener: Listener,
}

fn changed(workspace: &Path) -> Notice {
    Notice::TerminalsChanged { workspace: workspace.to_string_lossy().into_owned() }
}

impl Terminals {
    pub fn new(listener: Listener) -> Self {
        Self { open: Mutex::default(), listener }
    }

    pub fn open(&self, workspace: &Path, size: (u16, u16)) -> Result<OpenTerminal, Error> {
        let (all, count) = &mut *self.open.lock();
        if all.len() >= MOST_TERMINALS {
            return Err(Error::new(
                ErrorCode::TooLarge,
                format!("{MOST_TERMINALS} terminals are open."),
                "Close one first.",
            ));
        }
        let (listener, notice) = (self.listener.clone(), changed(workspace));
        let terminal = Terminal::open(workspace, size, move || listener(notice))?;
        *count += 1;
        let opened = OpenTerminal { id: format!("t{count}"), workspace: workspace.to_owned(), terminal };
        let (listener, source) = (self.listener.clone(), opened.id.clone());
        opened.terminal.scrollback.listen(move || listener(Notice::Output { source: source.clone() }));
        all.push(opened.clone());
        (self.listener)(changed(workspace));
        Ok(opened)
    }

    /// Oldest first.
    pub fn of_workspace(&self, workspace: &Path) -> Vec<OpenTerminal> {
        self.open.lock().0.iter().filter(|open| open.workspace == workspace).cloned().collect()
    }

    pub fn get(&self, id: &str) -> Result<OpenTerminal, Error> {
        let found = self.open.lock().0.iter().find(|open| open.id == id).cloned();
        found.ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                format!("There is no terminal {id:?}."),
                "List the terminals: it may have been closed.",
            )
        })
    }

    pub fn any_alive(&self, workspace: &Path) -> bool {
        self.of_workspace(workspace).iter().any(|open| open.terminal.exit_code().is_none())
    }

    pub(crate) fn is_busy(&self, workspace: &Path) -> bool {
        self.of_workspace(workspace).iter().any(|open| open.terminal.is_busy())
    }

    /// Returns once all that ran in them is gone.
    pub fn close(&self, wanted: impl Fn(&OpenTerminal) -> bool) {
        let closing: Vec<_> = self.open.lock().0.extract_if(.., |open| wanted(open)).collect();
        std::thread::scope(|scope| {
            for open in &closing {
                (self.listener)(changed(&open.workspace));
                scope.spawn(|| open.terminal.close());
            }
        });
    }
}
