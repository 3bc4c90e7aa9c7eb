//! A batch test-case runner and checker, with Snake (Baekjoon 3190) built in.
//!
//! The command line is the supported interface. This library exists for the `casecheck` binary and
//! for the project's own benchmarks and tools, and its items may change in any release.
#![deny(unsafe_code)]

// Each paragraph is a layer, and no module imports from a later one. docs/architecture.md says what
// each does, and scripts/check_imports.py holds them to it.
mod cancel;
mod content;
mod exit;
mod files;
mod limits;
mod lists;
mod note;
mod omission;
mod picture;
#[cfg(test)]
mod testing;
mod text;
mod verdict;

mod compare;
mod config;
mod corpus;
mod expectation;
mod schema;
mod scoring;

mod process;
mod roles;

mod edits;
mod guessing;
mod input_format;
mod snake;

mod archive;
mod companion;
mod package;
mod samples;
mod toolchain;

mod scan;

mod plan;

mod judge;

mod making;
mod outcome;
mod runner;

mod diagnosis;
mod explain;
mod patterns;
mod report;
mod stress;
mod validation;

mod ui;

mod cli;
mod commands;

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
