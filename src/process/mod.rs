//! Runs a program under limits, measures it, and leaves nothing of it running.
//!
//! What differs between systems is behind `system`: a `Host` that runs one process tree at a time,
//! and a few free functions.
#![allow(unsafe_code)]

mod capture;
mod supervise;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

pub use supervise::Slot;
pub use system::{
    LARGEST_STACK, SHELL, describe_status, detach, is_executable, is_own, pipe, serve_launches,
    unlock_tree,
};

use crate::content::Content;
use crate::limits::{Limits, Usage};

/// The hidden first argument that makes this program a launcher.
pub const LAUNCHER_ARGUMENT: &str = "--internal-launcher";

/// Whether a program can fork a fresh copy of itself for each run here.
pub const CAN_FORK: bool = cfg!(target_os = "linux");

/// A file for a program's standard input: a copy, so that the program cannot spoil the case.
pub fn input_file(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<File> {
    let mut file = system::nameless_file()?;
    write(&mut file)?;
    file.rewind()?;
    Ok(file)
}

/// What to start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invocation {
    /// The program, then its arguments.
    pub arguments: Vec<OsString>,
    /// Added to the environment.
    pub variables: Vec<(String, String)>,
}

pub struct Job<'a> {
    pub invocation: &'a Invocation,
    /// Whether the invocation starts a server that forks for each run; see `unix/protocol.rs`.
    pub is_fork_server: bool,
    pub folder: &'a Path,
    pub limits: Limits,
    /// The backstop for a program that sleeps or waits.
    pub wall_limit: Duration,
    /// When the program last took part in a conversation. While that goes on, the backstop is longer.
    pub last_heard: Option<&'a Mutex<Instant>>,
    /// Whether the output limit also holds for the files that it writes.
    pub limits_files: bool,
    pub input: File,
    /// Where standard output goes, if it is not to be captured.
    pub output: Option<File>,
    /// Keeps standard error whole, up to the output limit, instead of its two ends.
    pub keeps_all_errors: bool,
}

impl<'a> Job<'a> {
    /// A cold start whose output is captured.
    pub fn new(invocation: &'a Invocation, folder: &'a Path, limits: Limits, input: File) -> Self {
        Self {
            invocation,
            is_fork_server: false,
            folder,
            limits,
            wall_limit: limits.time * 2 + Duration::from_secs(1),
            last_heard: None,
            limits_files: false,
            input,
            output: None,
            keeps_all_errors: false,
        }
    }
}

/// Everything that decides how a process starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Launch {
    invocation: Invocation,
    folder: OsString,
    memory: u64,
    cpu_seconds: u64,
    file_size: Option<u64>,
}

impl Launch {
    fn command(&self) -> std::process::Command {
        let mut arguments = self.invocation.arguments.iter();
        let mut command = std::process::Command::new(arguments.next().cloned().unwrap_or_default());
        command
            .envs(self.invocation.variables.iter().cloned())
            .current_dir(&self.folder);
        system::add_arguments(&mut command, arguments.as_slice());
        command
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Exited(i32),
    #[cfg_attr(windows, allow(dead_code))]
    Signalled(i32),
    /// It took its parent with it, so its own end is unknown.
    #[cfg_attr(windows, allow(dead_code))]
    Lost,
}

impl Status {
    pub const SUCCESS: Self = Self::Exited(0);
}

/// Why a program was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    /// The wall limit, with whether it was still getting CPU time.
    Wall {
        was_busy: bool,
    },
    Memory,
    Output,
}

#[derive(Debug)]
pub struct Finished {
    pub status: Status,
    pub stop: Option<Stop>,
    pub usage: Usage,
    pub output: Content,
    /// The start and the end of standard error.
    pub errors: Vec<u8>,
    pub all_errors: Option<Content>,
}

/// What a process tree has used so far.
#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    cpu: Duration,
    memory: u64,
}

struct Exit {
    status: Status,
    cpu: Option<Duration>,
    memory: Option<u64>,
}
