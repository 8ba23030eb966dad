//! The record of sessions, and what is made of it alone: steps, search and exports. It knows nothing of what produces
//! events.

mod export;
mod masking;
mod naming;
mod outline;
mod search;
mod step_events;
mod store;

pub use export::Export;
pub use masking::masked;
pub use naming::step_of_key;
pub use outline::{Outline, Placed};
pub use search::{Index, Query, Scope};
pub use store::{Record, Span};
