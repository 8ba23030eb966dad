//! Asking the person at the terminal.

use std::io::{BufRead, BufReader, IsTerminal};
use std::sync::OnceLock;

use tokio::sync::{Mutex, mpsc};

use crate::printing::aside;

pub fn someone_is_there() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// The typed line, or None at the end of input. Dropping the future loses no later line.
pub async fn ask(question: &str) -> Option<String> {
    static LINES: OnceLock<Mutex<mpsc::Receiver<String>>> = OnceLock::new();
    let lines = LINES.get_or_init(|| {
        let (sender, receiver) = mpsc::channel(16);
        std::thread::spawn(move || {
            BufReader::new(std::io::stdin())
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.blocking_send(line))
        });
        Mutex::new(receiver)
    });
    let mut lines = lines.lock().await;
    // What was typed before a question was seen is no answer to it.
    while someone_is_there() && lines.try_recv().is_ok() {}
    aside(format_args!("{question} "));
    lines.recv().await.map(|line| line.trim().to_owned())
}

/// The same, with what is typed kept off the screen.
pub async fn ask_secretly(question: &str) -> Option<String> {
    let _quiet = Quiet::begin();
    ask(question).await
}

/// Restores the terminal when it is dropped, so also when the question is given up.
#[cfg(unix)]
struct Quiet(Option<rustix::termios::Termios>);

#[cfg(unix)]
impl Quiet {
    fn begin() -> Self {
        use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
        let quieten = |usual: &rustix::termios::Termios| {
            let mut quiet = usual.clone();
            quiet.local_modes.remove(LocalModes::ECHO);
            quiet.local_modes.insert(LocalModes::ECHONL);
            tcsetattr(std::io::stdin(), OptionalActions::Now, &quiet).is_ok()
        };
        // Input that is no terminal shows nothing anyway.
        Self(tcgetattr(std::io::stdin()).ok().filter(quieten))
    }
}

#[cfg(unix)]
impl Drop for Quiet {
    fn drop(&mut self) {
        if let Some(usual) = &self.0 {
            // It fails only for a terminal that is gone.
            let _ = rustix::termios::tcsetattr(std::io::stdin(), rustix::termios::OptionalActions::Now, usual);
        }
    }
}

/// The console shows what is typed, so its line is wiped afterwards.
#[cfg(windows)]
struct Quiet;

#[cfg(windows)]
impl Quiet {
    fn begin() -> Self {
        Self
    }
}

#[cfg(windows)]
impl Drop for Quiet {
    fn drop(&mut self) {
        aside("\x1b[1A\x1b[2K");
    }
}

pub fn is_yes(answer: &str) -> bool {
    answer.eq_ignore_ascii_case("y") || answer.eq_ignore_ascii_case("yes")
}
