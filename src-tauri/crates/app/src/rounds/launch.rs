//! Putting a round together, and seeing it to its end.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use belay_agent::{Conversation, EventSink, Executor, Limits, Round, instructions};
use belay_model::{ChatCompletions, Endpoint, Model};
use belay_protocol::{Error, ErrorCode, EventBody, RoundStarted, StartRound, Stop};
use belay_storage::FileLock;
use futures_util::FutureExt;
use tokio_util::sync::CancellationToken;

use super::recorder::Recorder;
use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;
use crate::secrets::mask_key;
use crate::settings::{Config, Provider};
use crate::tour;

const LONGEST_PROMPT: usize = 4 << 20;
const LONGEST_TITLE: usize = 60;
const AGENT: &str = "coder";

struct ChosenModel {
    model: Box<dyn Model>,
    name: String,
    key: Option<String>,
    scripted: bool,
}

struct Launch {
    recorder: Recorder,
    open: Arc<OpenWorkspace>,
    model: Box<dyn Model>,
    limits: Limits,
    number: u32,
    stop: CancellationToken,
    _session_lock: FileLock,
}

impl App {
    /// What can be refused is refused before anything is recorded, so the caller keeps the prompt.
    pub(crate) fn start_round(self: &Arc<Self>, request: StartRound) -> Result<RoundStarted> {
        if request.prompt.trim().is_empty() {
            return Err(Error::new(ErrorCode::BadRequest, "The prompt is empty.", "Say what should change."));
        }
        if request.prompt.len() > LONGEST_PROMPT {
            return Err(Error::new(
                ErrorCode::TooLarge,
                "The prompt is over 4 MiB.",
                "Put the text in a file, and name that.",
            ));
        }
        let workspace = match &request.session {
            Some(id) => self.session(id)?.workspace,
            None => request.workspace,
        };
        let open = self.workspaces.get(&workspace)?;
        let config = Config::read(&self.folders.config_file())?;
        let provider = Provider::in_force(&config);
        let chosen = self.choose_model(&open, &provider, request.model)?;
        open.workspace.set_rules(config.rules());

        let id = match request.session {
            Some(id) => id,
            None => {
                let prompt = mask_key(request.prompt.clone(), chosen.key.as_deref());
                self.feed.record.create_session(&open.name, &title_of(&prompt), AGENT)?
            }
        };
        let (session, session_lock) = self.hold_session(&id, false)?;
        let recorder =
            Recorder { app: self.clone(), session: id.clone(), approvals: request.approvals, key: chosen.key };
        let number = session.rounds + 1;
        if number == 1 {
            recorder.emit(EventBody::Instructions { text: instructions(&open.workspace.paths) })?;
        }
        let stop = self.controls.register(&id, number);
        let start = EventBody::RoundStart { prompt: request.prompt, model: chosen.name, scripted: chosen.scripted };
        recorder.emit(start).inspect_err(|_| self.controls.unregister(&id))?;

        let limits =
            Limits { max_tool_rounds: config.agent.max_tool_rounds, one_call_at_a_time: provider.one_call_at_a_time };
        let limits = if chosen.scripted { Limits { max_tool_rounds: u32::MAX, ..limits } } else { limits };
        tokio::spawn(
            Launch { recorder, open, model: chosen.model, limits, number, stop, _session_lock: session_lock }.run(),
        );
        Ok(RoundStarted { session: id, round: number })
    }

    fn choose_model(&self, open: &OpenWorkspace, provider: &Provider, name: Option<String>) -> Result<ChosenModel> {
        let root = open.workspace.paths.root();
        if tour::is_sample(root) {
            return Ok(ChosenModel {
                model: Box::new(tour::Script::new(root)),
                name: "scripted tour".to_owned(),
                key: None,
                scripted: true,
            });
        }
        let address = provider.address()?;
        let (name, key) = (provider.model_name(name)?, provider.key_for(&address, &self.secrets)?);
        let model = ChatCompletions { endpoint: Endpoint::new(address, key.as_deref())?, model: name.clone() };
        Ok(ChosenModel { model: Box::new(model), name, key, scripted: false })
    }
}

impl Launch {
    async fn run(self) {
        let outcome = AssertUnwindSafe(self.converse()).catch_unwind().await;
        let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("the round panicked")));
        tokio::task::spawn_blocking(move || {
            let app = &self.recorder.app;
            if let Err(error) = self.finish(outcome) {
                app.feed.report_lost_end(&self.open.name, &self.recorder.session, self.number, error);
            }
            app.controls.unregister(&self.recorder.session);
        });
    }

    async fn converse(&self) -> Result<Stop> {
        let (recorder, workspace) = (&self.recorder, &self.open.workspace);
        if workspace.history.covered_files()?.is_none() {
            self.open.start_capture()?;
        }
        let conversation = Conversation::from_events(&recorder.app.feed.record.events(&recorder.session, 0)?);
        let place = (recorder.session.as_str(), self.number);
        let tools =
            Executor::new(workspace.clone(), place, conversation.seen_files(), self.stop.clone(), recorder, recorder);
        let (number, model, limits) = (self.number, &*self.model, self.limits);
        Round { number, model, tools: &tools, sink: recorder, limits, stop: &self.stop, conversation }.run().await
    }

    fn finish(&self, outcome: Result<Stop>) -> Result<()> {
        let (app, id) = (&self.recorder.app, &self.recorder.session);
        if outcome.is_err() {
            app.answer_open_calls(id)?;
        }
        let noted = self.open.workspace.history.end_round(id, self.number);
        let outcome = outcome.and_then(|stop| Ok(noted.map(|()| stop)?));
        self.open.refresh_coverage();
        self.recorder.emit(app.round_end(&app.session(id)?, outcome)).map(drop)
    }
}

/// The prompt's first line, cut at a word.
fn title_of(prompt: &str) -> String {
    let line = prompt.trim().lines().next().unwrap_or_default().trim();
    let Some((end, _)) = line.char_indices().nth(LONGEST_TITLE) else { return line.to_owned() };
    format!(
        "{}…",
        line[..end].rsplit_once(' ').map_or(&line[..end], |(words, _)| words).trim_end_matches([',', '.', ';', ':'])
    )
}
