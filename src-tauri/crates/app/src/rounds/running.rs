//! Seeing a round to its end.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use belay_agent::*;
use belay_model::Model;
use belay_protocol::{Error, EventBody, Mode, Outcome, Stop};
use belay_storage::FileLock;
use futures_util::FutureExt;
use tokio::sync::watch;

use super::recorder::Recorder;
use crate::Result;

pub struct Running {
    pub recorder: Arc<Recorder>,
    pub model: Box<dyn Model>,
    pub limits: Limits,
    pub number: u32,
    pub instructions: String,
    /// With what the summary should focus on.
    pub only_compacts: Option<String>,
    pub stop_jobs: bool,
    pub report: watch::Sender<Option<Report>>,
    pub _session_lock: FileLock,
}

impl Running {
    pub async fn run(self, context: Context, conversation: Conversation) {
        let subagents = context.subagents.clone();
        let outcome = AssertUnwindSafe(self.converse(context, conversation)).catch_unwind().await;
        let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("the round panicked")));
        subagents.stop_all().await;
        if self.recorder.is_subagent() {
            let recorder = self.recorder.clone();
            let _ =
                tokio::task::spawn_blocking(move || recorder.app.browsers.close(|session| session == recorder.session))
                    .await;
        }
        if self.stop_jobs {
            Jobs::stop(&self.recorder.app.jobs.of_session(&self.recorder.session)).await;
        }
        tokio::task::spawn_blocking(move || {
            let Recorder { app, open, session, .. } = &*self.recorder;
            if let Err(error) = self.finish(&outcome) {
                app.feed.report_lost_end(&open.name, session, self.number, error);
            }
            app.controls.unregister(session);
            app.index_latest();
            let (mut report, folder) = (report(outcome, self.recorder.last_words()), self.recorder.folder());
            if folder.name != open.name {
                report.text += &format!("\n[Note from Belay] It worked in the worktree {}.", folder.name);
            }
            self.report.send_replace(Some(report));
        });
    }

    async fn converse(&self, context: Context, conversation: Conversation) -> Result<Ended> {
        let recorder = &*self.recorder;
        if context.mode == Mode::Build && recorder.folder().workspace.history.covered_files()?.is_none() {
            recorder.folder().start_capture()?;
        }
        if let Some(agent) = &recorder.role.external {
            let (agents, context) = (&recorder.app.external, Arc::new(context));
            return ExternalRound {
                agent,
                agents,
                context,
                sink: recorder,
                approver: recorder,
                supervisor: recorder,
                conversation,
            }
            .run()
            .await;
        }
        let mcp = context.mcp.clone();
        let warn = || {
            let warnings = if recorder.is_subagent() { Vec::new() } else { mcp.warnings_for(&recorder.session) };
            warnings.into_iter().try_for_each(|message| recorder.emit(EventBody::Warning { message }).map(drop))
        };
        warn()?;
        let tools = &Executor::new(context, recorder, recorder).await?;
        let round = Round {
            number: self.number,
            model: &*self.model,
            tools,
            sink: recorder,
            supervisor: recorder,
            limits: self.limits.clone(),
            stop: &recorder.stop,
            instructions: self.instructions.clone(),
            conversation,
        };
        if let Some(focus) = &self.only_compacts {
            return round.run_compaction(focus).await;
        }
        let warn_once_settled = async {
            mcp.watch_until(|| false).await;
            match warn() {
                Ok(()) => std::future::pending().await,
                Err(error) => error,
            }
        };
        let ended = tokio::select! {
            ended = round.run() => warn().and(ended),
            error = warn_once_settled => Err(error),
        };
        tools.settle().await.and(ended)
    }

    fn finish(&self, outcome: &Result<Ended>) -> Result<()> {
        let Recorder { app, open, session: id, family, .. } = &*self.recorder;
        if outcome.is_err() {
            app.answer_open_calls(id)?;
        }
        let (session, mut outcome, usage) = (app.session(id)?, outcome.clone(), self.recorder.usage());
        if !self.recorder.is_subagent() {
            let noted = app.history_of(&session).and_then(|history| history.end_round(id, self.number));
            outcome = outcome.and_then(|ended| noted.map(|()| ended));
            open.refresh_coverage();
            app.renew_traces(id, [self.number]);
        }
        let end = self.recorder.emit(app.round_end(
            &session,
            outcome,
            Some(usage).filter(|usage| *usage != Default::default()),
        ))?;
        if self.recorder.is_subagent() {
            let stop = if let EventBody::RoundEnd { stop, .. } = end { stop } else { Stop::Error };
            app.feed.append(&family.session, EventBody::SubagentEnded { subagent: id.clone(), stop, usage })?;
        }
        Ok(())
    }
}

/// For a parent.
fn report(outcome: Result<Ended>, last_words: String) -> Report {
    let (outcome, lead) = match outcome {
        Ok(Ended::Done) if last_words.is_empty() => (Outcome::Done, "The subagent ended without a report.".to_owned()),
        Ok(Ended::Done) => return Report { outcome: Outcome::Done, text: last_words },
        Ok(Ended::Cancelled) => (Outcome::Interrupted, "The subagent was stopped before it was done.".to_owned()),
        Ok(Ended::Limit(_)) => (Outcome::Failed, "The subagent ran into a limit before it was done.".to_owned()),
        Err(error) => (Outcome::Failed, format!("The subagent failed. {}", error.message)),
    };
    let said = if last_words.is_empty() { last_words } else { format!(" It last said:\n{last_words}") };
    Report { outcome, text: format!("{lead} What it changed stays.{said}") }
}
