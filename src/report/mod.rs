//! The formats in which a report is shown. They only show: `outcome` has decided everything.

mod baseline;
mod destination;
pub mod failure;
pub mod github;
mod html;
pub mod json;
mod junit;
mod merge;
pub mod overview;
mod settle;
mod tally;

pub use baseline::Baseline;
pub use destination::{Destination, Format};
pub use merge::merge;
pub use settle::DetailBudget;
