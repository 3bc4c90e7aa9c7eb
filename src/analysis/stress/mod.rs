//! Searches for an input that breaks a solution, and shrinks it.

mod confirmation;
mod corpus;
mod event;
mod largest;
mod preparation;
mod saving;
mod search;
mod seed_inputs;
mod session;
mod shrink;

pub use event::Event;
pub use largest::Worst;
pub use preparation::{build_harness, fill_roles};
pub use search::{Budget, SearchTally};
pub use session::{StressOptions, StressSession};
