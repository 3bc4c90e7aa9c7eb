//! The tools that fetch a contest's samples: Competitive Companion, cph and cargo-compete.

pub mod cargo_compete;
pub mod cph;
mod listener;
mod problem;

pub use listener::{Delivery, listen};
pub use problem::{
    CPH_FOLDER, LOCAL_TITLE, SavedProblem, files_in, has_other_tests, has_test_beyond, source_name,
};
