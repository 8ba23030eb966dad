use std::time::Duration;

use belay_protocol::{McpServer, McpState};

use super::table::misused;
use crate::Result;
use crate::app::App;
use crate::open_workspaces::OpenWorkspace;

/// A server that takes longer is shown as starting.
const PATIENCE: Duration = Duration::from_secs(10);

pub fn state(app: &App, folder: &OpenWorkspace, words: &str) -> Result<String> {
    let refreshes = match words.trim().to_lowercase().as_str() {
        "" => false,
        "refresh" => true,
        _ => return Err(misused("/mcp", "takes only the word refresh")),
    };
    let (mcp, error) = app.start_mcp(folder, (&app.config()?, false), |_| refreshes)?;
    let _ = tokio::runtime::Handle::current()
        .block_on(async { tokio::time::timeout(PATIENCE, mcp.wait_until(|| false)).await });
    let lines: Vec<_> = mcp
        .servers()
        .iter()
        .map(|server| describe(&server.status()))
        .chain(error.map(|error| error.to_string()))
        .collect();
    Ok(if lines.is_empty() {
        "There is no MCP server. Add one in Settings, or in the workspace's .mcp.json.".to_owned()
    } else {
        lines.join("\n")
    })
}

/// Its state in a line, and under that what the user should know.
pub fn describe(server: &McpServer) -> String {
    let state = match server.state {
        McpState::Ready => {
            format!("ready, {} tool{}", server.tools.len(), if server.tools.len() == 1 { "" } else { "s" })
        }
        McpState::Untrusted => "not started, as this workspace is not trusted".to_owned(),
        McpState::NeedsSignIn => "needs a sign-in".to_owned(),
        other => belay_protocol::word_of(other),
    };
    let aside = server
        .tools
        .iter()
        .filter_map(|tool| Some(format!("{} is set aside. {}", tool.own_name, tool.set_aside.as_ref()?)));
    let remarks: String =
        server.error.iter().map(ToString::to_string).chain(aside).map(|remark| format!("\n    {remark}")).collect();
    format!("{}: {state}{remarks}", server.name)
}
