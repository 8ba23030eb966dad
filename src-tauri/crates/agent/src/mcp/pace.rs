//! Servers that all start at once take every core from the window and the first request. So they hold back and go in
//! turn, until something waits for one of them.

use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

const HEAD_START: Duration = Duration::from_millis(300);
/// A slower start is waiting for something other than the processor.
const LONGEST_TURN: Duration = Duration::from_secs(1);

pub struct Pace {
    hurried: CancellationToken,
    turns: Semaphore,
}

impl Default for Pace {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { hurried: CancellationToken::new(), turns: Semaphore::new(cores.div_ceil(2)) }
    }
}

impl Pace {
    pub fn hurry(&self) {
        self.hurried.cancel();
    }

    pub async fn in_turn(&self, start: impl Future<Output = ()>) {
        let waiting = async {
            sleep(HEAD_START).await;
            self.turns.acquire().await
        };
        let (turn, mut start) = (self.hurried.run_until_cancelled(waiting).await, std::pin::pin!(start));
        if tokio::time::timeout(LONGEST_TURN, &mut start).await.is_err() {
            drop(turn);
            start.await;
        }
    }
}
