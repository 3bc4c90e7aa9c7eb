mod cancel;
mod compare;
mod config;
mod content;
mod corpus;
mod expectation;
mod files;
mod judge;
mod model;
mod package;
mod plan;
mod problem;
mod process;
#[cfg(test)]
mod testing;
mod text;
mod toolchain;
