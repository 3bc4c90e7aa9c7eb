//! Decides whether an output is the answer, and explains why not.
//!
//! Both sides are streamed, so memory does not grow with their size.

mod comparison;
mod diff;
mod explain;
mod extra;
mod mode;
mod quick;
mod scanner;
mod tolerance;

pub use comparison::{Comparison, ComparisonResult, Difference};
pub use mode::Mode;
pub use tolerance::Tolerance;

#[cfg(test)]
mod tests;
