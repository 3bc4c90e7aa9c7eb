//! The terminal, and the formats of a report. They only show what `judge` and `analysis` have decided.

mod destination;
pub mod failure;
pub mod github;
mod html;
pub mod json;
mod junit;
pub mod listing;
pub mod overview;
pub mod ranking;
mod scores;
mod tally;
pub mod terminal;

pub use destination::{Destination, ReportFormat};

#[cfg(test)]
mod tests;
