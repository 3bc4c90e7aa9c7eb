//! What came of running a program.

use std::time::Duration;

use regex::bytes::regex;

use crate::base::content::Content;
use crate::base::limits::Usage;

/// What to do about a failure that confinement may have caused.
pub const IF_REFUSED: &str =
    "name what it must read with --read and set its variables with `env`, or give --confine=false";

#[derive(Debug)]
pub struct Execution {
    pub status: Status,
    pub stop: Option<Stop>,
    pub usage: Usage,
    pub output: Content,
    /// The start and the end of standard error.
    pub errors: Vec<u8>,
    /// All of standard error, where that was asked for.
    pub all_errors: Option<Content>,
    /// Whether casecheck stood still for a while, so that the limits were not kept.
    pub was_unwatched: bool,
    pub was_confined: bool,
}

impl Execution {
    /// Describes work that casecheck did itself, of which only the wall time is known.
    pub fn in_process(output: Content, wall: Duration) -> Self {
        Self {
            status: Status::SUCCESS,
            stop: None,
            usage: Usage {
                wall,
                ..Usage::default()
            },
            output,
            errors: Vec::new(),
            all_errors: None,
            was_unwatched: false,
            was_confined: false,
        }
    }

    /// Whether its complaint is one that confinement may have caused.
    pub fn shows_refusal(&self) -> bool {
        let refusal = regex!(
            "(?im-u)permission ?denied|EACCES|not permitted|AccessDenied|access to the path|ModuleNotFoundError\
                 |cannot (?:find module|open shared object|load such file)|invalid cross-device link|environ\\["
        );
        self.was_confined && refusal.is_match(&self.errors)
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
    /// It reached the wall limit. It was busy if it was still getting CPU time then.
    Wall {
        was_busy: bool,
    },
    Memory,
    Output,
}

/// What a process tree has used so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct UsageSample {
    pub cpu: Duration,
    pub memory: u64,
    /// Whether some thread is running, or only waits for a free core.
    pub wants_cpu: bool,
}

/// What the system reports when a program has ended.
pub struct Exit {
    pub status: Status,
    pub cpu: Option<Duration>,
    pub memory: Option<u64>,
}

/// A limit that this process has inherited and cannot lift.
pub struct ShellLimit {
    /// The shell command that shows it.
    pub command: &'static str,
    pub resource: &'static str,
}
