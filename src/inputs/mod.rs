//! Describing an input in a few lines, and validating, generating and shrinking it by that description.
//!
//! `notation` turns the text into a `model`. `read`, `generate` and `shrink` each walk that model,
//! with a `scope` for the values so far. Whatever the last two write is checked by the first.

mod bounds;
pub mod comment;
pub mod draft;
mod expression;
mod features;
mod generate;
pub mod guessing;
mod model;
mod multi_test;
mod notation;
mod pattern;
mod random;
pub mod ranges;
mod read;
mod record;
mod roles;
mod scanner;
mod scope;
mod shapes;
mod shrink;
mod value;

pub use roles::InputFormat;

#[cfg(test)]
mod shape_tests;
#[cfg(test)]
mod tests;
