//! The files that are built into the binary.

/// Defines `drawReplay(element, data)`, for the data that `Instance::replay` gives.
pub const REPLAY_SCRIPT: &str = include_str!("replay.js");

pub struct BundledFile {
    /// Relative to the folder of the corpus.
    pub path: &'static str,
    pub content: &'static [u8],
}

/// Returns the files of `cases/`, sorted by their paths.
pub fn corpus() -> &'static [BundledFile] {
    include!(concat!(env!("OUT_DIR"), "/corpus.rs"))
}
