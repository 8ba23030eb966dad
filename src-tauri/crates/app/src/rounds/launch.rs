//! Putting a round together, and seeing it to its end.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use belay_agent::*;
use belay_model::{ChatCompletions, Endpoint, Model};
use belay_protocol::{Error, ErrorCode, EventBody, Mode, RoundStarted, Setup, StartRound, Stop, Toolset};
use belay_storage::FileLock;
use belay_workspace::LicenseChoice;
use futures_util::FutureExt;

use super::recorder::Recorder;
use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;
use crate::session_options::SessionOptions;
use crate::sessions::title_of;
use crate::settings::Provider;
use crate::tour;

const LONGEST_PROMPT: usize = 4 << 20;

struct ChosenModel {
    model: Box<dyn Model>,
    name: String,
    key: Option<String>,
    scripted: bool,
}

struct Launch {
    recorder: Arc<Recorder>,
    model: Box<dyn Model>,
    limits: Limits,
    number: u32,
    stop_jobs: bool,
    _session_lock: FileLock,
}

fn check_prompt(prompt: &str) -> Result<()> {
    match prompt.len() {
        _ if prompt.trim().is_empty() => {
            Err(Error::new(ErrorCode::BadRequest, "The prompt is empty.", "Say what should change."))
        }
        ..=LONGEST_PROMPT => Ok(()),
        _ => {
            Err(Error::new(ErrorCode::TooLarge, "The prompt is over 4 MiB.", "Put the text in a file, and name that."))
        }
    }
}

