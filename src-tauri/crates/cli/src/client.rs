use std::path::Path;
use std::sync::Arc;

use belay_app::App;
use belay_protocol::{Error, ErrorCode, InWorkspace};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::printing::{out_json, out_line, plain};

pub type Result<T> = std::result::Result<T, Error>;

/// The exit status. Wrong usage is 2, and the argument parser's.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Done = 0,
    Failed = 1,
    Conflict = 3,
    Interrupted = 130,
}

pub struct Client {
    pub app: Arc<App>,
    /// Absolute, and not yet known to exist.
    pub workspace: String,
    pub json: bool,
}

impl Client {
    pub async fn call<T: DeserializeOwned>(&self, method: &str, parameters: impl Serialize) -> Result<T> {
        let result = self.app.call(method, serde_json::to_value(parameters).map_err(Error::internal)?).await?;
        serde_json::from_value(result).map_err(Error::internal)
    }

    pub fn here(&self) -> InWorkspace {
        InWorkspace { workspace: self.workspace.clone() }
    }
}

pub fn absolute(folder: &Path) -> Result<String> {
    let refused = |cause: String| {
        let message = format!("The path {} cannot be used: {cause}.", folder.display());
        Error::new(ErrorCode::NotFound, message, "Name another.")
    };
    let path = std::path::absolute(folder).map_err(|error| refused(error.to_string()))?;
    path.into_os_string().into_string().map_err(|_| refused("its path is not valid UTF-8".to_owned()))
}

/// The result, for programs or for people.
pub fn tell(client: &Client, value: &impl serde::Serialize, words: impl std::fmt::Display) {
    if client.json { out_json(value) } else { out_line(plain(&words.to_string())) }
}
