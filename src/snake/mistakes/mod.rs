//! Known mistakes, each a small variation of the one simulation.

mod catalogue;
mod variation;

pub use catalogue::CATALOGUE;
