//! What the model and the user are told of a run.

use belay_process::{Output, ProcessError, Run, clean_output, compress, cut_middle};
use belay_protocol::{CallDetail, Error, Mode, Outcome};
use belay_storage::Originals;

use super::running::{Ending, Ran};
use crate::context::Context;
use crate::ports::CallResult;
use crate::wording::cut_marker;

/// Of a stream, with its marker.
const LONGEST_FOR_MODEL: usize = 20_000;
const REFUSALS: [&str; 6] = [
    "Read-only file system",
    "read-only file system",
    "Permission denied",
    "Operation not permitted",
    "EACCES",
    "Device or resource busy",
];

/// The compressed text, and the id of the whole if anything is missing from it.
pub fn stream_for_model(output: &Output, originals: &Originals) -> Result<(String, Option<String>), Error> {
    let read = || output.reader(0).map_err(ProcessError::Log);
    let compressed = compress(read()?, output.length(), LONGEST_FOR_MODEL - 100).map_err(ProcessError::Log)?;
    if !compressed.cut {
        return Ok((compressed.text, None));
    }
    let id = originals.put(read()?)?;
    Ok((format!("{}\n{}", compressed.text, cut_marker(&id)), Some(id)))
}

/// The same for a text that is at hand.
pub fn output_for_model(text: &str, originals: &Originals) -> Result<String, Error> {
    let compressed =
        compress(text.as_bytes(), text.len() as u64, LONGEST_FOR_MODEL - 100).map_err(ProcessError::Log)?;
    Ok(if compressed.cut {
        format!("{}\n{}", compressed.text, cut_marker(&originals.put(text.as_bytes())?))
    } else {
        compressed.text
    })
}

pub fn tail_of(run: &Run, lines: usize, most_bytes: usize) -> String {
    let text = clean_output(&String::from_utf8_lossy(&run.scrollback.newest(0, 256 << 10).bytes));
    let all: Vec<_> = text.trim_end().lines().collect();
    cut_middle(&all[all.len().saturating_sub(lines)..].join("\n"), most_bytes)
}

pub fn job_state(run: &Run) -> String {
    match *run.progress().borrow() {
        progress if progress.ended.is_none() => "running".to_owned(),
        progress if progress.stopped => "stopped".to_owned(),
        progress => format!("exited with code {}", progress.exit_code.unwrap_or(-1)),
    }
}

/// A result whose text is the remarks that come before the output, and each stream's text.
pub fn report(context: &Context, Ran { run, ending, read_only }: &Ran) -> Result<(CallResult, Vec<String>), Error> {
    let outputs = run.outputs();
    let (texts, originals): (Vec<_>, Vec<_>) = outputs
        .iter()
        .map(|output| stream_for_model(output, &context.originals))
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .unzip();
    let job = format!("the job with pid {}. Its log is {}", run.pid, run.log_path().display());
    let (outcome, mut text, summary) = match *ending {
        Ending::Exited(code) => {
            (if code == 0 { Outcome::Done } else { Outcome::Failed }, format!("Exit code: {code}"), None)
        }
        Ending::LeftRunning(code) => {
            let outcome = if code == 0 { Outcome::Done } else { Outcome::Failed };
            (outcome, format!("Exit code: {code}\nWhat it started goes on as {job}"), None)
        }
        Ending::Started => (Outcome::Done, format!("Started as {job}"), Some("in the background")),
        Ending::Backgrounded => {
            let text = format!(
                "Still running at its timeout, so it goes on as {job}\nWait for it with await_output, or end it with kill_handle."
            );
            (Outcome::Done, text, Some("moved to the background"))
        }
        Ending::TimedOut => (Outcome::Failed, "It was stopped at its timeout.".to_owned(), Some("timed out")),
        Ending::Interrupted => (Outcome::Interrupted, "Interrupted: the user stopped the round.".to_owned(), None),
    };
    let was_refused = texts.iter().any(|text| REFUSALS.iter().any(|refusal| text.contains(refusal)));
    if run.sandboxed && was_refused && (outcome == Outcome::Failed || !read_only) {
        text += match context.mode {
            Mode::Build if outputs.len() == 1 => {
                "\nIt ran in the sandbox, which may be what refused it. If it must write elsewhere, pass unsandboxed: true, which asks the user."
            }
            Mode::Build => "\nIt ran in the sandbox, which may be what refused it.",
            _ => "\nIn this mode the workspace is read-only.",
        };
    }
    let shown = outputs.iter().map(Output::shown).collect::<Result<String, _>>().map_err(ProcessError::Log)?;
    let detail = CallDetail {
        summary: summary.map(str::to_owned),
        exit_code: if let Ending::Exited(code) | Ending::LeftRunning(code) = ending { Some(*code) } else { None },
        job: matches!(ending, Ending::LeftRunning(_) | Ending::Started | Ending::Backgrounded).then_some(run.pid),
        output: Some(shown),
        original: originals.into_iter().flatten().next(),
        ..CallDetail::default()
    };
    Ok((CallResult { detail, ..CallResult::new(outcome, text) }, texts))
}
