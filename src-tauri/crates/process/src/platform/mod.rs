#[cfg(unix)]
mod daemon;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(unix, not(target_os = "linux")))]
mod macos;
mod memory;
mod priority;
mod slice;
#[cfg(target_os = "linux")]
mod spawn;
#[cfg(unix)]
mod tree;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use daemon::end_daemon;
#[cfg(target_os = "linux")]
pub use linux::open_external_terminal;
#[cfg(all(unix, not(target_os = "linux")))]
pub use macos::open_external_terminal;
pub use memory::{limit_spare_memory, return_spare_memory};
pub use priority::{give_way, give_way_with_session, give_way_with_thread, let_window_go_first};
pub use slice::Slice;
#[cfg(unix)]
pub use tree::{Mark, Shell, Tree};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
