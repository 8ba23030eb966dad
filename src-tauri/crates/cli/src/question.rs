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

pub fn is_yes(answer: &str) -> bool {
    answer.eq_ignore_ascii_case("y") || answer.eq_ignore_ascii_case("yes")
}
