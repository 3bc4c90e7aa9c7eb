//! Known mistakes, each a small variation of the one simulation.

mod catalogue;
mod repertoire;
mod variation;
mod workings;

pub use catalogue::CATALOGUE;
pub use repertoire::REPERTOIRE;
pub use variation::{first_matters, predict};
