//! Shared by the unit tests.

use proptest::test_runner::{Config, RngSeed};

/// Draws the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(3190),
        failure_persistence: None,
        ..Config::default()
    }
}
