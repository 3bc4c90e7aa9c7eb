//! Working with text: reading it from bytes, showing it safely, and putting figures into words.

pub mod decode;
pub mod escape;
pub mod line_ends;
pub mod phrase;
pub mod shell;
pub mod tokens;
pub mod wrap;
