//! Work that can wait yields the processor to the window. Where a system refuses, it runs as it did.
//! Windows itself favours the window in front.

#[cfg(unix)]
use rustix::process::{Pid, getpriority_process, setpriority_pgrp, setpriority_process};

use super::Slice;

#[cfg(unix)]
fn niceness() -> i32 {
    getpriority_process(None).unwrap_or(0).max(10)
}

/// For a process, and what it starts from now on.
pub fn give_way(process: u32) {
    #[cfg(unix)]
    let _ = Pid::from_raw(process as i32).map(|pid| setpriority_process(Some(pid), niceness()));
    Slice::Background.give_to(process);
}

/// For a process that leads a session, and all that it has started.
pub fn give_way_with_session(leader: u32) {
    #[cfg(unix)]
    let _ = Pid::from_raw(leader as i32).map(|group| setpriority_pgrp(Some(group), niceness()));
    // Linux may share the processor among sessions first, and then niceness counts only within one.
    #[cfg(target_os = "linux")]
    let _ = std::fs::write(format!("/proc/{leader}/autogroup"), niceness().to_string());
    #[cfg(windows)]
    let _ = leader;
}

/// For the calling thread, and the threads and processes that it starts. There is no way back, so it must not be one of a pool.
/// Only Linux gives each thread a niceness of its own.
pub fn give_way_with_thread() {
    #[cfg(target_os = "linux")]
    let _ = setpriority_process(None, niceness());
    Slice::Background.give_to(0);
}

/// For the calling thread and those that it starts. They keep their share of the processor, as a save must not starve.
pub fn let_window_go_first() {
    Slice::Backend.give_to(0);
}
