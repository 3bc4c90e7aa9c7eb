//! Runs a program under limits, measures it, and leaves nothing of it running.
//!
//! A [`RunSpec`] goes in, and an [`Execution`] comes out. Nothing here knows what a verdict is.
//! What differs between systems is behind `system`: a `Host` that runs one process tree at a time,
//! and a few free functions.
#![allow(unsafe_code)]

mod capture;
mod confinement;
mod execution;
mod executor;
mod input;
mod launch;
mod meter;
mod scratch;
mod spec;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
mod worker;

pub use confinement::{Confinement, Isolation};
pub use execution::{Execution, IF_REFUSED, ShellLimit, Status, Stop};
pub use input::{input_file, no_input};
pub use launch::{Invocation, KEEPER_ARGUMENT, LAUNCHER_ARGUMENT, Serving};
pub use spec::{KeptErrors, RunSpec};
pub use system::{
    CAN_FORK, END_OF_INPUT, SHELL, can_confine, caps_below, catch_interrupts, describe_status,
    detach, is_executable, is_own, keep_server, largest_stack, line_with_arguments, link,
    make_executable, pipe, plain_path, serve_launches,
};
pub use worker::{Lane, Machine, Turn, Worker};
