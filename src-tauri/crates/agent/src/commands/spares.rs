//! The sandboxes that wait for a round's next commands. They end with the round.

use belay_process::Spare;
use parking_lot::Mutex;
use tokio::task::{JoinHandle, spawn_blocking};

/// One for a command that may write, and one for a command that is held read-only.
#[derive(Default)]
pub struct Spares([Mutex<Option<JoinHandle<Option<Spare>>>>; 2]);

impl Spares {
    pub(super) fn build(&self, read_only: bool, build: impl FnOnce() -> Option<Spare> + Send + 'static) {
        *self.0[usize::from(read_only)].lock() = Some(spawn_blocking(build));
    }

    pub(super) async fn take(&self, read_only: bool) -> Option<Spare> {
        let building = self.0[usize::from(read_only)].lock().take()?;
        building.await.ok()?
    }
}
