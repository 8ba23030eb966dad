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
    #[cfg(target_os = "linux")]
    lower_autogroup(leader);
    #[cfg(windows)]
    let _ = leader;
}

/// Linux may share the processor among sessions first, and then niceness counts only within one.
#[cfg(target_os = "linux")]
fn lower_autogroup(leader: u32) {
    use std::os::unix::fs::FileExt;

    /// Of all but root, the kernel takes one change in this time, across the whole machine.
    const INTERVAL: std::time::Duration = std::time::Duration::from_millis(100);

    // The open file stays this process's, and fails once it has ended.
    let Ok(file) = std::fs::File::options().read(true).write(true).open(format!("/proc/{leader}/autogroup")) else {
        return;
    };
    let wanted = niceness().to_string();
    let must_wait = move || {
        let mut state = [0; 64];
        let Ok(length) = file.read_at(&mut state, 0) else { return false };
        !state[..length].ends_with(format!(" {wanted}\n").as_bytes())
            && rustix::io::write(&file, wanted.as_bytes()) == Err(rustix::io::Errno::AGAIN)
    };
    if must_wait() {
        std::thread::spawn(move || {
            std::thread::sleep(INTERVAL);
            while must_wait() {
                std::thread::sleep(INTERVAL);
            }
        });
    }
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
