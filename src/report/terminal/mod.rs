//! What a person sees at a terminal.

mod console;
pub mod draw;
pub mod findings;
pub mod listing;
mod lists;
mod live;
pub mod log;
pub mod omissions;
mod raw_output;
pub mod strength;
mod stress;
pub mod style;
pub mod summary;
mod tables;

pub use console::{Console, Stream};
pub use live::Live;
pub use raw_output::pass_on;
pub use stress::StressScreen;
