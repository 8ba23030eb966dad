//! One running call. A tool asks the user, writes and runs commands only through this, which opens
//! the history step that the tool's declared effect needs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use belay_history::{CommandStep, History, HistoryError};
use belay_process::cut_middle;
use belay_protocol::*;
use belay_workspace::{Editor, Finished, ModelRules, WorkspaceError, Writer};
use tokio::task::{JoinHandle, spawn_blocking};

use crate::blocking::blocking;
use crate::commands::Spares;
use crate::context::Context;
use crate::edit_detail::edit_detail;
use crate::policy::Policy;
use crate::ports::{Approver, CallResult, Decision, EventSink};

/// Why a call did not get to its own result.
pub enum Halt {
    Call(Box<CallResult>),
    Round(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Call(Box::new(error.into().into()))
    }
}

impl Halt {
    pub fn stopped() -> Self {
        Self::Call(Box::new(CallResult::new(
            Outcome::Interrupted,
            "The user stopped the round before this call was done.",
        )))
    }

    pub fn denied(text: impl Into<String>) -> Self {
        Self::Call(Box::new(CallResult::new(Outcome::Denied, text)))
    }
}

/// What a tool may do to the session's folders.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    /// It changes only what Belay itself keeps or runs.
    OwnState,
    NamedPaths,
    /// It may change anything, so the folders are scanned before and after it.
    Unknown,
}

/// How a command is watched.
#[derive(Clone, Copy)]
pub enum Watch {
    /// For at most this long.
    Call(Duration),
    Job,
    /// It runs where Belay cannot see its end, and the review says so.
    Not,
}

/// What the round gives each call.
pub struct Surroundings<'round> {
    pub sink: &'round dyn EventSink,
    pub approver: &'round dyn Approver,
    /// The user has agreed to run this round's commands in a folder too large to cover.
    without_cover: AtomicBool,
    held: parking_lot::Mutex<Option<Box<dyn Send>>>,
    /// The scans that run while the model thinks.
    closing: tokio::sync::Mutex<Vec<JoinHandle<Result<(), HistoryError>>>>,
    spares: Spares,
}

impl<'round> Surroundings<'round> {
    pub fn new(sink: &'round dyn EventSink, approver: &'round dyn Approver) -> Self {
        let (without_cover, held, closing, spares) = Default::default();
        Self { sink, approver, without_cover, held, closing, spares }
    }

    /// Lets go of what the calls so far hold, and returns once they are recorded in the history.
    pub async fn settle(&self) -> Result<(), Error> {
        self.held.lock().take();
        let mut closing = self.closing.lock().await;
        while let Some(scan) = closing.pop() {
            scan.await.map_err(Error::internal)??;
        }
        Ok(())
    }
}

pub struct Call<'round> {
    pub context: &'round Arc<Context>,
    pub policy: Policy,
    /// Every tool of the session, as its gates stand now.
    pub tools: Vec<ToolStatus>,
    surroundings: &'round Surroundings<'round>,
    request: &'round ToolCall,
    effect: Effect,
    /// Another name under which a policy may speak of it.
    twin: Option<String>,
    asked: AtomicBool,
    started: OnceLock<Instant>,
}

impl<'round> Call<'round> {
    pub fn new(
        context: &'round Arc<Context>,
        surroundings: &'round Surroundings<'round>,
        request: &'round ToolCall,
        (effect, twin): (Effect, Option<String>),
        policy: Policy,
        tools: Vec<ToolStatus>,
    ) -> Self {
        let (asked, started) = Default::default();
        Self { context, policy, tools, surroundings, request, effect, twin, asked, started }
    }

    pub fn hold_until_next_call(&self, held: Option<Box<dyn Send>>) {
        *self.surroundings.held.lock() = held;
    }

    pub fn spares(&self) -> &Spares {
        &self.surroundings.spares
    }

    pub fn id(&self) -> &str {
        &self.request.id
    }

    pub fn tool(&self) -> &str {
        &self.request.name
    }

    pub fn permission(&self) -> Option<Permission> {
        self.policy.for_tool(self.tool(), self.twin.as_deref())
    }

    /// Without the wait for an approval.
    pub fn duration(&self) -> Duration {
        self.started.get().map(Instant::elapsed).unwrap_or_default()
    }

    /// A refusal is a value here, for a tool that goes on in another way.
    pub async fn question(&self, request: ApprovalRequest) -> Result<Decision, Halt> {
        let asking = self.surroundings.approver.ask(&self.request.id, request);
        let decision =
            self.context.stop.run_until_cancelled(asking).await.ok_or_else(Halt::stopped)?.map_err(Halt::Round)?;
        self.asked.fetch_or(matches!(decision, Decision::Allow { .. }), Relaxed);
        Ok(decision)
    }

