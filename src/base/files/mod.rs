//! Users' files: naming them, reading them within bounds, and writing them atomically.

pub mod atomic;
pub mod mounts;
pub mod paths;
pub mod read;
pub mod temporary;
