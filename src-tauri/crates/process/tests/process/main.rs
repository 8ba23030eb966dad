#![cfg(unix)]

mod check;
mod compress;
mod masks;
mod run;
mod seatbelt;
#[cfg(target_os = "linux")]
mod spare;
mod systems;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
