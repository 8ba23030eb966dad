use std::path::Path;

use belay_protocol::*;
use tokio::runtime::Handle;

use crate::Result;
use crate::app::App;
use crate::reach::{Lookup, SIDECARS};
use crate::settings::save_browser;

pub fn settings(app: &App, _: Nothing) -> Result<ReachSettings> {
    let browser = app.config()?.browser;
    let search_key = app.search_key_source(Lookup::Thorough)?;
    Ok(ReachSettings {
        search_key,
        browser_provider: browser.provider,
        browser_executable: browser.executable,
        browser_headless: browser.headless,
    })
}

pub fn save_settings(app: &App, request: SaveReach) -> Result<ReachSettings> {
    save_browser(&app.folders, &request)?;
    request.search_key.iter().try_for_each(|key| app.set_search_key(key))?;
    app.feed.send(Notice::SettingsChanged);
    settings(app, Nothing {})
}

pub fn check_page(_: &App, request: CheckPage) -> Result<PageFacts> {
    Ok(PageFacts { refuses_framing: Handle::current().block_on(belay_agent::refuses_framing(&request.url))? })
}

pub fn sidecars(app: &App, _: Nothing) -> Result<Vec<SidecarStatus>> {
    Ok(SIDECARS.map(|row| app.sidecar(row, Lookup::Thorough)).into())
}

pub fn install(app: &App, InstallSidecar { name, ticket, into }: InstallSidecar) -> Result<Vec<SidecarStatus>> {
    let report = |bytes, total| {
        app.feed.send(Notice::SidecarProgress {
            ticket: ticket.clone().unwrap_or_default(),
            name: name.clone(),
            bytes,
            total,
        });
    };
    let installing = app.install_sidecar(&name, into.as_deref().map(Path::new), &report);
    let outcome = app
        .tickets
        .during(ticket.as_deref(), |cancelled| Handle::current().block_on(cancelled.run_until_cancelled(installing)));
    outcome.ok_or_else(|| {
        Error::new(ErrorCode::Cancelled, "The download was cancelled.", "The next one goes on from where it stopped.")
    })??;
    app.feed.send(Notice::SettingsChanged);
    sidecars(app, Nothing {})
}
