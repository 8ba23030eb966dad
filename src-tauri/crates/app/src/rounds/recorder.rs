//! A round's link to the app: its events go out through it, and its answers and its policy come back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use belay_agent::{Delegation, EventSink, Host, Place, Policy, Subagent, Supervisor};
use belay_process::SharedMasks;
use belay_protocol::{AddedWorktree, AgentDefinition, Approvals, EventBody, Mode, Steering, Usage, Worktree};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::controls::Inbox;
use crate::Result;
use crate::app::App;
use crate::models::Choice;
use crate::open_workspaces::OpenWorkspace;
use crate::secrets::add_key_mask;
use crate::settings::Config;

/// What a user's round shares with its subagents.
pub struct Family {
    pub session: String,
    pub round: u32,
    pub approvals: Approvals,
    pub trust: bool,
    /// Held while a question is open.
    pub asking: tokio::sync::Mutex<()>,
    no_sandbox: bool,
    usage: Mutex<Usage>,
    warned_of_no_price: AtomicBool,
}

impl Family {
    pub fn new(session: String, round: u32, approvals: Approvals, no_sandbox: bool, trust: bool) -> Arc<Self> {
        let (asking, usage, warned_of_no_price) = Default::default();
        Arc::new(Self { session, round, approvals, trust, asking, no_sandbox, usage, warned_of_no_price })
    }
}

/// What a round runs as.
#[derive(Clone)]
pub struct Role {
    pub name: String,
    pub agent: AgentDefinition,
    pub mode: Mode,
    pub choice: Choice,
    /// With one, the rest says nothing.
    pub external: Option<belay_protocol::ExternalAgent>,
}

pub struct Recorder {
    pub app: Arc<App>,
    pub open: Arc<OpenWorkspace>,
    /// Where it works now: the workspace, or a worktree.
    folder: Mutex<Arc<OpenWorkspace>>,
    pub family: Arc<Family>,
    pub session: String,
    pub role: Role,
    pub stop: CancellationToken,
    pub inbox: Inbox,
    /// The model's key, which never enters the record.
    key: Option<String>,
    usage: Mutex<Usage>,
    last_words: Mutex<String>,
    /// As they were last readable, and whether the user has been told that they no longer are.
    settings: Mutex<Option<(Arc<Config>, bool)>>,
}

impl Recorder {
    pub fn new(
        app: &Arc<App>,
        (open, folder): (&Arc<OpenWorkspace>, &Arc<OpenWorkspace>),
        family: &Arc<Family>,
        session: String,
        role: Role,
        stop: CancellationToken,
        key: Option<String>,
    ) -> Self {
        let (inbox, usage, last_words, settings) = Default::default();
        Self {
            app: app.clone(),
            open: open.clone(),
            folder: Mutex::new(folder.clone()),
            family: family.clone(),
            session,
            role,
            stop,
            inbox,
            key,
            usage,
            last_words,
            settings,
        }
    }

    pub fn folder(&self) -> Arc<OpenWorkspace> {
        self.folder.lock().clone()
    }

    pub fn is_subagent(&self) -> bool {
        self.session != self.family.session
    }

    /// Of this round so far, with any subagents'.
    pub fn usage(&self) -> Usage {
        *if self.is_subagent() { &self.usage } else { &self.family.usage }.lock()
    }

    pub fn last_words(&self) -> String {
        self.last_words.lock().clone()
    }

    /// A slip in the settings file must not end a round that is under way.
    fn config(&self) -> Result<Arc<Config>> {
        let mut settings = self.settings.lock();
        match (self.app.config(), &mut *settings) {
            (Ok(config), _) => Ok(settings.insert((Arc::new(config), false)).0.clone()),
            (Err(error), None) => Err(error),
            (Err(error), Some((config, is_told))) => {
                if !std::mem::replace(is_told, true) {
                    self.emit(EventBody::Warning {
                        message: format!("{} This round goes on with the earlier settings.", error.message),
                    })?;
                }
                Ok(config.clone())
            }
        }
    }

