//! What a person sees at a terminal.

mod console;
pub mod draw;
pub mod findings;
mod live;
pub mod log;
mod passing_on;
pub mod style;
pub mod summary;

pub use console::{Console, Stream};
pub use live::{Live, progress, shrinking_progress};
pub use passing_on::pass_on;
