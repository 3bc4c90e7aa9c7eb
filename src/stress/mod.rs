//! Searches for an input that breaks a solution, and shrinks it.

mod search;
mod shrink;

pub use search::{Budget, Counterexample, Stress};
pub use shrink::{shrink, smallest_generated};
