use belay_model::{BaseUrl, Endpoint};
use belay_process::Masks;
use belay_protocol::{Error, KeySource, ListModels, Models, Nothing, Notice, SaveSettings, Settings};

use crate::Result;
use crate::app::App;
use crate::secrets::add_key_mask;
use crate::settings::{Config, Provider, overriding_variables};

pub fn get(app: &App, _: Nothing) -> Result<Settings> {
    let file = app.folders.config_file();
    let read = Config::read(&file);
    let error = read.as_ref().err().cloned();
    let config = read.unwrap_or_default();
    let provider = Provider::in_force(&config);
    let key_source = provider.key_source(&app.secrets);
    Ok(Settings {
        file: file.display().to_string(),
        error: error.or(key_source.as_ref().err().cloned()),
        key_source: key_source.unwrap_or(KeySource::None),
        base_url: provider.base_url,
        model: provider.model,
        overridden_by: overriding_variables(),
        one_call_at_a_time: provider.one_call_at_a_time,
        max_tool_rounds: config.agent.max_tool_rounds,
        theme: config.theme,
        max_file_mib: config.history.max_file_mib,
        cover_ignored_folders: config.history.cover_ignored_folders,
        vision: provider.vision,
        autonomy: config.approvals.autonomy,
        rules: config.approvals.rules,
        sandbox_network: config.sandbox.network,
        sandbox_writable: config.sandbox.writable,
        license_fallback: config.license.fallback,
    })
}

pub fn save(app: &App, request: SaveSettings) -> Result<Settings> {
    request.base_url.as_deref().filter(|url| !url.trim().is_empty()).map(BaseUrl::parse).transpose()?;
    let config = crate::settings::save(&app.folders, &request)?;
    app.workspaces.set_rules(&config.rules());
    app.feed.send(Notice::SettingsChanged);
    if let Some(key) = &request.api_key {
        app.secrets.set(&Provider::in_force(&config).address()?.origin(), key.trim())?;
        app.feed.send(Notice::SettingsChanged);
    }
    get(app, Nothing {})
}

pub fn models(app: &App, request: ListModels) -> Result<Models> {
    let provider = Provider::in_force(&Config::read(&app.folders.config_file())?);
    let address = request.base_url.as_deref().map_or_else(|| provider.address(), |url| Ok(BaseUrl::parse(url)?))?;
    let key = match request.api_key {
        Some(typed) => Some(typed.trim().to_owned()).filter(|key| !key.is_empty()),
        None => provider.key_for(&address, &app.secrets)?,
    };
    let endpoint = Endpoint::new(address, key.as_deref())?;
    let models = tokio::runtime::Handle::current().block_on(endpoint.models()).map_err(|error| {
        let (mut error, mut masks) = (Error::from(error), Masks::default());
        add_key_mask(&mut masks, key.as_deref());
        masks.hide(&mut error.message);
        error
    })?;
    Ok(Models { models })
}
