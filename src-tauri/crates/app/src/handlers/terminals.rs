use belay_protocol::*;

use super::jobs::piece;
use crate::Result;
use crate::app::App;

const LONGEST_INPUT: usize = 1 << 20;

pub fn open(app: &App, request: OpenTerminal) -> Result<Terminal> {
    let size = (request.columns.unwrap_or(80), request.rows.unwrap_or(24));
    Ok(app.terminals.open(app.workspaces.paths(&request.workspace)?.root(), size)?.describe())
}

pub fn list(app: &App, request: InWorkspace) -> Result<Vec<Terminal>> {
    Ok(app
        .terminals
        .of_workspace(app.workspaces.paths(&request.workspace)?.root())
        .iter()
        .map(|open| open.describe())
        .collect())
}

pub fn read(app: &App, request: ReadTerminal) -> Result<OutputPiece> {
    Ok(piece(&app.terminals.get(&request.terminal)?.terminal.scrollback, request.from))
}

pub fn write(app: &App, request: WriteTerminal) -> Result<Done> {
    if request.text.len() > LONGEST_INPUT {
        return Err(Error::new(
            ErrorCode::TooLarge,
            "That is over 1 MiB of input.",
            "Put it in a file, and read that.",
        ));
    }
    let open = app.terminals.get(&request.terminal)?;
    // Enter may start a command, whose changes must not be taken for an agent's. The terminal has to
    // work whatever becomes of the history, so a failure is only reported.
    if request.text.contains(['\r', '\n']) {
        let noted = app
            .workspaces
            .of_session(&open.workspace.to_string_lossy())
            .and_then(|open| Ok(open.workspace.history.note_user_command()?));
        noted.unwrap_or_else(|error| app.feed.report(error));
    }
    open.terminal.write(&request.text)?;
    Ok(Done {})
}

pub fn resize(app: &App, request: ResizeTerminal) -> Result<Done> {
    app.terminals.get(&request.terminal)?.terminal.resize(request.columns, request.rows)?;
    Ok(Done {})
}

pub fn close(app: &App, request: AtTerminal) -> Result<Done> {
    app.terminals.get(&request.terminal)?;
    app.terminals.close(|open| open.id == request.terminal);
    Ok(Done {})
}
