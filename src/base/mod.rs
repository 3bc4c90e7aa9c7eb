//! What any program needs, and that knows nothing of problems: bytes, text, files, limits, verdicts,
//! exit codes and cancelling.

pub mod cancel;
pub mod collector;
pub mod content;
pub mod exit;
pub mod files;
pub mod limits;
pub mod styled;
#[cfg(test)]
pub mod testing;
pub mod text;
pub mod verdict;
