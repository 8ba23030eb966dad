//! Commands that the user types in the chat.

mod arguments;
mod completion;
mod git;
mod mcp;
mod models;
mod session_commands;
mod shell;
mod table;

use std::sync::Arc;

use belay_agent::{OPERATIONS, operate_as_user, output_for_model};
use belay_process::cut_middle;
use belay_protocol::*;
use belay_workspace::secret_files::HIDDEN;
pub use mcp::describe as describe_mcp_server;
use table::COMMANDS;

use crate::Result;
use crate::app::App;

const LONGEST_SHOWN: usize = 1 << 20;

pub fn list(_: &App, _: Nothing) -> Result<Vec<TypedCommand>> {
    let row = |(name, usage, description): (&str, &str, &str)| TypedCommand {
        name: name.into(),
        usage: usage.into(),
        description: description.into(),
    };
    Ok(COMMANDS.map(row).into())
}

pub fn complete(app: &App, request: CompleteTyped) -> Result<Vec<Completion>> {
    let open = app.workspaces.get(&request.workspace)?;
    let providers = crate::settings::Provider::all(&app.config().unwrap_or_default());
    let models: Vec<_> = providers
        .into_iter()
        .map(|provider| format!("{} {}", provider.name, provider.model.unwrap_or_default()).trim().to_owned())
        .collect();
    Ok(completion::complete(&open.workspace.paths, &app.skills(&open, false)?.all, &models, &request.text))
}

pub fn run(app: &Arc<App>, RunTyped { workspace, session, text, attachments }: RunTyped) -> Result<TypedResult> {
    let open = app.workspace_for(session.as_deref(), &workspace)?;
    let (text, id) = (text.trim_start(), format!("typed-{:016x}", getrandom::u64().map_err(Error::internal)?));
    let (name, rest) =
        text.strip_prefix('!').map(|rest| ("!", rest)).or(text.split_once(char::is_whitespace)).unwrap_or((text, ""));
    let name = name.to_lowercase();
    let is_skill =
        COMMANDS.iter().all(|(known, ..)| *known != name) && app.skills(&open, false)?.named(&name).is_some();
    if is_skill || ["/compact", "/continue", "/init", "/review", "/create_patch"].contains(&name.as_str()) {
        if let Some(running) =
            session.as_deref().map(|id| app.settled(app.session(id)?)).transpose()?.filter(|session| session.running)
        {
            super::rounds::steer(app, Steer { session: running.id.clone(), text: text.to_owned(), attachments })?;
            return Ok(TypedResult {
                session: running.id,
                id,
                job: None,
                round: Some(running.rounds),
                output: String::new(),
            });
        }
        let request = StartRound { workspace, session, prompt: text.to_owned(), attachments, ..StartRound::default() };
        let RoundStarted { session, round } = app.start_round(request)?;
        return Ok(TypedResult { session, id, job: None, round: Some(round), output: String::new() });
    }
    let mut session = session.filter(|_| name != "/new");
    let options = app.options(session.as_deref())?;
    let folder = || app.working_folder(&open, &options);
    let told = |said: String| (said.clone(), Some(belay_process::clean_output(&said)));
    let mut without_secrets: Option<String> = None;
    let (mut output, for_model) = match name.as_str() {
        "!" => return shell::start(app, (&open, &*folder()?), session, (id, text), rest.trim()),
        "/build" => {
            return shell::start(
                app,
                (&open, &*folder()?),
                session,
                (id, text),
                &shell::build_command(&*folder()?, rest)?,
            );
        }
        "/diff" => git::diff(app, &*folder()?, rest)?,
        "/log" => told(git::log(app, &*folder()?, rest)?),
        "/commit" => told(git::commit(app, &*folder()?, &options.choice(), rest)?),
        "/help" => (table::help(), None),
        "/new" => {
            let session = app.session_or_new(None, &open, "New session")?;
            return Ok(TypedResult { session, id, job: None, round: None, output: String::new() });
        }
        "/model" => (models::model(app, &open, &mut session, rest)?, None),
        "/effort" => (models::effort(app, &open, &mut session, rest)?, None),
        "/mcp" => (mcp::state(app, &*folder()?, rest)?, None),
        "/skills" => (models::skills(app, &open)?, None),
        "/undo" | "/redo" => (session_commands::undo_or_redo(app, session.clone(), &name, rest)?, None),
        "/mode" => (session_commands::mode(app, &open, &mut session, rest)?, None),
        "/license" => (session_commands::license(app, &open, &mut session, rest)?, None),
        other => {
            let operation = other.strip_prefix('/').filter(|name| OPERATIONS.contains(name)).ok_or_else(|| {
                Error::new(
                    ErrorCode::NotFound,
                    format!("There is no command {}.", cut_middle(other, 80)),
                    "/help lists the commands.",
                )
            })?;
            let roots = app.roots(&*folder()?, &options)?;
            let given = arguments::read(operation, rest)?;
            without_secrets = arguments::secret_file(operation, &given).map(|path| format!("{other} {path}"));
            let shown = operate_as_user(&roots, operation, given, Default::default())?.shown;
            (shown.clone(), Some(shown))
        }
    };

    let has_secrets = without_secrets.is_some();
    let (masks, mut text) = (app.masks(&open.name)?, without_secrets.unwrap_or_else(|| text.to_owned()));
    masks.hide(&mut text);
    masks.hide(&mut output);
    // What was typed after these words is a file's content, which may be a secret.
    let command = [" containing", " replace", " lines", "\n", "{"]
        .iter()
        .fold(text.as_str(), |text, word| text.split(word).next().unwrap_or(text));
    let recorded = if has_secrets { format!("{text} {HIDDEN}") } else { cut_middle(&text, LONGEST_SHOWN) };
    let session = app.session_or_new(session, &open, command)?;
    let for_model = for_model.map(|mut said| {
        masks.hide(&mut said);
        Ok::<_, Error>(format!(
            "The user typed `{}`.\n{}",
            command.trim(),
            output_for_model(&said, &app.originals(&session))?
        ))
    });
    let (for_model, output) = (for_model.transpose()?, cut_middle(&output, LONGEST_SHOWN));
    app.feed.append(&session, EventBody::TypedStart { id: id.clone(), text: recorded, job: None })?;
    app.feed.append(
        &session,
        EventBody::TypedEnd {
            id: id.clone(),
            outcome: Outcome::Done,
            output: output.clone(),
            exit_code: None,
            for_model,
        },
    )?;
    Ok(TypedResult { session, id, job: None, round: None, output })
}
