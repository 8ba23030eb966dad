//! MCP servers, sidecars and external agents.

use belay_protocol::*;
use indicatif::{ProgressBar, ProgressStyle};

use crate::client::{Client, Result, Status, absolute, tell};
use crate::printing::*;
use crate::reach_arguments::{McpCommand, ReachCommand, SidecarsCommand};

pub async fn run(client: &Client, command: ReachCommand) -> Result<Status> {
    let at = |name| AtMcp { workspace: client.workspace.clone(), name };
    match command {
        ReachCommand::Mcp { command: None, trust } => servers(client, trust).await?,
        ReachCommand::Mcp { command: Some(McpCommand::Login { name, no_browser }), .. } => {
            sign_in(client, at(name), no_browser).await?
        }
        ReachCommand::Mcp { command: Some(McpCommand::Logout { name }), .. } => {
            tell(client, &client.call::<Done>("mcp.sign_out", at(name)).await?, "Signed out.");
        }
        ReachCommand::Mcp { command: Some(McpCommand::Log { name }), .. } => {
            settled(client, false).await?;
            let log: ServerLog = client.call("mcp.log", at(name)).await?;
            tell(client, &log, log.text.trim_end());
        }
        ReachCommand::Sidecars { command } => sidecars(client, command).await?,
        ReachCommand::Agents => agents(client).await?,
    }
    Ok(Status::Done)
}

async fn settled(client: &Client, trust: bool) -> Result<McpServers> {
    client.call("mcp.list", ListMcp { workspace: client.workspace.clone(), wait: true, trust }).await
}

async fn servers(client: &Client, trust: bool) -> Result<()> {
    let McpServers { servers, error } = settled(client, trust).await?;
    error.iter().for_each(|error| report("warning", error));
    match servers.as_slice() {
        [] if !client.json => {
            aside_line("There is no MCP server. Add [mcp.NAME] to config.toml, with `url` or `command`.")
        }
        _ => tell(client, &servers, servers.iter().map(belay_app::describe_mcp_server).collect::<Vec<_>>().join("\n")),
    }
    Ok(())
}

async fn sign_in(client: &Client, server: AtMcp, no_browser: bool) -> Result<()> {
    let sign_in: SignIn = client.call("mcp.sign_in", &server).await?;
    tell(client, &sign_in, &sign_in.url);
    let is_opened = !no_browser && open::that_detached(&sign_in.url).is_ok();
    aside_line(if is_opened {
        "Waiting for the sign-in in your browser."
    } else {
        "Open that address in a browser on this machine."
    });
    client.app.sign_in_ended(&server.name).await?;
    aside_line(format_args!("Signed in to {}.", plain(&server.name)));
    Ok(())
}

async fn sidecars(client: &Client, command: Option<SidecarsCommand>) -> Result<()> {
    let mut all: Vec<SidecarStatus> = client.call("sidecars.list", Nothing {}).await?;
    if let Some(SidecarsCommand::Install { name, into }) = command {
        let (into, available) =
            (into.as_deref().map(absolute).transpose()?, all.iter().filter(|sidecar| sidecar.version.is_some()));
        for name in name.map_or_else(|| available.map(|sidecar| sidecar.name.clone()).collect(), |name| vec![name]) {
            all = install(client, InstallSidecar { name: name.clone(), ticket: None, into: into.clone() }).await?;
            aside_line(format_args!(
                "Installed {name}{}.",
                into.as_ref().map(|folder| format!(" in {folder}")).unwrap_or_default()
            ));
        }
        if !client.json {
            return Ok(());
        }
    }
    let line = |sidecar: &SidecarStatus| {
        format!(
            "{:15} {}",
            sidecar.name,
            sidecar.program.clone().unwrap_or_else(|| format!("not installed. {}", sidecar.how_to_get))
        )
    };
    tell(client, &all, all.iter().map(line).collect::<Vec<_>>().join("\n"));
    Ok(())
}

async fn install(client: &Client, request: InstallSidecar) -> Result<Vec<SidecarStatus>> {
    let style = ProgressStyle::with_template("{msg} {bar:30} {bytes} of {total_bytes}").map_err(Error::internal)?;
    let (bar, mut notices) =
        (ProgressBar::no_length().with_style(style).with_message(request.name.clone()), client.app.own_notices());
    let mut installing = std::pin::pin!(client.call("sidecars.install", request));
    loop {
        tokio::select! {
            outcome = &mut installing => {
                bar.finish_and_clear();
                return outcome;
            }
            Some(notice) = notices.next() => {
                if let Notice::SidecarProgress { bytes, total, .. } = *notice {
                    bar.set_length(total.max(bytes));
                    bar.set_position(bytes);
                }
            }
        }
    }
}

async fn agents(client: &Client) -> Result<()> {
    let own: Vec<Agent> = client.call("agents.list", client.here()).await?;
    let external: Vec<ExternalAgent> = client.call("external.list", Nothing {}).await?;
    let own = own.into_iter().map(|agent| {
        let description =
            agent.definition.map(|definition| definition.description).or(agent.error.as_ref().map(ToString::to_string));
        (agent.name, false, agent.error.is_none(), description.unwrap_or_default())
    });
    let external = external.into_iter().map(|agent| {
        let remedy = agent.install.map(|command| format!(": {command}")).unwrap_or_default();
        (
            agent.name,
            true,
            agent.installed,
            format!(
                "{}, external{}",
                agent.title,
                if agent.installed { String::new() } else { format!(", not installed{remedy}") }
            ),
        )
    });
    let all: Vec<_> = own.chain(external).collect();
    let row = |(name, external, usable, description): &(String, bool, bool, String)| serde_json::json!({ "name": name, "external": external, "usable": usable, "description": description });
    let lines: Vec<_> = all.iter().map(|(name, .., description)| format!("{name:12} {description}")).collect();
    tell(client, &all.iter().map(row).collect::<Vec<_>>(), lines.join("\n"));
    Ok(())
}
