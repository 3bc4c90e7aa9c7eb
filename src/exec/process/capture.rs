//! Keeps what a program prints, in bounded memory.

use std::io::{self, Write};

use super::execution::{Execution, Status, Stop};
use super::spec::{KeptErrors, RunSpec};
use crate::base::collector::Collector;
use crate::base::limits::Usage;

/// Of standard error, this much of the start is kept, and as much again of the end.
const KEPT_ERRORS: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CapturedStream {
    Output,
    Errors,
}

pub struct Capture {
    output: Bounded,
    all_errors: Option<Bounded>,
    errors: Vec<u8>,
    counts_errors: bool,
    is_shown: bool,
}

impl Capture {
    pub fn new(spec: &RunSpec) -> Self {
        let bounded = |collector| Bounded {
            collector,
            room: spec.limits.output,
            overflowed: false,
        };
        Self {
            output: bounded(
                spec.likely_output
                    .map(Collector::expecting)
                    .unwrap_or_default(),
            ),
            all_errors: (spec.kept_errors == KeptErrors::All)
                .then(|| bounded(Collector::default())),
            errors: Vec::new(),
            counts_errors: spec.limits_errors,
            is_shown: spec.kept_errors == KeptErrors::Shown,
        }
    }

    pub fn add(&mut self, stream: CapturedStream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            _ if !self.is_shown => {}
            CapturedStream::Output => io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush())?,
            CapturedStream::Errors => io::stderr().write_all(bytes)?,
        }
        if stream == CapturedStream::Output {
            return self.output.add(bytes);
        }
        if self.counts_errors {
            self.output.take_room(bytes.len());
        }
        self.errors.extend_from_slice(bytes);
        if self.errors.len() > 4 * KEPT_ERRORS {
            self.errors.splice(
                KEPT_ERRORS..self.errors.len() - KEPT_ERRORS,
                "\n…\n".bytes(),
            );
        }
        self.all_errors
            .as_mut()
            .map_or(Ok(()), |all| all.add(bytes))
    }

    pub fn overflowed(&self) -> bool {
        self.output.overflowed
    }

    /// Joins what the program printed with how it ended.
    pub fn finish(self, status: Status, stop: Option<Stop>, usage: Usage) -> io::Result<Execution> {
        Ok(Execution {
            status,
            stop: stop.or(self.overflowed().then_some(Stop::Output)),
            usage,
            output: self.output.collector.finish()?,
            errors: self.errors,
            all_errors: self
                .all_errors
                .map(|all| all.collector.finish())
                .transpose()?,
            was_unwatched: false,
            was_confined: false,
        })
    }
}

struct Bounded {
    collector: Collector,
    room: u64,
    overflowed: bool,
}

impl Bounded {
    fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        let kept = self.take_room(bytes.len());
        self.collector.write_all(&bytes[..kept])
    }

    /// Returns how many of this many bytes fit.
    fn take_room(&mut self, count: usize) -> usize {
        let taken = self.room.min(count as u64);
        self.room -= taken;
        self.overflowed |= taken < count as u64;
        taken as usize
    }
}
