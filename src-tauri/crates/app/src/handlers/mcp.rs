use std::sync::Arc;

use belay_agent::{Mcp, McpConnection};
use belay_protocol::*;
use tokio::runtime::Handle;

use crate::Result;
use crate::app::App;
use crate::settings::save_table;

fn describe((mcp, error): (Arc<Mcp>, Option<Error>)) -> McpServers {
    McpServers { servers: mcp.servers().iter().map(|server| server.status()).collect(), error }
}

fn server(app: &App, AtMcp { workspace, name }: &AtMcp) -> Result<Arc<McpConnection>> {
    let (mcp, _) = app.start_mcp(&*app.workspaces.get(workspace)?, (&app.config()?, false), |_| false)?;
    mcp.named(name).ok_or_else(|| {
        Error::new(ErrorCode::NotFound, format!("There is no MCP server {name:?}."), "`belay mcp` lists them.")
    })
}

pub fn list(app: &App, request: ListMcp) -> Result<McpServers> {
    let started =
        app.start_mcp(&*app.workspaces.get(&request.workspace)?, (&app.config()?, request.trust), |_| false)?;
    Handle::current().block_on(started.0.wait_until(|| !request.wait));
    Ok(describe(started))
}

pub fn refresh(app: &App, RefreshMcp { workspace, name: wanted }: RefreshMcp) -> Result<McpServers> {
    wanted.clone().map(|name| server(app, &AtMcp { workspace: workspace.clone(), name })).transpose()?;
    let renewed = |name: &str| wanted.as_deref().is_none_or(|wanted| wanted == name);
    app.start_mcp(&*app.workspaces.get(&workspace)?, (&app.config()?, false), renewed).map(describe)
}

pub fn save(app: &App, SaveMcp { name, settings, token }: SaveMcp) -> Result<Done> {
    let token = token.as_deref().map(|token| token.trim().trim_start_matches("Bearer ").trim_start());
    if let Some(token) = token.filter(|token| !token.is_empty()) {
        let problem = match () {
            () if settings.as_ref().is_none_or(|settings| settings.url.is_none()) => {
                Some("A token is for a server that has a `url`.")
            }
            () => (!token.chars().all(|character| character.is_ascii_graphic()))
                .then_some("The token holds a space, or a character that cannot be sent."),
        };
        problem.map_or(Ok(()), |problem| Err(Error::new(ErrorCode::BadRequest, problem, "Nothing was saved.")))?;
    }
    let secret_names =
        || Ok::<_, Error>(app.config()?.mcp_definition(&name).and_then(|definition| definition.secret_names()));
    let earlier = secret_names()?;
    save_table(&app.folders, ["mcp", &name], settings.as_ref())?;
    let names = secret_names()?;
    earlier.iter().filter(|_| earlier != names).flatten().try_for_each(|name| app.secrets.set(name, ""))?;
    if let Some(([name, _], token)) = names.zip(token) {
        app.secrets.set(&name, token)?;
    }
    app.reconsider_mcp(|server| server == name)?;
    app.feed.send(Notice::SettingsChanged);
    Ok(Done {})
}

pub fn log(app: &App, request: AtMcp) -> Result<ServerLog> {
    Ok(ServerLog { text: server(app, &request)?.log() })
}

pub fn sign_in(app: &Arc<App>, request: AtMcp) -> Result<SignIn> {
    Ok(SignIn { url: Handle::current().block_on(app.begin_sign_in(server(app, &request)?))? })
}

pub fn sign_out(app: &App, request: AtMcp) -> Result<Done> {
    server(app, &request)?
        .definition
        .secret_names()
        .iter()
        .try_for_each(|[_, sign_in]| app.secrets.set(sign_in, ""))?;
    app.reconsider_mcp(|server| server == request.name)?;
    Ok(Done {})
}
