//! Watches a running program, and stops it at a limit.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::capture::Capture;
use super::{Finished, Job, Stop};
use super::{Launch, Sample, system};
use crate::cancel::{Cancel, Cancelled};
use crate::limits::Usage;

/// How often time and memory are looked at. A fast allocator gains some tens of MiB in this time.
const TICK: Duration = Duration::from_millis(10);

/// A program may run this far past its time limit, to show whether it was a near miss.
const GRACE: f64 = 1.5;

/// Each message of a conversation costs both sides a wait, which is nobody's fault.
const TALKING_FACTOR: u32 = 5;

/// Runs one program at a time, and keeps its helper processes between runs.
#[derive(Default)]
pub struct Slot {
    host: system::Host,
}

impl Slot {
    /// The error is [`Cancelled`], or the reason why the program could not be started.
    pub fn run(&mut self, job: Job, cancel: &Cancel) -> Result<Finished> {
        if cancel.is_requested() {
            return Err(Cancelled.into());
        }
        let result = self.supervise(job, cancel);
        if result.is_err() {
            self.host = system::Host::default();
        }
        result
    }

    fn supervise(&mut self, job: Job, cancel: &Cancel) -> Result<Finished> {
        let Job {
            limits, wall_limit, ..
        } = job;
        let cpu_limit = limits.time.mul_f64(GRACE);
        let launch = Launch {
            invocation: job.invocation.clone(),
            folder: job.folder.into(),
            memory: limits.memory,
            // The kernel's own limit ends a busy program even if this one is killed.
            cpu_seconds: cpu_limit.as_secs() + 3,
            file_size: job.limits_files.then_some(limits.output + 1),
        };
        let mut capture = Capture::new(limits.output, job.keeps_all_errors);
        let started = Instant::now();
        self.host
            .start(&launch, job.is_fork_server, job.input, job.output)?;

        let mut meter = Meter {
            peak: Sample::default(),
            last_memory: 0,
            last_progress: started,
        };
        let mut next_look = started + TICK;
        let mut stop = None;
        let is_talking = || {
            job.last_heard
                .is_some_and(|heard| heard.lock().elapsed() < wall_limit / 3)
        };
        let exit = loop {
            if let Some(exit) = self.host.wait(
                next_look.saturating_duration_since(Instant::now()),
                &mut capture,
            )? {
                break exit;
            }
            if Instant::now() < next_look {
                continue;
            }
            if cancel.is_requested() {
                return Err(Cancelled.into());
            }
            meter.add(self.host.sample());
            stop = stop.or(match meter.peak {
                _ if capture.overflowed() => Some(Stop::Output),
                Sample { memory, .. } if memory > limits.memory => Some(Stop::Memory),
                Sample { cpu, .. } if cpu > cpu_limit => Some(Stop::Time),
                _ if started.elapsed()
                    > wall_limit * if is_talking() { TALKING_FACTOR } else { 1 } =>
                {
                    Some(Stop::Wall {
                        was_busy: meter.last_progress.elapsed() < wall_limit / 3,
                    })
                }
                _ => None,
            });
            if stop.is_some() {
                self.host.kill();
            }
            next_look = Instant::now() + TICK;
        };
        let wall = started.elapsed();
        self.host.finish(&mut capture)?;

        let usage = Usage {
            wall,
            cpu: exit.cpu.map(|cpu| cpu.max(meter.peak.cpu)),
            memory: exit.memory.map(|memory| memory.max(meter.peak.memory)),
        };
        let stop = stop.or(capture.overflowed().then_some(Stop::Output));
        let (output, errors, all_errors) = capture.finish();
        Ok(Finished {
            status: exit.status,
            stop,
            usage,
            output,
            errors,
            all_errors,
        })
    }
}

/// What the samples show. They see the children that the program never waits for; its exit does not.
struct Meter {
    peak: Sample,
    last_memory: u64,
    last_progress: Instant,
}

impl Meter {
    fn add(&mut self, sample: Sample) {
        if sample.cpu > self.peak.cpu {
            (self.peak.cpu, self.last_progress) = (sample.cpu, Instant::now());
        }
        // Two samples must agree: between vfork and exec, a child seems to double its parent's memory.
        self.peak.memory = self.peak.memory.max(sample.memory.min(self.last_memory));
        self.last_memory = sample.memory;
    }
}
