//! Says what to run, and under which limits.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::launch::Invocation;
use crate::base::collector::ExpectedOutput;
use crate::base::limits::Limits;

/// How much of standard error is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeptErrors {
    /// The start and the end are enough to explain a failure.
    #[default]
    Ends,
    /// All of it is kept as well, up to the output limit.
    All,
    /// It is shown as it comes, and so is standard output.
    Shown,
}

pub struct RunSpec<'a> {
    /// Errors and the log call the program by this name.
    pub name: &'a str,
    pub invocation: Invocation,
    pub folder: &'a Path,
    pub limits: Limits,
    /// A program that sleeps or waits is stopped after this long.
    pub wall_limit: Duration,
    /// When the program last took part in a conversation. While that goes on, it may wait longer.
    pub last_heard: Option<&'a Mutex<Instant>>,
    /// Whether the output limit also holds for the files that it writes.
    pub limits_files: bool,
    /// Whether standard error counts towards the output limit.
    pub limits_errors: bool,
    pub input: File,
    /// Standard output goes here if it is not to be captured.
    pub output: Option<File>,
    /// An output that turns out to be this need not be stored.
    pub likely_output: Option<ExpectedOutput<'a>>,
    pub kept_errors: KeptErrors,
}

impl<'a> RunSpec<'a> {
    /// Describes a run whose output is captured.
    pub fn new(
        name: &'a str,
        invocation: Invocation,
        folder: &'a Path,
        limits: Limits,
        input: File,
    ) -> Self {
        Self {
            name,
            invocation,
            folder,
            limits,
            wall_limit: limits.time * 2 + Duration::from_secs(1),
            last_heard: None,
            limits_files: false,
            limits_errors: false,
            input,
            output: None,
            likely_output: None,
            kept_errors: KeptErrors::Ends,
        }
    }
}
