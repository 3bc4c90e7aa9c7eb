//! The formats in which a report is shown. They only show: `outcome` has decided everything.

mod destination;
pub mod failure;
pub mod github;
mod html;
pub mod json;
mod junit;
pub mod listing;
pub mod overview;
pub mod scores;
mod tally;
pub mod terminal;

pub use destination::{Destination, ReportFormat};
