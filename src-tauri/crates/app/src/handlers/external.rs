use belay_protocol::*;

use crate::Result;
use crate::app::App;
use crate::reach::external_agents;
use crate::settings::save_table;

pub fn list(app: &App, _: Nothing) -> Result<Vec<ExternalAgent>> {
    // The list must open while the settings file is broken. Starting a round reports that.
    Ok(external_agents(&app.config().unwrap_or_default()))
}

pub fn save(app: &App, SaveExternalAgent { name, settings }: SaveExternalAgent) -> Result<Vec<ExternalAgent>> {
    let refused = |message: String, hint| Err(Error::new(ErrorCode::BadRequest, message, hint));
    match &settings {
        Some(settings) if settings.command.trim().is_empty() => {
            return refused("An external agent needs a command.".to_owned(), "Give its program.");
        }
        Some(_) if belay_agent::is_built_in_agent(&name) => {
            return refused(format!("{name} is one of Belay's own agents."), "Choose another name.");
        }
        _ => save_table(&app.folders, ["external", &name], settings.as_ref())?,
    }
    app.feed.send(Notice::SettingsChanged);
    list(app, Nothing {})
}
