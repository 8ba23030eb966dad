//! The programs through which an agent drives a browser or the desktop. They run outside the sandbox, so only words
//! that a table here allows ever reach one.

pub(crate) mod agent_browser;
mod browsers;
mod desktop;
#[cfg(target_os = "macos")]
mod macos;
pub(crate) mod peekaboo;
pub(crate) mod playwright;
mod reach;
pub(crate) mod running;
pub(crate) mod words;

pub(crate) use browsers::Browser;
pub use browsers::Browsers;
pub use desktop::{Desktop, KeyPress, Permissions, operate_desktop};
pub use peekaboo::peekaboo_arguments;
pub(crate) use reach::Backing;
pub use reach::{BrowserSettings, Reach};

/// None where Belay cannot drive the desktop.
pub fn system_desktop() -> Option<std::sync::Arc<dyn Desktop>> {
    #[cfg(target_os = "macos")]
    return Some(std::sync::Arc::new(macos::Mac));
    #[cfg(not(target_os = "macos"))]
    None
}
