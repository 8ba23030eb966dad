use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use belay_history::CommandStep;
use belay_process::{Run, login_environment, open_external_terminal};
use belay_protocol::{Error, ErrorCode};
use belay_workspace::{Access, WorkspaceError};
use tokio::time::sleep;

use super::admitted::{Admitted, Started};
use super::confinement::Loose;
use super::judgement::{Judgement, Place, judge};
use crate::blocking::blocking;
use crate::call::{Call, Halt, Watch};
use crate::wording::bad_request;

const LIVE_INTERVAL: Duration = Duration::from_millis(80);
/// One live update holds at most this much: the newest.
const LIVE_BYTES: usize = 16 << 10;
const MOST_JOBS: usize = 32;
const MOST_SECONDS: f64 = 86_400.0;

pub fn seconds(given: Option<f64>, usual: u32) -> Duration {
    Duration::from_secs_f64(given.filter(|seconds| *seconds > 0.0).unwrap_or(usual.into()).min(MOST_SECONDS))
}

#[derive(Clone, Default)]
pub struct Request {
    pub script: String,
    pub cwd: Option<String>,
    /// None starts it as a job.
    pub timeout: Option<Duration>,
    /// At its timeout it is stopped, and does not become a job.
    pub stops_at_timeout: bool,
    pub unsandboxed: bool,
    pub streams_apart: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Exited(i32),
    /// The shell exited, and what it started goes on as a job.
    LeftRunning(i32),
    Started,
    Backgrounded,
    TimedOut,
    Interrupted,
}

pub struct Ran {
    pub run: Arc<Run>,
    pub ending: Ending,
    pub read_only: bool,
}

impl Request {
    /// Checks it, and asks the user where that is needed.
    async fn admit(&self, call: &Call<'_>, place: Place) -> Result<(PathBuf, Judgement), Halt> {
        if self.script.trim().is_empty() || self.script.contains('\0') {
            return Err(bad_request("The command is empty, or holds a NUL character.", "Give one to run.").into());
        }
        let found = call.context.roots.locate(self.cwd.as_deref().unwrap_or("."), Access::Read)?;
        let folder = match found.location() {
            folder if folder.is_dir() => folder,
            other if other.exists() => return Err(WorkspaceError::NotFolder(found.name).into()),
            _ => return Err(WorkspaceError::NotFound(found.name).into()),
        };
        let (context, policy, permission) = (call.context.clone(), call.policy.clone(), call.permission());
        let (script, within) = (self.script.clone(), folder.clone());
        let judging = blocking(move || judge(&context, &policy, permission, (&script, &within), place));
        let mut judgement =
            call.context.stop.run_until_cancelled(judging).await.ok_or_else(Halt::stopped)??.map_err(Halt::denied)?;
        if let Some(question) = judgement.question.take() {
            call.ask(question).await?;
        }
        Ok((folder, judgement))
    }

    pub async fn open_externally(self, call: &Call<'_>) -> Result<(), Halt> {
        let (folder, _) = self.admit(call, Place::External).await?;
        let script = self.script.clone();
        call.inspect(move |_| {
            open_external_terminal(&script, &folder, login_environment()).map_err(|error| {
                Error::new(
                    ErrorCode::IoError,
                    format!("No terminal could be opened: {error}."),
                    "Run it in the integrated one.",
                )
            })
        })
        .await?;
        call.close(call.watch(&self.script, Watch::Not).await?).await
    }

