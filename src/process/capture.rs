//! Keeps what a program prints, in bounded memory.

use std::io::{self, Write};

use super::execution::{Execution, Status, Stop};
use crate::content::Collector;
use crate::limits::Usage;

/// Of standard error, this much of the start is kept, and as much again of the end.
const KEPT_ERRORS: usize = 1 << 15;

/// How much of standard error is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeptErrors {
    /// The start and the end are enough to explain a failure.
    #[default]
    Ends,
    /// All of it is kept as well, up to the output limit.
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
}

pub struct Capture {
    output: Bounded,
    all_errors: Option<Bounded>,
    errors: Vec<u8>,
    counts_errors: bool,
}

impl Capture {
    pub fn new(limit: u64, kept_errors: KeptErrors, counts_errors: bool) -> Self {
        let bounded = || Bounded {
            collector: Collector::default(),
            room: limit,
            overflowed: false,
        };
        Self {
            output: bounded(),
            all_errors: (kept_errors == KeptErrors::All).then(bounded),
            errors: Vec::new(),
            counts_errors,
        }
    }

    pub fn add(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if stream == Stream::Output {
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
    pub fn finish(self, status: Status, stop: Option<Stop>, usage: Usage) -> Execution {
        Execution {
            status,
            stop: stop.or(self.overflowed().then_some(Stop::Output)),
            usage,
            output: self.output.collector.finish(),
            errors: self.errors,
            all_errors: self.all_errors.map(|all| all.collector.finish()),
            was_unwatched: false,
        }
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

    /// Gives how many of so many bytes fit.
    fn take_room(&mut self, count: usize) -> usize {
        let taken = self.room.min(count as u64);
        self.room -= taken;
        self.overflowed |= taken < count as u64;
        taken as usize
    }
}
