//! One operation on the desktop, with all that must hold around it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use belay_process::Service;
use belay_protocol::{Error, ErrorCode};
use parking_lot::Mutex;

use super::peekaboo::{PROGRAM, describe};
use super::running::{answer_of, run};

/// Typing at a person's pace takes a while.
const PATIENCE: Duration = Duration::from_secs(120);
const WINDOW_HIDES_WITHIN: Duration = Duration::from_millis(250);

/// There is one pointer and one keyboard.
static IN_USE: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
pub struct Permissions {
    pub screen_recording: bool,
    pub accessibility: bool,
}

#[derive(Clone, Copy)]
pub struct KeyPress {
    pub is_escape: bool,
    /// The process that synthesised it. The keyboard's own have 0.
    pub source_process: i64,
}

impl KeyPress {
    pub fn is_real_escape(self) -> bool {
        self.is_escape && self.source_process == 0
    }
}

/// All that desktop control needs of the system.
pub trait Desktop: Send + Sync {
    /// It never makes the system ask the user.
    fn permissions(&self) -> Permissions;
    /// Tells of the keys pressed in any app, until what it returns is dropped. None if it cannot.
    fn watch_keys(&self, pressed: Box<dyn Fn(KeyPress) + Send>) -> Option<Box<dyn Send>>;
}

/// The window comes back however the operation ends.
struct Hidden<'a>(&'a dyn Fn(bool));

impl Drop for Hidden<'_> {
    fn drop(&mut self) {
        self.0(false);
    }
}

/// The inner error is what the program says went wrong. Escape and a stop are the error `cancelled`. It blocks.
pub fn operate_desktop(
    desktop: &dyn Desktop,
    (program, arguments): (&Path, &[String]),
    hide_window: &dyn Fn(bool),
    is_stopped: &dyn Fn() -> bool,
) -> Result<Result<String, String>, Error> {
    const GRANT: &str = "The user can allow it in System Settings, under Privacy & Security.";
    let Permissions { screen_recording, accessibility } = desktop.permissions();
    let lacking: Vec<_> = [(screen_recording, "Screen Recording"), (accessibility, "Accessibility")]
        .into_iter()
        .filter(|(has, _)| !has)
        .map(|(_, name)| name)
        .collect();
    if !lacking.is_empty() {
        return Err(Error::new(
            ErrorCode::Unsupported,
            format!("Nothing ran, as Belay is not allowed {}.", lacking.join(" and ")),
            GRANT,
        ));
    }
    let escaped = Arc::new(AtomicBool::new(false));
    let noted = escaped.clone();
    let watching = desktop.watch_keys(Box::new(move |key| _ = noted.fetch_or(key.is_real_escape(), SeqCst)));
    let _watching = watching.ok_or_else(|| {
        Error::new(
            ErrorCode::Unsupported,
            "Nothing ran, as Belay cannot watch for the Escape key, which needs Input Monitoring.",
            GRANT,
        )
    })?;
    let _alone = IN_USE.lock();
    let _hidden = Hidden(hide_window);
    hide_window(true);
    std::thread::sleep(WINDOW_HIDES_WITHIN);
    let mut command = Service::command(program);
    // Otherwise another process may make the input, and ending this one would not stop it.
    command.args(arguments).env("PEEKABOO_NO_REMOTE", "1").current_dir(std::env::temp_dir());
    match run(PROGRAM, command, PATIENCE, &|| escaped.load(SeqCst) || is_stopped()) {
        Err(_) if escaped.load(SeqCst) => Err(Error::new(
            ErrorCode::Cancelled,
            "The user pressed Escape, which aborted the operation.",
            "Do not go on with it unless they ask.",
        )),
        ran => Ok(answer_of(PROGRAM, &ran?)?.map(describe)),
    }
}
