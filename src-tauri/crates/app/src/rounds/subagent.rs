//! A subagent is a session of its own, whose changes, jobs and questions are its parent's.

use std::sync::Arc;

use belay_agent::{Conversation, Delegation, Subagent, narrowed};
use belay_protocol::{EventBody, Mode};

use super::launch::Launch;
use super::opening::{Opening, check_prompt};
use super::recorder::{Recorder, Role};
use crate::Result;
use crate::app::App;
use crate::models::Choice;
use crate::sessions::title_of;

impl App {
    pub(super) fn start_subagent(self: &Arc<Self>, parent: &Recorder, delegation: Delegation) -> Result<Subagent> {
        let Delegation { call, mut prompt, agent, background, worktree } = delegation;
        check_prompt(&prompt, false)?;
        let (open, family, config) = (parent.open.clone(), parent.family.clone(), self.config()?);
        let (name, own) = match agent {
            Some(name) => self.agents(&open, &config, family.trust)?.find(&name)?,
            None => {
                (parent.role.name.clone(), belay_protocol::AgentDefinition { model: None, ..parent.role.agent.clone() })
            }
        };
        let choice =
            Choice::from_words(&config, own.model.as_deref().unwrap_or_default()).or(parent.role.choice.clone());
        let (chosen, skills) = (self.choose_model(&open, &config, &choice)?, self.skills(&open, family.trust)?);
        // These have the same tools, and only Ask's prompt suits a part of a task.
        let mode = if matches!(parent.role.mode, Mode::Plan | Mode::Debug) { Mode::Ask } else { parent.role.mode };
        let role = Role { name: name.clone(), agent: narrowed(own, &parent.role.agent), mode, choice, external: None };

        let mut folder = parent.folder();
        if worktree {
            let added = self.add_worktree(&folder, None, None)?;
            self.cover_worktree(&family.session, &added.folder)?;
            folder = self.workspaces.of_session(&added.folder)?;
        }
        open.masks.hide(&mut prompt);
        let session = self.feed.record.create_session(&open.name, &title_of(&prompt), &name, Some(&family.session))?;
        let (lock, stop) = (self.hold_session(&session, false)?.1, parent.stop.child_token());
        self.feed.append(
            &family.session,
            EventBody::SubagentStarted { call, subagent: session.clone(), agent: name.clone(), background },
        )?;
        let (opening, conversation) = (Opening::plain(prompt), Conversation::default());
        let launch = Launch {
            open,
            folder,
            config,
            family,
            session: session.clone(),
            role,
            chosen,
            opening,
            skills,
            conversation,
            stop: stop.clone(),
            stop_jobs: false,
            lock,
        };
        Ok(Subagent::new(session, name, stop, launch.begin(self)?))
    }
}