    pub async fn run(self, call: &Call<'_>) -> Result<Ran, Halt> {
        let context = call.context;
        let running = context.jobs.of_session(&context.session).iter().filter(|job| job.run.is_running()).count();
        if self.timeout.is_none() && running >= MOST_JOBS {
            return Err(Error::new(
                ErrorCode::TooLarge,
                format!("{running} jobs are running."),
                "End one with kill_handle first.",
            )
            .into());
        }
        let (folder, judgement) =
            self.admit(call, if self.unsandboxed { Place::Unsandboxed } else { Place::Usual }).await?;
        let read_only = judgement.read_only;
        let steps = if read_only {
            Vec::new()
        } else {
            call.watch(&self.script, self.timeout.map_or(Watch::Job, Watch::Call)).await?
        };
        let (script, streams_apart) = (self.script.clone(), self.streams_apart);
        let admitted = Admitted { script, streams_apart, folder, judgement, policy: call.policy.clone() };
        let spare = call.spares().take(read_only).await;
        let Started { run, loose, pattern } = match call.inspect(move |context| admitted.start(context, spare)).await {
            Ok(started) => started,
            Err(halt) => {
                blocking(|| Ok(steps.into_iter().try_for_each(CommandStep::cancel)?)).await.map_err(Halt::Round)?;
                return Err(halt);
            }
        };

        let followed = match self.timeout {
            Some(timeout) => self.follow(call, &run, timeout).await,
            None => Ok(Ending::Started),
        };
        if matches!(followed, Ok(Ending::TimedOut | Ending::Interrupted) | Err(_)) {
            run.stop().await;
        }
        let adopt = |steps| {
            context.jobs.add(
                run.clone(),
                (context.roots.main().paths.root(), &context.session, false),
                steps,
                context.host.job_recorder(),
            )
        };
        match followed {
            Ok(Ending::Started) => drop(adopt(steps)),
            Ok(Ending::Backgrounded | Ending::LeftRunning(_)) => {
                let steps =
                    blocking(|| Ok(steps.into_iter().map(CommandStep::into_job).collect::<Result<Vec<_>, _>>()?)).await;
                // Also after a failure, so that it can be seen and stopped.
                let failure = steps.as_ref().err().cloned();
                adopt(steps.unwrap_or_default());
                failure.map_or(Ok(()), |error| Err(Halt::Round(error)))?;
            }
            _ => call.close(steps).await?,
        }
        for (path, _) in loose.iter().filter(|(path, before)| Loose::of(path).as_ref() != Some(before)) {
            call.warn(format!("A command made {}, which decides what Belay or git runs. Look at it.", path.display()))?;
        }
        let (ending, context) = (followed?, context.clone());
        if ending != Ending::Interrupted {
            call.spares().build(read_only, move || pattern.spare(&context));
        }
        Ok(Ran { run, ending, read_only })
    }

    async fn follow(&self, call: &Call<'_>, run: &Run, timeout: Duration) -> Result<Ending, Halt> {
        tokio::select! {
            progress = run.exited() => {
                let code = progress.exit_code.unwrap_or(-1);
                Ok(if progress.ended.is_some() { Ending::Exited(code) } else { Ending::LeftRunning(code) })
            }
            () = call.context.stop.cancelled() => Ok(Ending::Interrupted),
            () = sleep(timeout) => Ok(if self.stops_at_timeout { Ending::TimedOut } else { Ending::Backgrounded }),
            halt = show_live(call, run) => Err(halt),
        }
    }
}

/// Goes on until it fails.
async fn show_live(call: &Call<'_>, run: &Run) -> Halt {
    let (mut length, mut shown) = (run.scrollback.length(), 0);
    let mut seen = 0;
    while length.wait_for(|length| *length > seen).await.is_ok() {
        sleep(LIVE_INTERVAL).await;
        let piece = run.scrollback.newest(shown, LIVE_BYTES);
        // A character that is still incomplete waits for its rest.
        let incomplete = piece.bytes.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        let text = String::from_utf8_lossy(&piece.bytes[..piece.bytes.len() - incomplete]);
        (seen, shown) = (piece.next, piece.next - incomplete as u64);
        if let Err(halt) = call.show(format!("{}{text}", if piece.skipped > 0 { "\n[…]\n" } else { "" })) {
            return halt;
        }
    }
    std::future::pending().await
}
