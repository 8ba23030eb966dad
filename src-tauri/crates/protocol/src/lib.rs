//! What crosses a boundary of Belay: ids, events, errors and the method table.
//!
//! This crate holds no logic and knows no other crate of Belay.

#[macro_use]
mod wire;

mod agents;
mod approvals;
mod error;
mod event;
mod files;
mod methods;
mod notice;
mod processes;
mod review;
mod sessions;
mod settings;
mod typed;
mod typescript;
mod workspaces;

pub use agents::*;
pub use approvals::*;
pub use error::*;
pub use event::*;
pub use files::*;
pub use methods::*;
pub use notice::*;
pub use processes::*;
pub use review::*;
pub use sessions::*;
pub use settings::*;
pub use typed::*;
pub use typescript::typescript_declarations;
pub use wire::{Done, Nothing, Parameters};
pub use workspaces::*;
