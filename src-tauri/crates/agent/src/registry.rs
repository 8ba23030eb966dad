//! The tools that a session has, and the four gates before each. The model can act in no other way.

use std::sync::Arc;

use belay_model::ToolSchema;
use belay_protocol::*;
use serde_json::Value;

use crate::call::{Effect, Halt};
use crate::mcp::RemoteTool;
use crate::policy::Policy;
use crate::sidecars::Reach;
use crate::tool::{Declaration, Entry, Offer};
use crate::tools::{CATALOGUE, MCP_CALL};

pub struct Circumstances<'round> {
    pub name: &'round str,
    pub agent: &'round AgentDefinition,
    pub mode: Mode,
    pub policy: &'round Policy,
    pub has_terminal: bool,
    pub reach: &'round Reach,
    pub remote: Vec<Arc<RemoteTool>>,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub entry: &'static Entry,
    remote: Option<Arc<RemoteTool>>,
    on_demand: bool,
    /// The first gate that stops it, and why.
    stop: Option<(Gate, String)>,
    policy: Option<Permission>,
}

impl Row {
    fn name(&self) -> &str {
        self.remote.as_ref().map_or(self.entry.declaration.name, |tool| &tool.name)
    }

    fn description(&self) -> &str {
        self.remote.as_ref().map_or(self.entry.declaration.description, |tool| &tool.description)
    }

    /// What is said of this name holds for the tool too.
    pub fn twin(&self) -> Option<&str> {
        self.remote.as_ref().map_or(self.entry.declaration.twin, |tool| Some(&tool.family))
    }
}

pub struct Registry {
    rows: Vec<Row>,
    mode: Mode,
    stages: bool,
}

impl Circumstances<'_> {
    fn first_gate(&self, row: &Row) -> Option<(Gate, String)> {
        let (Self { name, agent, mode, .. }, tool) = (self, &row.entry.declaration);
        if let Some(lacking) = tool.capability.filter(|needed| !agent.capabilities.contains(needed)) {
            let capability = format!("{lacking:?}").to_lowercase();
            return Some((Gate::Capability, format!("The agent {name} lacks the {capability} capability.")));
        }
        let names = [Some(row.name()), tool.group, row.twin()];
        if let Some(entry) = agent.deny.iter().find(|entry| names.contains(&Some(entry.as_str()))) {
            return Some((Gate::Definition, format!("The agent {name} denies {entry}.")));
        }
        if self.policy.for_tool(row.name(), row.twin()) == Some(Permission::Deny) {
            return Some((Gate::Definition, "The user's policy denies it.".to_owned()));
        }
        let lack = tool.backing.and_then(|backing| self.reach.lack(backing, self.has_terminal));
        if let Some(lack) = lack.or_else(|| row.remote.as_ref()?.set_aside.clone()) {
            return Some((Gate::Runtime, lack));
        }
        let only_reads = tool.effect == Effect::None || row.remote.as_ref().is_some_and(|tool| tool.read_only);
        let is_kept = *mode == Mode::Build || (*mode == Mode::Review && tool.in_review);
        (!only_reads && tool.writing_actions.is_empty() && !is_kept).then(|| (Gate::Mode, mode_reason(*mode)))
    }
}

fn mode_reason(mode: Mode) -> String {
    format!("The session is in {} mode, in which files may not be changed.", mode.name())
}

impl Registry {
    pub fn assemble(circumstances: &Circumstances<'_>) -> Self {
        let row = |(entry, remote): (&'static Entry, _)| {
            let offer =
                Some(entry.declaration.offer(circumstances.agent.toolset)).filter(|offer| *offer != Offer::Never)?;
            let row = Row { entry, remote, on_demand: offer == Offer::OnDemand, stop: None, policy: None };
            Some(Row {
                stop: circumstances.first_gate(&row),
                policy: circumstances.policy.session.get(row.name()).copied(),
                ..row
            })
        };
        let remote = circumstances.remote.iter().map(|tool| (&MCP_CALL, Some(tool.clone())));
        let mut rows: Vec<Row> = CATALOGUE.iter().map(|entry| (entry, None)).chain(remote).filter_map(row).collect();
        // With nothing to load them, the others would be out of reach.
        if rows.iter().any(|row| row.entry.declaration.name == "tool_search" && row.stop.is_some()) {
            rows.iter_mut().for_each(|row| row.on_demand = false);
        }
        Self { rows, mode: circumstances.mode, stages: circumstances.agent.stage_changes }
    }