    /// Returns what the user typed for the request's keys.
    pub async fn ask(&self, request: ApprovalRequest) -> Result<Vec<(String, String)>, Halt> {
        let objections = request
            .objections
            .iter()
            .map(|found| format!(" `{}` needs approval, as {}.", cut_middle(&found.part, 200), found.reason));
        let why: String = objections.take(5).collect();
        match self.question(request).await? {
            Decision::Allow { values, .. } => Ok(values.into_iter().collect()),
            Decision::Deny { note } => {
                let note = note
                    .map_or_else(|| "Do not try it again in another form.".to_owned(), |note| format!("Note: {note}"));
                Err(Halt::denied(format!("The user did not allow this call, so it did not run.{why} {note}")))
            }
        }
    }

    /// The call has passed its gates. A policy of asking holds for a tool that has had no question of its own.
    pub async fn begin(&self) -> Result<(), Halt> {
        if self.started.get().is_some() {
            return Ok(());
        }
        if self.permission() == Some(Permission::Ask) && !self.asked.load(Relaxed) {
            self.ask(ApprovalRequest {
                title: format!("Let the agent use {}?", self.tool()),
                subject: self.shown_arguments(),
                reason: "This tool is set to ask first.".to_owned(),
                ..ApprovalRequest::default()
            })
            .await?;
        }
        self.emit(EventBody::CallStart { call: self.request.id.clone() })?;
        self.started.get_or_init(Instant::now);
        Ok(())
    }

