//! Building and running other people's programs, under limits and confined. It knows no verdicts.

pub mod process;
pub mod toolchain;
