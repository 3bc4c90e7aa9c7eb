//! Building and running other people's programs, under limits and confined. It knows no verdicts.

pub mod cache;
pub mod process;
pub mod toolchain;