    fn shown_arguments(&self) -> String {
        let arguments: serde_json::Map<_, _> = serde_json::from_str(&self.request.arguments).unwrap_or_default();
        let line = |(name, value): (&String, &serde_json::Value)| {
            format!("{name}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        cut_middle(&arguments.iter().map(line).collect::<Vec<_>>().join("\n"), 4000)
    }

    /// For a tool whose effects Undo cannot take back.
    pub async fn ask_unless_allowed(&self, title: String, reason: &str) -> Result<(), Halt> {
        let always = match (self.permission(), self.policy.autonomy) {
            (Some(Permission::Allow), _) | (None, Autonomy::Full) => return Ok(()),
            (None, _) => vec![self.policy.rule_for_tool(self.tool())],
            _ => Vec::new(),
        };
        let (subject, reason) = (self.shown_arguments(), reason.to_owned());
        self.ask(ApprovalRequest { title, subject, reason, always, ..ApprovalRequest::default() }).await.map(drop)
    }

    fn emit(&self, event: EventBody) -> Result<(), Halt> {
        self.surroundings.sink.emit(event).map(drop).map_err(Halt::Round)
    }

    /// More output of a running command, for people.
    pub fn show(&self, text: String) -> Result<(), Halt> {
        self.emit(EventBody::CallOutput { call: self.request.id.clone(), text })
    }

    pub fn warn(&self, message: String) -> Result<(), Halt> {
        self.emit(EventBody::Warning { message })
    }

    /// Work that is given no step.
    pub async fn inspect<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Context) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Halt> {
        self.begin().await?;
        let context = self.context.clone();
        Ok(blocking(move || work(&context)).await?)
    }

    /// Why a file edit has to ask first, if it has to.
    pub fn edit_question(&self, subject: String) -> Option<ApprovalRequest> {
        let (reason, always) = match (self.permission(), self.policy.autonomy) {
            (Some(Permission::Ask), _) => ("This tool is set to ask first.", None),
            (None, Autonomy::Ask) => {
                ("Edits ask first at this level of autonomy.", Some(self.policy.rule_for_tool(self.tool())))
            }
            _ => return None,
        };
        let (title, reason) = ("Make this change?".to_owned(), reason.to_owned());
        Some(ApprovalRequest { title, subject, reason, always: Vec::from_iter(always), ..ApprovalRequest::default() })
    }

    /// Changes the paths that `work` names, all or none. Where that needs approval, `work` runs once
    /// to show what it would do and again to do it, so that no lock is held while the user thinks.
    pub async fn write<T: Send + 'static>(
        &self,
        git: Option<bool>,
        work: impl Fn(&mut Editor<'_>) -> Result<T, WorkspaceError> + Send + Sync + 'static,
    ) -> Result<(T, Finished), Halt> {
        self.require(Effect::NamedPaths)?;
        let work = Arc::new(work);
        let mut question = self.edit_question(String::new()).filter(|_| !self.asked.load(Relaxed));
        let mut approved = self.asked.load(Relaxed);
        loop {
            if question.is_none() {
                self.begin().await?;
            }
            let (context, work, origin, pending) =
                (self.context.clone(), work.clone(), self.context.origin(self.tool(), self.id()), question.take());
            let attempt = blocking(move || {
                let (seen, masks) = (context.knowledge.lock().versions.clone(), context.host.masks().now());
                let license = context.agent.license_headers.then_some(&context.license);
                let mut editor = Editor::new(
                    &context.roots,
                    Writer::Model(ModelRules { origin, seen: &seen, masks: &masks, license }),
                );
                let outcome = work(&mut editor)?;
                let own_settings =
                    (!approved && editor.named_paths().iter().any(|(_, own)| *own)).then(|| ApprovalRequest {
                        title: "Change this workspace's settings for Belay?".to_owned(),
                        reason: "They decide what agents here may do, and which programs Belay starts.".to_owned(),
                        ..ApprovalRequest::default()
                    });
                let Some(request) = own_settings.or(pending) else {
                    return Ok(Ok((outcome, editor.finish(context.agent.stage_changes && git != Some(false))?)));
                };
                let mut names: Vec<_> = editor.named_paths().iter().map(|(name, _)| name.clone()).collect();
                names.dedup();
                let edits = editor.abandon().iter().map(|change| edit_detail(change, &context)).collect();
                Ok(Err(ApprovalRequest { subject: names.join("\n"), edits, ..request }))
            });
            match attempt.await? {
                Ok(done) => return Ok(done),
                Err(request) => self.ask(request).await?,
            };
            approved = true;
        }
    }

    /// Returns once each of the session's folders is captured as it is now.
    pub async fn watch(&self, label: &str, watch: Watch) -> Result<Vec<CommandStep>, Halt> {
        self.require(Effect::Unknown)?;
        let mut steps = Vec::new();
        for workspace in self.context.roots.all() {
            match self.open_or_ask(&workspace.history, label, watch).await {
                Ok(step) => steps.push(step),
                Err(halt) => {
                    blocking(|| Ok(steps.into_iter().try_for_each(CommandStep::cancel)?)).await.map_err(Halt::Round)?;
                    return Err(halt);
                }
            }
            if self.context.terminals.is_busy(workspace.paths.root())
                || self.context.jobs.user_is_running(workspace.paths.root())
            {
                workspace.history.note_user_command()?;
            }
        }
        Ok(steps)
    }

    /// A quick scan ends here. A slow one goes on while the model thinks, and ends before the next call.
    pub async fn close(&self, steps: Vec<CommandStep>) -> Result<(), Halt> {
        if steps.is_empty() {
            return Ok(());
        }
        let scans = blocking(|| {
            let mut scans = Vec::new();
            for step in steps {
                if step.closes_slowly()? { scans.push(spawn_blocking(step.begin_closing()?)) } else { step.close()? }
            }
            Ok(scans)
        });
        let scans = scans.await.map_err(Halt::Round)?;
        self.surroundings.closing.lock().await.extend(scans);
        Ok(())
    }

    fn require(&self, effect: Effect) -> Result<(), Error> {
        if self.effect == effect {
            Ok(())
        } else {
            Err(Error::internal(format!("{} declares another effect", self.tool())))
        }
    }

    async fn open_or_ask(&self, history: &Arc<History>, label: &str, watch: Watch) -> Result<CommandStep, Halt> {
        let step = match self.open(history, label, watch).await? {
            Err(HistoryError::TooLarge(size)) => {
                self.ask(ApprovalRequest {
                    title: "Run commands that Undo does not cover?".to_owned(),
                    subject: label.to_owned(),
                    reason: format!("This folder holds more than {size}. In this round, only what file tools change could be undone."),
                    ..ApprovalRequest::default()
                })
                .await?;
                self.surroundings.without_cover.store(true, Relaxed);
                self.open(history, label, watch).await?
            }
            other => other,
        };
        step.map_err(Error::from).map_err(|error| {
            Error {
                message: format!("The command did not run, as Undo could not cover it. {}", error.message),
                ..error
            }
            .into()
        })
    }

    /// The first copy of a large folder takes a while, and Stop does not wait for it.
    async fn open(
        &self,
        history: &Arc<History>,
        label: &str,
        watch: Watch,
    ) -> Result<Result<CommandStep, HistoryError>, Halt> {
        let (history, origin) = (history.clone(), self.context.origin(label, self.id()));
        let watch = if self.surroundings.without_cover.load(Relaxed) { Watch::Not } else { watch };
        let mut opening = spawn_blocking(move || match watch {
            Watch::Call(timeout) => history.open_command(origin, timeout),
            Watch::Job => history.open_job(origin),
            Watch::Not => history.open_uncovered_command(origin),
        });
        match self.context.stop.run_until_cancelled(&mut opening).await {
            Some(opened) => Ok(opened.map_err(Error::internal)?),
            None => {
                tokio::spawn(async move {
                    if let Ok(Ok(step)) = opening.await {
                        // A step that cannot be cancelled is closed as interrupted by the store's next user.
                        spawn_blocking(move || step.cancel());
                    }
                });
                Err(Halt::stopped())
            }
        }
    }
}
