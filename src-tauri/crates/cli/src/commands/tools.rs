//! What the agent has at hand: `belay tools`, `skills`, `servers` and `trust`.

use belay_protocol::*;

use crate::arguments::Acting;
use crate::client::{Client, Result, Status};
use crate::printing::*;

pub async fn list(client: &Client, Acting { agent, mode, trust }: Acting) -> Result<Status> {
    let request = ListTools { workspace: client.workspace.clone(), session: None, agent, mode, trust, wait: true };
    let tools: Vec<ToolStatus> = client.call("agents.tools", request).await?;
    if client.json {
        out_json(&tools);
        return Ok(Status::Done);
    }
    let width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or(0);
    for tool in &tools {
        let (sign, remark) = match tool.gate.zip(tool.reason.as_ref()) {
            Some((gate, reason)) => (paint(RED, "✗"), format!("{}: {reason}", format!("{gate:?}").to_lowercase())),
            None => (paint(GREEN, "✓"), if tool.on_demand { "on demand".to_owned() } else { String::new() }),
        };
        out_line(
            format!("{sign} {:width$}  {}", tool.name, if remark.is_empty() { remark } else { paint(DIM, remark) })
                .trim_end(),
        );
    }
    Ok(Status::Done)
}

pub async fn skills(client: &Client, trust: bool) -> Result<Status> {
    let skills: Vec<Skill> =
        client.call("agents.skills", ListSkills { workspace: client.workspace.clone(), trust }).await?;
    if client.json {
        out_json(&skills);
    } else if skills.is_empty() {
        aside_line("There are no skills. One is a folder with a SKILL.md, such as .agents/skills/NAME.");
    }
    for skill in skills.iter().filter(|_| !client.json) {
        let remark = skill.error.as_ref().map_or_else(|| plain(&skill.description), |error| paint(YELLOW, error));
        out_line(format_args!("{}  {remark}", paint(BOLD, format_args!("/{}", skill.name))));
    }
    Ok(Status::Done)
}

pub async fn servers(client: &Client) -> Result<Status> {
    let servers: Vec<LanguageServer> = client.call("servers.list", client.here()).await?;
    if client.json {
        out_json(&servers);
        return Ok(Status::Done);
    }
    let width = servers.iter().map(|server| server.id.len()).max().unwrap_or(0);
    for server in &servers {
        let (sign, remark) = match &server.program {
            _ if server.state == ServerState::Disabled => (paint(DIM, "-"), "disabled"),
            Some(program) => (paint(GREEN, "✓"), program.as_str()),
            None => (paint(RED, "✗"), server.install.as_str()),
        };
        out_line(format_args!("{sign} {:width$}  {}", plain(&server.id), paint(DIM, remark)));
    }
    if servers.iter().any(|server| server.state == ServerState::Untrusted) {
        aside_line("None starts here until this workspace is trusted: belay trust");
    }
    Ok(Status::Done)
}

pub async fn trust(client: &Client, trusted: bool) -> Result<Status> {
    let info: WorkspaceInfo =
        client.call("workspace.trust", SetTrust { workspace: client.workspace.clone(), trusted }).await?;
    match trusted {
        _ if client.json => out_json(&info),
        true => out_line(format_args!("{} is trusted: its own settings take effect.", plain(&info.path))),
        false => out_line(format_args!("{} is not trusted: its own settings are passed over.", plain(&info.path))),
    }
    Ok(Status::Done)
}
