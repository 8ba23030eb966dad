//! `config.toml`, and the variables that win over it.

mod config;
mod provider;
mod saving;

pub use config::Config;
pub use provider::{Provider, overriding_variables};
pub use saving::save;