    pub fn statuses(&self) -> Vec<ToolStatus> {
        let status = |row: &Row| ToolStatus {
            name: row.name().to_owned(),
            gate: row.stop.as_ref().map(|(gate, _)| *gate),
            reason: row.stop.as_ref().map(|(_, reason)| reason.clone()),
            description: row.description().to_owned(),
            capability: row.entry.declaration.capability,
            group: row.entry.declaration.group.map(str::to_owned),
            on_demand: row.on_demand,
            policy: row.policy,
        };
        self.rows.iter().map(status).collect()
    }

    /// Those that are sent at first, then those that were `loaded`, in that order. A loaded one stays
    /// while its backing is gone, as removing it would change what a cache has seen.
    pub(crate) fn schemas(&self, loaded: &[String]) -> Vec<ToolSchema> {
        let at_first = self.rows.iter().filter(|row| !row.on_demand && row.stop.is_none());
        let is_loaded = |name: &String| {
            self.row(name).filter(|row| {
                row.on_demand
                    && row.stop.as_ref().is_none_or(|(gate, _)| *gate == Gate::Runtime && row.remote.is_none())
            })
        };
        at_first.chain(loaded.iter().filter_map(is_loaded)).map(|row| self.schema(row)).collect()
    }

    /// Takes in the tools that were found after it was assembled, once they are loaded.
    pub(crate) fn adopt(&mut self, later: &Self, loaded: &[String]) {
        for row in loaded.iter().filter_map(|name| later.row(name)).filter(|row| row.remote.is_some()) {
            if self.row(row.name()).is_none_or(|known| known.stop.is_some()) {
                self.rows.retain(|known| known.name() != row.name());
                self.rows.push(Row { on_demand: true, ..row.clone() });
            }
        }
    }

    fn schema(&self, Row { entry, remote, .. }: &Row) -> ToolSchema {
        if let Some(tool) = remote {
            return ToolSchema {
                name: tool.name.clone().into(),
                description: tool.description.clone().into(),
                parameters: tool.schema.clone(),
            };
        }
        let Declaration { name, description, writing_actions, .. } = entry.declaration;
        let mut parameters = (entry.parameters)();
        if let Some(Value::Object(arguments)) = parameters.get_mut("properties").filter(|_| !self.stages) {
            arguments.shift_remove("git");
        }
        if let Some(Value::Array(actions)) =
            parameters.pointer_mut("/properties/action/enum").filter(|_| self.mode != Mode::Build)
        {
            actions.retain(|action| !writing_actions.iter().any(|writing| action == writing));
        }
        ToolSchema { name: name.into(), description: description.into(), parameters }
    }

    pub(crate) fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.row(name).map(|row| &row.entry.declaration)
    }

    fn row(&self, name: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.name() == name)
    }

    pub(crate) fn admit(&self, call: &ToolCall) -> Result<&Row, Halt> {
        let name = &call.name;
        let Some(row) = self.row(name) else {
            let open = self
                .rows
                .iter()
                .filter(|row| row.stop.is_none() && row.remote.is_none())
                .map(|row| &row.entry.declaration);
            let hint = match open.clone().find(|tool| tool.twin == Some(name)) {
                Some(twin) => format!("Use {}.", twin.name),
                None if name.starts_with(crate::mcp::PREFIX) => {
                    "Check its spelling and case. tool_search finds MCP tools.".to_owned()
                }
                None => format!("The tools are {}.", open.map(|tool| tool.name).collect::<Vec<_>>().join(", ")),
            };
            return Err(Error::new(ErrorCode::NotFound, format!("There is no tool named {name}."), hint).into());
        };
        if let Some((_, reason)) = &row.stop {
            return Err(Halt::denied(format!("{name} is not available, and did not run. {reason}")));
        }
        let writing_actions = row.entry.declaration.writing_actions;
        if self.mode != Mode::Build && !writing_actions.is_empty() {
            let arguments: Value = serde_json::from_str(&call.arguments).unwrap_or_default();
            if let Some(action) = arguments["action"].as_str().filter(|action| writing_actions.contains(action)) {
                return Err(Halt::denied(format!(
                    "{name} cannot {action} now, and did not run. {}",
                    mode_reason(self.mode)
                )));
            }
        }
        Ok(row)
    }
}
