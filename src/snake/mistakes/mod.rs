//! Known mistakes, each a small variation of the one simulation.

mod candidates;
mod catalogue;
mod variation;
mod workings;

pub use candidates::CANDIDATES;
pub use catalogue::CATALOGUE;
pub use variation::{first_matters, predict};
