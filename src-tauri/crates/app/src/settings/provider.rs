//! The model server in force.

use belay_model::BaseUrl;
use belay_protocol::{Error, ErrorCode, KeySource};

use super::config::Config;
use crate::Result;
use crate::secrets::Secrets;

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn key_variable() -> Option<String> {
    variable("BELAY_API_KEY")
}

pub fn overriding_variables() -> Vec<String> {
    let names = ["BELAY_BASE_URL", "BELAY_MODEL", "BELAY_API_KEY"];
    names.into_iter().filter(|name| variable(name).is_some()).map(str::to_owned).collect()
}

pub struct Provider {
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub one_call_at_a_time: bool,
    pub vision: bool,
}

impl Provider {
    pub fn in_force(config: &Config) -> Self {
        let stored = config.provider();
        let given =
            |value: Option<String>| value.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        Self {
            base_url: variable("BELAY_BASE_URL").or(given(stored.base_url)),
            model: variable("BELAY_MODEL").or(given(stored.model)),
            one_call_at_a_time: stored.one_call_at_a_time,
            vision: stored.vision.unwrap_or(true),
        }
    }

    pub fn address(&self) -> Result<BaseUrl> {
        if let Some(protocol) = variable("BELAY_API").filter(|protocol| !protocol.eq_ignore_ascii_case("chat")) {
            let message = format!("BELAY_API is {protocol:?}, and this Belay speaks only `chat`.");
            return Err(Error::new(
                ErrorCode::BadSettings,
                message,
                "Unset it, and use the provider's Chat Completions address.",
            ));
        }
        let hint =
            "Connect one in Settings, or set BELAY_BASE_URL and BELAY_MODEL. `belay tour` shows a round without one.";
        let url = self.base_url.as_ref().ok_or_else(|| Error::new(ErrorCode::NoModel, "No model is set up.", hint))?;
        Ok(BaseUrl::parse(url)?)
    }

    pub fn model_name(&self, chosen: Option<String>) -> Result<String> {
        chosen.or_else(|| self.model.clone()).ok_or_else(|| {
            Error::new(
                ErrorCode::NoModel,
                "The model's address is set, and its name is not.",
                "Choose one in Settings, or set BELAY_MODEL.",
            )
        })
    }

    /// The variable's key is for the address in force, and goes to no other that is being tried.
    pub fn key_for(&self, address: &BaseUrl, secrets: &Secrets) -> Result<Option<String>> {
        let is_in_force = self.address().map_or(true, |own| own.origin() == address.origin());
        match key_variable().filter(|_| is_in_force) {
            Some(key) => Ok(Some(key)),
            None => secrets.get(&address.origin()),
        }
    }

    pub fn key_source(&self, secrets: &Secrets) -> Result<KeySource> {
        match self.address() {
            _ if key_variable().is_some() => Ok(KeySource::Environment),
            Ok(address) => secrets.source(&address.origin()),
            Err(_) => Ok(KeySource::None),
        }
    }
}
