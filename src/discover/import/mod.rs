//! Makes cases of pasted samples, and of problems that other tools have saved.

pub mod samples;
