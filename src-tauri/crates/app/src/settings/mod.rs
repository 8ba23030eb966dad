//! `config.toml`, and the variables that win over it.

mod config;
mod provider;
mod saving;
mod values;

pub use config::Config;
pub use provider::{Provider, key_variable, overriding_variables};
pub use saving::{change_rules, save};
