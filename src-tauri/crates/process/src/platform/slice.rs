//! Niceness sets a task's share of the processor, but a task that runs is left to end its time slice. Since Linux 6.12 one
//! with a shorter slice may take over as it wakes. A key passes through several threads of the web view, and each would wait.
//! An older kernel ignores all this, as other systems do.

#[cfg(target_os = "linux")]
use nix::libc::{self, sched_attr};

/// In nanoseconds.
#[derive(Clone, Copy)]
pub enum Slice {
    /// The kernel's own, which is 3 ms at most.
    Usual = 0,
    Backend = 4_000_000,
    Background = 6_000_000,
}

impl Slice {
    /// For a thread and what it starts from now on, or with 0 for the calling one.
    pub fn give_to(self, thread: u32) {
        replace_slice(thread, self as u64);
    }

    /// What `start` starts has it from its first instant, and so do all of its own children.
    pub fn hand_down<T>(self, start: impl FnOnce() -> T) -> T {
        let before = replace_slice(0, self as u64);
        let started = start();
        before.and_then(|before| replace_slice(0, before));
        started
    }
}

#[cfg(not(target_os = "linux"))]
fn replace_slice(_thread: u32, _nanoseconds: u64) -> Option<u64> {
    None
}

/// Gives the slice that it had.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "Each call is given a whole `sched_attr`, which is plain numbers, and its size.")]
fn replace_slice(thread: u32, nanoseconds: u64) -> Option<u64> {
    let mut attributes: sched_attr = unsafe { std::mem::zeroed() };
    let was_read =
        unsafe { libc::syscall(libc::SYS_sched_getattr, thread, &raw mut attributes, size_of::<sched_attr>(), 0) } == 0;
    // Under a policy for real time, the field means something else.
    if !was_read || ![libc::SCHED_OTHER, libc::SCHED_BATCH].contains(&(attributes.sched_policy as i32)) {
        return None;
    }
    let before = std::mem::replace(&mut attributes.sched_runtime, nanoseconds);
    (unsafe { libc::syscall(libc::SYS_sched_setattr, thread, &raw const attributes, 0) } == 0).then_some(before)
}
