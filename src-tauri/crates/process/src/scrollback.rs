//! The newest output of a job or a terminal. Readers pull from it at their own pace, so a flood
//! costs a slow one some output and costs nobody memory.

use std::collections::VecDeque;
use std::sync::OnceLock;

use parking_lot::Mutex;
use tokio::sync::watch;

const HELD_BYTES: usize = 1 << 20;

/// The last bytes of a stream.
#[derive(Default)]
pub(crate) struct Ring {
    bytes: VecDeque<u8>,
    /// How many came before them.
    pub dropped: u64,
}

impl Ring {
    pub fn push(&mut self, bytes: &[u8]) {
        let (lost, bytes) = bytes.split_at(bytes.len().saturating_sub(HELD_BYTES));
        let excess = (self.bytes.len() + bytes.len()).saturating_sub(HELD_BYTES);
        self.bytes.drain(..excess);
        self.bytes.extend(bytes);
        self.dropped += (lost.len() + excess) as u64;
    }

    pub fn copy(&self, start: usize, most: usize) -> Vec<u8> {
        let (front, back) = self.bytes.as_slices();
        let (front, back) = (&front[start.min(front.len())..], &back[start.saturating_sub(front.len())..]);
        let front = &front[..front.len().min(most)];
        [front, &back[..back.len().min(most - front.len())]].concat()
    }

    fn end(&self) -> u64 {
        self.dropped + self.bytes.len() as u64
    }
}

pub struct Piece {
    pub bytes: Vec<u8>,
    pub next: u64,
    pub skipped: u64,
    pub more: bool,
}

#[derive(Default)]
pub struct Scrollback {
    /// With whether a reader has reached the end since the listener was last called.
    state: Mutex<(Ring, bool)>,
    listener: OnceLock<Box<dyn Fn() + Send + Sync>>,
    length: watch::Sender<u64>,
}

impl Scrollback {
    pub(crate) fn push(&self, bytes: &[u8]) {
        let mut state = self.state.lock();
        state.0.push(bytes);
        self.length.send_replace(state.0.end());
        if std::mem::take(&mut state.1)
            && let Some(listener) = self.listener.get()
        {
            listener();
        }
    }

    /// `listener` is called once for the first output after a read that reached the end.
    pub fn listen(&self, listener: impl Fn() + Send + Sync + 'static) {
        self.listener.get_or_init(|| Box::new(listener));
    }

    /// The number of bytes so far.
    pub fn length(&self) -> watch::Receiver<u64> {
        self.length.subscribe()
    }

    pub fn read(&self, from: u64, most: usize) -> Piece {
        let (ring, caught_up) = &mut *self.state.lock();
        let start = from.clamp(ring.dropped, ring.end());
        let bytes = ring.copy((start - ring.dropped) as usize, most);
        let next = start + bytes.len() as u64;
        *caught_up |= next == ring.end();
        Piece { bytes, next, skipped: start.saturating_sub(from), more: next < ring.end() }
    }

    /// What came after `from`, or the last `most` bytes of that.
    pub fn newest(&self, from: u64, most: usize) -> Piece {
        let start = from.max(self.length.borrow().saturating_sub(most as u64));
        let piece = self.read(start, most);
        Piece { skipped: piece.skipped + (start - from), ..piece }
    }
}