    /// Another session may have been given a secret since.
    pub fn renew_masks(&self) -> Result<()> {
        let mut masks = self.app.masks(&self.open.name)?;
        add_key_mask(&mut masks, self.key.as_deref());
        let folder = self.folder();
        if folder.name != self.open.name {
            // A worktree's MCP servers have tokens of their own.
            self.open.masks.extend(&folder.masks.now());
        }
        self.open.masks.extend(&masks);
        Ok(())
    }

    fn mask(&self, mut event: EventBody) -> EventBody {
        let texts: Vec<&mut String> = match &mut event {
            EventBody::Instructions { text, .. } | EventBody::CallOutput { text, .. } => vec![text],
            EventBody::RoundStart { prompt, briefing, expansion, .. } => {
                [prompt, briefing].into_iter().chain(expansion).collect()
            }
            EventBody::Compacted { summary, instructions, message, .. } => vec![summary, instructions, message],
            EventBody::ModelTold { text } | EventBody::Retry { reason: text, .. } => vec![text],
            EventBody::Warning { message } => vec![message],
            EventBody::RoundEnd { error: Some(error), .. } => vec![&mut error.message],
            EventBody::CallEnd { result, detail, .. } => [result].into_iter().chain(&mut detail.output).collect(),
            _ => Vec::new(),
        };
        texts.into_iter().for_each(|text| self.open.masks.hide_in_output(text));
        event
    }
}

impl EventSink for Recorder {
    fn emit(&self, event: EventBody) -> Result<EventBody> {
        if let EventBody::Reply { usage: Some(usage), .. } | EventBody::Compacted { usage: Some(usage), .. } = &event {
            [&self.usage, &self.family.usage].iter().for_each(|total| *total.lock() += *usage);
        }
        if let EventBody::Reply { text, .. } = &event
            && self.is_subagent()
            && !text.trim().is_empty()
        {
            *self.last_words.lock() = text.trim().to_owned();
        }
        if let EventBody::Warning { message } = &event
            && self.is_subagent()
        {
            *self.last_words.lock() += &format!("\n[Note from Belay] {message}");
        }
        Ok(self.app.feed.append(&self.session, self.mask(event))?.body)
    }
}

impl Supervisor for Recorder {
    fn take_messages(&self) -> Vec<Steering> {
        self.inbox.send_replace(Vec::new())
    }

    fn has_messages(&self) -> bool {
        !self.inbox.borrow().is_empty()
    }

    fn message_arrived(&self) -> BoxFuture<'_, ()> {
        // The sender lives as long as `self`.
        Box::pin(async { drop(self.inbox.subscribe().wait_for(|messages| !messages.is_empty()).await) })
    }

    fn has_spent_its_limit(&self) -> Result<bool> {
        let (app, family) = (&self.app, &self.family);
        let Some(limit) = self.config()?.agent.spending_limit else { return Ok(false) };
        let so_far = *family.usage.lock();
        if so_far.input_tokens > 0 && so_far.cost.is_none() && !family.warned_of_no_price.swap(true, Relaxed) {
            let message =
                "The spending limit cannot hold, as this model's price is not known. Set its price in Settings."
                    .to_owned();
            app.feed.append(&family.session, EventBody::Warning { message })?;
        }
        Ok(app.options(Some(&family.session))?.has_spent(&app.session(&family.session)?.usage, Some(limit)))
    }
}

impl Host for Recorder {
    fn policy(&self) -> Result<Policy> {
        self.renew_masks()?;
        let policy = self.app.policy(&self.open, &*self.config()?, self.app.options(Some(&self.family.session))?);
        Ok(Policy { no_sandbox: self.family.no_sandbox, ..policy })
    }

    fn masks(&self) -> SharedMasks {
        self.open.masks.clone()
    }

