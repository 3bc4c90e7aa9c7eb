//! A batch test-case runner and checker, with Snake (Baekjoon 3190) built in.
//!
//! The command line is the supported interface. This library exists for the `casecheck` binary and
//! for the project's own benchmarks and tools, and its items may change in any release.
#![deny(unsafe_code)]

// In layers: no module imports from a later group.
mod cancel;
mod content;
mod exit;
mod expectation;
mod files;
mod limits;
mod lists;
mod note;
mod picture;
#[cfg(test)]
mod testing;
mod text;
mod verdict;

mod compare;
mod corpus;
mod process;
mod schema;

mod config;
mod edits;
mod roles;
mod snake;

mod companion;
mod package;
mod toolchain;

mod plan;

mod judge;

mod outcome;
mod runner;

mod diagnosis;
mod explain;
mod report;
mod stress;
mod validation;

mod ui;

mod commands;

mod cli;

#[doc(hidden)]
pub use cli::main;

/// The `index`th generated input of a seed with its answer, for the benchmarks.
#[doc(hidden)]
pub fn generated_case(seed: u64, index: u64) -> (Vec<u8>, Vec<u8>) {
    use roles::Study;

    let input = snake::generate(seed, index).to_bytes();
    let answer = snake::read(&input)
        .map(|instance| instance.answer())
        .unwrap_or_default();
    (input, answer)
}

/// Entry points for the fuzz targets.
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
