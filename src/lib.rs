//! A batch test-case runner and checker, with Snake (Baekjoon 3190) built in.
//!
//! The command line is the supported interface. This library exists for the `casecheck` binary and
//! for the project's own benchmarks and tools, and its items may change in any release.
#![deny(unsafe_code)]

// Each folder imports only from those above it. A test holds them to this order.
mod base;

mod model;

mod exec;

mod problem;

mod inputs;

mod snake;

mod discover;

mod judge;

mod analysis;

mod report;

mod cli;

#[doc(hidden)]
pub use cli::main;

/// The `index`th generated input of a seed with its answer, for the benchmarks.
#[doc(hidden)]
pub fn generated_case(seed: u64, index: u64) -> (Vec<u8>, Vec<u8>) {
    use problem::roles::ParsedInput;

    let input = snake::generate(seed, index).to_bytes();
    let answer = snake::read(&input)
        .map(|instance| instance.answer())
        .unwrap_or_default();
    (input, answer)
}

/// Entry points for the fuzz targets.
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
