//! What a person sees at a terminal.

mod console;
pub mod draw;
pub mod findings;
pub mod listing;
mod lists;
mod live;
pub mod log;
pub mod omissions;
mod passing_on;
mod stress;
pub mod style;
pub mod summary;
mod tables;

pub use console::{Console, Stream};
pub use live::Live;
pub use passing_on::pass_on;
pub use stress::StressScreen;
