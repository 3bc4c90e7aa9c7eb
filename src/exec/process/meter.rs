//! Adds up the samples of one run. They see the children that a program never waits for, which its
//! exit does not.

use std::time::{Duration, Instant};

use super::execution::UsageSample;

/// A sample says nothing of a longer time than this before it.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// So long a time between two samples means that casecheck itself was suspended.
const SUSPENSION: Duration = Duration::from_secs(1);

pub struct Meter {
    pub cpu: Duration,
    pub peak_memory: u64,
    /// The time since the start, without that in which casecheck stood still.
    pub watched: Duration,
    /// For this much of it, the program slept or waited.
    idle: Duration,
    last_memory: u64,
    last_look: Instant,
    pub last_progress: Instant,
    pub was_suspended: bool,
}

impl Meter {
    pub fn new(started: Instant) -> Self {
        Self {
            cpu: Duration::ZERO,
            peak_memory: 0,
            watched: Duration::ZERO,
            idle: Duration::ZERO,
            last_memory: 0,
            last_look: started,
            last_progress: started,
            was_suspended: false,
        }
    }

    pub fn add(&mut self, sample: UsageSample, now: Instant) {
        let step = self.look(now).min(LONGEST_STEP);
        self.watched += step;
        if !sample.wants_cpu {
            self.idle += step;
        }
        if sample.cpu > self.cpu {
            self.cpu = sample.cpu;
            self.last_progress = now;
        }
        // Two samples must agree: between vfork and exec, a child seems to double its parent's
        // memory.
        self.peak_memory = self.peak_memory.max(sample.memory.min(self.last_memory));
        self.last_memory = sample.memory;
    }

    /// Returns the time that the program would have taken so far on a machine of its own.
    pub fn own_time(&self) -> Duration {
        self.watched.min(self.idle + self.cpu)
    }

    /// Returns the time since the last look.
    pub fn look(&mut self, now: Instant) -> Duration {
        let step = now - std::mem::replace(&mut self.last_look, now);
        self.was_suspended |= step > SUSPENSION;
        step
    }
}