    fn keep_secret(&self, key: &str, value: &str) -> Result<()> {
        self.app.masked_values(&self.open.name).add(key, value)?;
        self.renew_masks()
    }

    fn server_settings(&self) -> Result<belay_code::ServerSettings> {
        self.app.server_settings(&self.open, self.family.trust)
    }

    fn enable_server(&self, id: &str, enabled: bool) -> Result<()> {
        crate::settings::enable_server(&self.app.folders, id, enabled)?;
        self.folder().servers.reconsider(&self.server_settings()?);
        self.app.feed.send(belay_protocol::Notice::SettingsChanged);
        Ok(())
    }

    fn start_subagent(&self, delegation: Delegation) -> Result<Subagent> {
        // The keychain blocks.
        tokio::task::block_in_place(|| self.app.start_subagent(self, delegation))
    }

    fn worktrees(&self) -> Result<Vec<Worktree>> {
        self.app.repository(&self.open.name)?;
        self.app.list_worktrees(&self.open.name)
    }

    fn enter_new_worktree(&self, branch: Option<String>, base: Option<String>) -> Result<AddedWorktree> {
        let added = self.app.add_worktree(&self.folder(), branch.as_deref(), base.as_deref())?;
        self.app.move_session(&self.session, Some(&added.folder))?;
        *self.folder.lock() = self.app.workspaces.of_session(&added.folder)?;
        Ok(added)
    }

    fn leave_worktree(&self) -> Result<Option<String>> {
        if self.folder().name == self.open.name {
            return Ok(None);
        }
        self.app.move_session(&self.session, None)?;
        *self.folder.lock() = self.open.clone();
        Ok(Some(self.open.name.clone()))
    }

    fn place(&self) -> Result<Place> {
        let folder = self.folder();
        let roots = self.app.roots(&folder, &self.app.options(Some(&self.family.session))?)?;
        let (mcp, error) = match self.role.external {
            // It brings its own.
            Some(_) => (self.app.mcp_of(&folder), None),
            None => self.app.start_mcp(&folder, (&*self.config()?, self.family.trust), |_| false)?,
        };
        if let Some(error) = error.filter(|_| !self.is_subagent() && self.family.round == 1) {
            self.app.feed.report(error);
        }
        Ok(Place { roots, servers: folder.servers.clone(), map: folder.map.clone(), mcp })
    }

    fn search_access(&self) -> Result<(url::Url, String)> {
        let (url, key) = self.app.search_access(&*self.config()?)?;
        let mut masks = belay_process::Masks::default();
        masks.add(&key, "[the search key]");
        self.open.masks.extend(&masks);
        Ok((url, key))
    }

    fn job_recorder(&self) -> belay_agent::JobRecorder {
        let (feed, session, masks) = (self.app.feed.clone(), self.session.clone(), self.masks());
        Box::new(move |run| {
            let (progress, mut command) = (*run.progress().borrow(), run.script.clone());
            let mut output = run.outputs()[0].shown().map_err(belay_process::ProcessError::Log)?;
            masks.hide(&mut command);
            masks.hide_in_output(&mut output);
            let end = EventBody::JobEnded {
                pid: run.pid,
                command,
                exit_code: progress.exit_code.filter(|_| !progress.stopped),
                output,
            };
            // Deleting a session is one way to stop its jobs.
            if feed.record.session(&session)?.is_some() { feed.append(&session, end).map(drop) } else { Ok(()) }
        })
    }

    fn hide_window(&self, active: bool) {
        self.app.feed.send(belay_protocol::Notice::DesktopControl { active });
    }

    fn workspaces(&self) -> Result<Vec<String>> {
        Ok(self.app.feed.record.recent_workspaces(1000)?.into_iter().map(|(path, _)| path).collect())
    }

    fn register_workspace(&self, path: &str, registered: bool) -> Result<()> {
        let record = &self.app.feed.record;
        Ok(if registered { record.note_opened(path) } else { record.forget_opened(path) }?)
    }
}
