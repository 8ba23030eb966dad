//! Downloads: the programs that `sidecars/manifest.json` pins, and models from a hub. It runs
//! nothing, and knows no setting.
//!
//! Law: a file has its final name only once its digest is the pinned or published one.

mod archive;
mod download;
mod error;
mod gguf;
mod hub;
mod manifest;
mod npm;

pub use download::{Downloader, Progress, Remote};
pub use error::DownloadError;
pub use gguf::{find_gguf, model_name};
pub use hub::{HubFile, HubSource};
pub use manifest::Sidecar;
