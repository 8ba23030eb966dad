//! A program that is run to its end for the user, such as `git`. Unlike a command of the agent's, what it leaves
//! running stays: a credential cache, a key agent, a shared SSH connection.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use crate::platform;

const BATCH: Duration = Duration::from_millis(50);
const GRACE: Duration = Duration::from_secs(2);
/// What it left running may keep its pipes open, so after its exit they are read only while they have more.
const DRAINING: Duration = Duration::from_millis(300);
const QUEUE: usize = 256;
const MOST_REMARKS: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct Errand<'a> {
    pub input: &'a [u8],
    /// Hears both streams as they come, which then are all `remarks`.
    pub listener: Option<&'a dyn Fn(&str)>,
    pub is_cancelled: Option<&'a dyn Fn() -> bool>,
    /// More `output` than this cancels it.
    pub most_output: Option<usize>,
}

#[derive(Default)]
pub struct Ran {
    pub exit_code: i32,
    pub output: Vec<u8>,
    /// The last megabyte of standard error.
    pub remarks: String,
    pub was_cancelled: bool,
}

enum Message {
    Output(Vec<u8>),
    Remark(Vec<u8>),
    Closed,
    Exited(i32),
}

fn forward(mut pipe: io::PipeReader, sender: SyncSender<Message>, wrap: fn(Vec<u8>) -> Message) {
    std::thread::spawn(move || {
        let mut chunk = vec![0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut chunk) {
            // With nobody listening it reads on, as a closed pipe would kill what was left running.
            let _ = sender.send(wrap(chunk[..length].to_vec()));
        }
        let _ = sender.send(Message::Closed);
    });
}

impl Errand<'_> {
    pub fn run(self, mut command: Command) -> io::Result<Ran> {
        let ((output, output_end), (remarks, remarks_end), (sender, messages)) =
            (io::pipe()?, io::pipe()?, sync_channel(QUEUE));
        command.stdout(if self.listener.is_some() {
            remarks_end.try_clone().inspect(|_| drop(output_end))?
        } else {
            output_end
        });
        command.stderr(remarks_end).stdin(Stdio::null());
        if !self.input.is_empty() {
            let ((input_end, mut pipe), input) = (io::pipe()?, self.input.to_vec());
            command.stdin(input_end);
            // A program that stops reading says why itself.
            std::thread::spawn(move || pipe.write_all(&input));
        }
        let mut child = platform::spawn_session(command)?;
        let leader = child.id();
        forward(output, sender.clone(), Message::Output);
        forward(remarks, sender.clone(), Message::Remark);
        std::thread::spawn(move || sender.send(Message::Exited(child.wait().map_or(-1, platform::exit_code))));

        let (mut ran, mut untold, mut told) = (Ran::default(), Vec::new(), Instant::now());
        let (mut open_pipes, mut exited, mut cancelled) = (2, None::<Instant>, None::<Instant>);
        while open_pipes > 0 || exited.is_none() {
            let has_flooded = self.most_output.is_some_and(|most| ran.output.len() > most);
            match messages.recv_timeout(BATCH) {
                Ok(Message::Output(_)) if has_flooded => {}
                Ok(Message::Output(bytes)) => ran.output.extend(bytes),
                Ok(Message::Remark(bytes)) => untold.extend(bytes),
                Ok(Message::Closed) => open_pipes -= 1,
                Ok(Message::Exited(code)) => (ran.exit_code, exited) = (code, Some(Instant::now())),
                // What is read for its output is read whole, however slow the machine.
                Err(_)
                    if (self.listener.is_some() || open_pipes == 1)
                        && exited.is_some_and(|at| at.elapsed() > DRAINING) =>
                {
                    break;
                }
                Err(_) => {}
            }
            if told.elapsed() > BATCH {
                let whole = untold
                    .iter()
                    .rposition(u8::is_ascii)
                    .map_or(untold.len().saturating_sub(MOST_REMARKS), |last| last + 1);
                self.tell(untold.drain(..whole).as_slice(), &mut ran);
                told = Instant::now();
            }
            let is_due = cancelled.is_none_or(|at| at.elapsed() > GRACE);
            let is_over = || has_flooded || self.is_cancelled.is_some_and(|is_cancelled| is_cancelled());
            if (exited.is_none() || open_pipes > 0) && is_due && is_over() {
                let by_force = cancelled.replace(Instant::now()).is_some();
                platform::end_session(leader, by_force);
                // What holds its pipes now has left its group.
                if by_force && exited.is_some() {
                    break;
                }
            }
        }
        self.tell(&untold, &mut ran);
        Ok(Ran { was_cancelled: cancelled.is_some() && ran.exit_code != 0, ..ran })
    }

    fn tell(&self, bytes: &[u8], ran: &mut Ran) {
        let text = String::from_utf8_lossy(bytes);
        self.listener.iter().filter(|_| !text.is_empty()).for_each(|listener| listener(&text));
        ran.remarks.push_str(&text);
        ran.remarks.drain(..ran.remarks.ceil_char_boundary(ran.remarks.len().saturating_sub(MOST_REMARKS)));
    }
}
