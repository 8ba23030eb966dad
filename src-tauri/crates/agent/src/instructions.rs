//! What the model is told of its task and its circumstances: at first in the system prompt, and
//! afterwards only in new messages.

use belay_process::{SHELL_NAME, cut_middle};
use belay_protocol::{AgentDefinition, Mode, Setup, ToolStatus, Toolset};
use belay_workspace::{Access, Paths, TextFile};

const STANDARD: &str = include_str!("prompts/standard.md");
const COMPACT: &str = include_str!("prompts/compact.md");

fn manner(agent: &AgentDefinition) -> String {
    let base = if agent.toolset == Toolset::Compact { COMPACT } else { STANDARD };
    format!("{}\n\n{}", base.trim(), agent.instructions.trim()).trim().to_owned()
}

fn mode_prompt(mode: Mode, paths: &Paths) -> String {
    let text = match mode {
        Mode::Build => include_str!("prompts/build.md"),
        Mode::Plan => include_str!("prompts/plan.md"),
        Mode::Ask => include_str!("prompts/ask.md"),
        Mode::Debug => include_str!("prompts/debug.md"),
        Mode::Review => {
            let base =
                belay_git::base_branch(paths.root()).and_then(|name| Some(shlex::try_quote(&name).ok()?.into_owned()));
            return include_str!("prompts/review.md").trim().replace("{base}", base.as_deref().unwrap_or("main"));
        }
    };
    text.trim().to_owned()
}

fn on_demand(tools: &[ToolStatus]) -> Option<String> {
    let names: Vec<_> =
        tools.iter().filter(|tool| tool.on_demand && tool.gate.is_none()).map(|tool| tool.name.as_str()).collect();
    (!names.is_empty()).then(|| format!("More tools, which tool_search loads: {}.", names.join(", ")))
}

fn folders(setup: &Setup) -> String {
    match setup.folders.as_slice() {
        [] => "No other folder is open to you.".to_owned(),
        folders => format!("These folders are open to you too, by their absolute paths: {}.", folders.join(", ")),
    }
}

pub fn instructions(paths: &Paths, agent: &AgentDefinition, setup: &Setup, tools: &[ToolStatus]) -> String {
    let longest = if agent.toolset == Toolset::Compact { 4 << 10 } else { 32 << 10 };
    let notes = paths.resolve("AGENTS.md", Access::Read).and_then(|path| TextFile::read(paths.root(), &path)).ok();
    let parts = [
        Some(manner(agent)),
        Some(mode_prompt(setup.mode, paths)),
        on_demand(tools),
        Some(format!("Folder: {}\nSystem: {}\nShell: {SHELL_NAME}", paths.root().display(), std::env::consts::OS)),
        (!setup.folders.is_empty()).then(|| folders(setup)),
        notes.map(|notes| format!("The project's AGENTS.md says:\n\n{}", cut_middle(notes.text.trim(), longest))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

/// What has changed since the model was told of `before`. Empty if nothing has.
pub fn briefing(
    paths: &Paths,
    agent: &AgentDefinition,
    (before, now): (&Setup, &Setup),
    tools: &[ToolStatus],
) -> String {
    let switched = (before.mode, &before.agent) != (now.mode, &now.agent);
    let lacking = |one: &Setup, other: &Setup| {
        let names: Vec<_> =
            one.tools.iter().filter(|name| !switched && !other.tools.contains(name)).map(String::as_str).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    let parts = [
        (before.agent != now.agent)
            .then(|| format!("These instructions replace the earlier ones.\n\n{}", manner(agent))),
        (before.mode != now.mode).then(|| mode_prompt(now.mode, paths)),
        on_demand(tools).filter(|_| switched),
        lacking(now, before).map(|names| format!("These tools are available now: {names}.")),
        lacking(before, now).map(|names| format!("These tools are no longer available: {names}.")),
        (before.folders != now.folders).then(|| folders(now)),
    ];
    parts.into_iter().flatten().map(|part| format!("[Note from Belay] {part}")).collect::<Vec<_>>().join("\n\n")
}
