use serde::{Deserialize, Serialize};

/// With type and mode, the key that tells a scan that an entry is unchanged. Times are nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub modified: i64,
    pub changed: i64,
    pub inode: u64,
}

impl Stamp {
    /// Whether any write after `time` is sure to give another stamp. File times come from a clock
    /// that moves in ticks, on some file systems of two seconds.
    pub fn is_settled_at(self, time: i64) -> bool {
        const SECOND: i64 = 1_000_000_000;
        let coarse = self.changed % (SECOND / 100) == 0;
        self.changed < time - if coarse { 2 * SECOND + SECOND / 10 } else { SECOND / 25 }
    }
}
