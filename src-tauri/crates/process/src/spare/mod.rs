//! A sandbox that is built while the model thinks, for a command like the last. Its mounts take longer than most commands.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
pub use linux::Spare;
#[cfg(not(target_os = "linux"))]
pub use other::Spare;

#[cfg(not(target_os = "linux"))]
mod other {
    use crate::launch::{Launch, Spawned};

    /// Only bubblewrap has one.
    pub enum Spare {}

    impl Spare {
        pub fn like(_: &Launch<'_>) -> Option<Self> {
            None
        }

        pub(crate) fn run(self, _: &Launch<'_>) -> Option<Spawned> {
            match self {}
        }
    }
}