impl App {
    /// What can be refused is refused before anything is recorded, so the caller keeps the prompt.
    pub(crate) fn start_round(self: &Arc<Self>, mut request: StartRound) -> Result<RoundStarted> {
        check_prompt(&request.prompt)?;
        let (open, config) = (self.workspace_for(request.session.as_deref(), &request.workspace)?, self.config()?);
        let own_agent = request.session.as_deref().map(|id| self.session(id)).transpose()?.map(|session| session.agent);
        let (agent_name, agent) = self
            .agents(&open, &config, request.trust)?
            .find(request.agent.or(own_agent).as_deref().unwrap_or(DEFAULT_AGENT))?;
        let provider = Provider::in_force(&config);
        let chosen = self.choose_model(&open, &provider, request.model.or(agent.model.clone()))?;
        if chosen.scripted && (agent_name != DEFAULT_AGENT || request.mode.is_some_and(|mode| mode != Mode::Build)) {
            let message = "The tour's script is written for the coder agent in Build mode.";
            return Err(Error::new(ErrorCode::BadRequest, message, "Choose those, or open a project of your own."));
        }

        let id = self.session_or_new(request.session, &open, "New session")?;
        let (session, session_lock) = self.hold_session(&id, false)?;
        let (approvals, no_sandbox) = (request.approvals, request.no_sandbox);
        let recorder = Arc::new(Recorder {
            app: self.clone(),
            open: open.clone(),
            session: id.clone(),
            approvals,
            no_sandbox,
            key: chosen.key,
        });
        let policy = recorder.policy()?;
        recorder.masks().hide(&mut request.prompt);
        if session.rounds == 0 {
            self.feed.record.set_title(&id, &title_of(&request.prompt))?;
        }
        let mode = request.mode.unwrap_or(session.mode);
        if (mode, &agent_name) != (session.mode, &session.agent) {
            self.feed
                .record
                .change_options(&id, Some(&agent_name), |options: &mut SessionOptions| options.mode = mode)?;
        }
        let options = self.options(Some(&id))?;
        let (roots, logs) = (self.roots(&open, &options)?, self.logs_folder(&open)?);
        roots.all().iter().for_each(|workspace| workspace.set_rules(config.rules()));

        let tools = self.tools(&open, (&agent_name, &agent), mode, &policy);
        let passing = tools.iter().filter(|tool| tool.gate.is_none()).map(|tool| tool.name.clone()).collect();
        let setup = Setup { agent: agent_name.clone(), mode, folders: options.folders, tools: passing };
        let (number, paths) = (session.rounds + 1, &open.workspace.paths);
        let mut conversation = Conversation::from_events(&self.feed.record.events(&id, 0)?);
        let briefing = conversation.setup().map(|before| briefing(paths, &agent, (before, &setup), &tools));
        if briefing.is_none() {
            let text = instructions(paths, &agent, &setup, &tools);
            conversation.apply(number, recorder.emit(EventBody::Instructions { text, setup: setup.clone() })?);
        }
        if !provider.vision && conversation.has_images() {
            conversation.apply(number, recorder.emit(EventBody::ImagesDropped)?);
        }
        // Stop, answers and the request to end its jobs may come from any process.
        self.feed.follow_others();
        let stop = self.controls.register(&id, number);
        let start = EventBody::RoundStart {
            prompt: request.prompt,
            model: chosen.name,
            scripted: chosen.scripted,
            setup,
            briefing: briefing.unwrap_or_default(),
        };
        conversation.apply(number, recorder.emit(start).inspect_err(|_| self.controls.unregister(&id))?);
        if number == 1 {
            self.report_warnings(&agent_name, &agent);
        }

        let limits = Limits {
            max_tool_rounds: if chosen.scripted { u32::MAX } else { agent.max_tool_rounds },
            one_call_at_a_time: provider.one_call_at_a_time || agent.toolset == Toolset::Compact,
        };
        let context = Context {
            roots,
            session: id.clone(),
            round: number,
            stop,
            agent_name,
            agent,
            mode,
            license: LicenseChoice { fallback: config.license.fallback, ..options.license },
            vision: provider.vision,
            originals: self.originals(&id),
            logs,
            host: recorder.clone(),
            jobs: self.jobs.clone(),
            terminals: self.terminals.clone(),
            knowledge: conversation.knowledge().into(),
        };
        let launch = Launch {
            recorder,
            model: chosen.model,
            limits,
            number,
            stop_jobs: request.stop_jobs,
            _session_lock: session_lock,
        };
        tokio::spawn(launch.run(context, conversation));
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
    async fn run(self, context: Context, conversation: Conversation) {
        let outcome = AssertUnwindSafe(self.converse(context, conversation)).catch_unwind().await;
        let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("the round panicked")));
        if self.stop_jobs {
            Jobs::stop(&self.recorder.app.jobs.of_session(&self.recorder.session)).await;
        }
        tokio::task::spawn_blocking(move || {
            let Recorder { app, open, session, .. } = &*self.recorder;
            if let Err(error) = self.finish(outcome) {
                app.feed.report_lost_end(&open.name, session, self.number, error);
            }
            app.controls.unregister(session);
        });
    }

    async fn converse(&self, context: Context, conversation: Conversation) -> Result<Stop> {
        let recorder = &*self.recorder;
        if context.mode == Mode::Build && recorder.open.workspace.history.covered_files()?.is_none() {
            recorder.open.start_capture()?;
        }
        let (number, model, limits, stop) = (self.number, &*self.model, self.limits, &context.stop.clone());
        Round {
            number,
            model,
            tools: &Executor::new(context, recorder, recorder)?,
            sink: recorder,
            limits,
            stop,
            conversation,
        }
        .run()
        .await
    }

    fn finish(&self, outcome: Result<Stop>) -> Result<()> {
        let Recorder { app, open, session: id, .. } = &*self.recorder;
        if outcome.is_err() {
            app.answer_open_calls(id)?;
        }
        let session = app.session(id)?;
        let noted = app.history_of(&session).and_then(|history| history.end_round(id, self.number));
        open.refresh_coverage();
        self.recorder.emit(app.round_end(&session, outcome.and_then(|stop| noted.map(|()| stop)))).map(drop)
    }
}
