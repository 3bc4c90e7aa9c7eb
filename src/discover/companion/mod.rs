//! The browser extension Competitive Companion, and cph, which stores what that sends.

pub mod cph;
mod listener;
mod problem;

pub use listener::{Delivery, listen};
pub use problem::{CPH_FOLDER, SavedProblem, files_in, has_other_tests, source_name};
