//! Takes a call through its gates, opens the history step that its effect needs, and runs it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use belay_history::{CommandStep, HistoryError};
use belay_model::ToolSchema;
use belay_protocol::{ApprovalRequest, Error, EventBody, Outcome, ToolCall};
use belay_workspace::Workspace;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use crate::ports::{Approver, CallResult, Decision, EventSink, ToolExecutor};
use crate::registry::Registry;
use crate::tool::{Action, Context, Executes};

pub struct Executor<'round> {
    registry: Registry,
    context: Arc<Context>,
    sink: &'round dyn EventSink,
    approver: &'round dyn Approver,
    /// The user has agreed to run this round's commands in a folder too large to cover.
    without_cover: AtomicBool,
}

/// Why a call did not get as far as running.
enum Halt {
    Call(Box<CallResult>),
    Round(Error),
}

impl From<CallResult> for Halt {
    fn from(result: CallResult) -> Self {
        Self::Call(Box::new(result))
    }
}

fn stopped() -> Halt {
    CallResult::new(Outcome::Interrupted, "The user stopped the round before this call ran.").into()
}

fn failed(error: impl Into<Error>) -> Halt {
    CallResult::from(error.into()).into()
}

impl<'round> Executor<'round> {
    pub fn new(
        workspace: Arc<Workspace>,
        (session, round): (&str, u32),
        seen_files: HashMap<String, String>,
        stop: CancellationToken,
        sink: &'round dyn EventSink,
        approver: &'round dyn Approver,
    ) -> Self {
        let context = Arc::new(Context {
            workspace,
            session: session.to_owned(),
            round,
            stop,
            seen_files: Mutex::new(seen_files),
        });
        Self { registry: Registry::standard(), context, sink, approver, without_cover: AtomicBool::new(false) }
    }

    fn announce(&self, call: &ToolCall) -> Result<Instant, Halt> {
        self.sink.emit(EventBody::CallStart { call: call.id.clone() }).map_err(Halt::Round)?;
        Ok(Instant::now())
    }

    async fn run(&self, call: &ToolCall) -> Result<CallResult, Halt> {
        let (context, origin) = (self.context.clone(), self.context.origin(&call.name));
        let work: Box<dyn FnOnce() -> Result<CallResult, Error> + Send> =
            match self.registry.parse(call).map_err(failed)? {
                Action::Executes(tool) => return self.run_command(call, &*tool).await,
                Action::Inspects(tool) => Box::new(move || tool.run(&context)),
                Action::Writes(tool) => Box::new(move || {
                    let mut step = context.workspace.history.open_tool_step(origin)?;
                    let result = tool.run(&context, &mut step)?;
                    step.commit()?;
                    Ok(result)
                }),
            };
        let started = self.announce(call)?;
        let result = spawn_blocking(work).await.map_err(Error::internal).flatten().unwrap_or_else(CallResult::from);
        if let Some(seen) = result.detail.seen.clone() {
            let mut seen_files = self.context.seen_files.lock();
            seen_files.remove(&seen.path);
            seen_files.extend(seen.version.map(|version| (seen.path, version)));
        }
        Ok(CallResult { duration: started.elapsed(), ..result })
    }

    async fn run_command(&self, call: &ToolCall, tool: &dyn Executes) -> Result<CallResult, Halt> {
        let request = tool.approval(&self.context).map_err(failed)?;
        self.ask(call, request.clone()).await?;
        let step = match self.open_step(&request.subject, tool).await? {
            Err(HistoryError::TooLarge(size)) => {
                let title = "Run commands that Undo does not cover?".to_owned();
                let reason = format!(
                    "This folder holds more than {size}. In this round, only what file tools change could be undone."
                );
                self.ask(call, ApprovalRequest { title, reason, subject: request.subject.clone() }).await?;
                self.without_cover.store(true, Relaxed);
                self.open_step(&request.subject, tool).await?
            }
            other => other,
        };
        let step = step.map_err(|error| {
            let error = Error::from(error);
            failed(Error {
                message: format!("The command did not run, as Undo could not cover it. {}", error.message),
                ..error
            })
        })?;

        let started = self.announce(call)?;
        let lost_output = Mutex::new(None);
        let live = |text| {
            if let Err(error) = self.sink.emit(EventBody::CallOutput { call: call.id.clone(), text }) {
                *lost_output.lock() = Some(error);
            }
        };
        let result = tool.run(&self.context, &step, &live).await.unwrap_or_else(CallResult::from);
        let duration = started.elapsed();
        // The scan ends before the model is asked again, so that nothing later is taken for the command's.
        let closed = spawn_blocking(move || step.close()).await.map_err(Error::internal);
        closed.and_then(|closed| Ok(closed?)).and(lost_output.into_inner().map_or(Ok(()), Err)).map_err(Halt::Round)?;
        Ok(CallResult { duration, ..result })
    }

    async fn ask(&self, call: &ToolCall, request: ApprovalRequest) -> Result<(), Halt> {
        let decision =
            self.context.stop.run_until_cancelled(self.approver.ask(&call.id, request)).await.ok_or_else(stopped)?;
        let Decision::Deny { note } = decision.map_err(Halt::Round)? else { return Ok(()) };
        let note =
            note.map_or_else(|| "Do not try it again in another form.".to_owned(), |note| format!("Note: {note}"));
        Err(CallResult::new(Outcome::Denied, format!("The user did not allow this call, so it did not run. {note}"))
            .into())
    }

    /// The first copy of a large folder takes a while, and Stop does not wait for it.
    async fn open_step(&self, label: &str, tool: &dyn Executes) -> Result<Result<CommandStep, HistoryError>, Halt> {
        let (history, origin, timeout) =
            (self.context.workspace.history.clone(), self.context.origin(label), tool.timeout());
        let without_cover = self.without_cover.load(Relaxed);
        let mut opening = spawn_blocking(move || match without_cover {
            true => history.open_uncovered_command(origin),
            false => history.open_command(origin, timeout),
        });
        match self.context.stop.run_until_cancelled(&mut opening).await {
            Some(opened) => opened.map_err(|error| failed(Error::internal(error))),
            None => {
                tokio::spawn(async move {
                    if let Ok(Ok(step)) = opening.await {
                        // A step that cannot be cancelled is closed as interrupted by the store's next user.
                        spawn_blocking(move || step.cancel());
                    }
                });
                Err(stopped())
            }
        }
    }
}

impl ToolExecutor for Executor<'_> {
    fn schemas(&self) -> &[ToolSchema] {
        self.registry.schemas()
    }

    fn execute<'round>(&'round self, call: &'round ToolCall) -> BoxFuture<'round, Result<CallResult, Error>> {
        Box::pin(async move {
            match self.run(call).await {
                Ok(result) => Ok(result),
                Err(Halt::Call(result)) => Ok(*result),
                Err(Halt::Round(error)) => Err(error),
            }
        })
    }
}
