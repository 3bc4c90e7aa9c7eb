//! Makes cases of pasted samples, and of the problems that other tools have saved or send.

mod destination;
mod documents;
mod ending;
mod labels;
mod placing;
mod post;
mod samples;
mod saved;

pub use destination::ImportLog;
pub use documents::{import_files, receive};
