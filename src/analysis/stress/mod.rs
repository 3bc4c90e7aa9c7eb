//! Searches for an input that breaks a solution, and shrinks it.

mod corpus;
mod largest;
mod models;
mod preparation;
pub mod saving;
mod search;
mod shrink;
mod trial;

pub use largest::{Measurement, measure_largest};
pub use preparation::guess_description;
pub use search::{Budget, Search, Tally};
pub use shrink::Shrinking;
pub use trial::{Counterexample, Stress};
