//! One module for each command. They wire the parts together, and give the exit code.

mod common;
pub mod import;
pub mod init;
pub mod list;
pub mod merge;
mod publish;
pub mod run;
pub mod solve;
pub mod strengthen;
pub mod stress;
pub mod validate;
