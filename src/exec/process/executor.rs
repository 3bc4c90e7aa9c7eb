//! Starts a program, watches it, and stops it at a limit.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tracing::debug;

use super::capture::Capture;
use super::execution::{Execution, Stop};
use super::launch::{Launch, Serving};
use super::meter::Meter;
use super::spec::RunSpec;
use super::system;
use crate::base::cancel::{Cancel, Cancelled};
use crate::base::limits::Usage;

/// Time and memory are looked at this often. A fast allocator gains some tens of MiB in this time.
const TICK: Duration = Duration::from_millis(10);

/// A program may run this far past its time limit, to show whether it was a near miss.
const GRACE: f64 = 1.5;

/// Each message of a conversation costs both sides a wait, which is nobody's fault.
const TALKING_FACTOR: u32 = 5;

/// Time spent waiting for a free core counts towards no limit, up to this many wall limits.
const STARVING_FACTOR: u32 = 30;

/// Runs one program at a time, and keeps its helper processes between runs.
#[derive(Default)]
pub struct Executor {
    host: system::Host,
}

impl Executor {
    /// Every program that casecheck runs goes through here, whatever it is for.
    /// The error is [`Cancelled`], or the reason why the program could not be started.
    pub fn run(&mut self, spec: RunSpec, cancel: &Cancel) -> Result<Execution> {
        if cancel.is_requested() {
            return Err(Cancelled.into());
        }
        let name = spec.name;
        debug!(
            command = ?spec.invocation.arguments,
            variables = ?spec.invocation.variables,
            folder = ?spec.folder,
            forked = spec.invocation.serving == Some(Serving::ByForking),
            kept = spec.invocation.serving == Some(Serving::Within),
            "running {name}"
        );
        let result = self.supervise(spec, cancel);
        match &result {
            Ok(Execution {
                status,
                stop,
                usage,
                ..
            }) => debug!(?status, ?stop, ?usage, "{name} ended"),
            // Dropping the host ends whatever it was running.
            Err(_) => self.host = system::Host::default(),
        }
        result.with_context(|| format!("cannot run {name}"))
    }

    fn supervise(&mut self, spec: RunSpec, cancel: &Cancel) -> Result<Execution> {
        let limits = spec.limits;
        let cpu_limit = limits.time.mul_f64(GRACE);
        let mut capture = Capture::new(&spec);
        let launch = Launch {
            invocation: spec.invocation,
            folder: spec.folder.into(),
            memory: limits.memory,
            // The kernel's own limit ends a busy program even if this one is killed.
            cpu_seconds: cpu_limit.as_secs() + 3,
            file_size: spec.limits_files.then_some(limits.output + 1),
        };
        let started = Instant::now();
        self.host.start(&launch, spec.input, spec.output)?;

        let is_recent = |moment: Instant| moment.elapsed() < spec.wall_limit / 3;
        let wall_limit = || match spec.last_heard {
            Some(heard) if is_recent(*heard.lock()) => spec.wall_limit * TALKING_FACTOR,
            _ => spec.wall_limit,
        };
        let mut meter = Meter::new(started);
        let mut next_look = started + TICK;
        let mut stop = None;
        let exit = loop {
            let timeout = next_look.saturating_duration_since(Instant::now());
            if let Some(exit) = self.host.wait(timeout, &mut capture)? {
                break exit;
            }
            if Instant::now() < next_look {
                continue;
            }
            if cancel.is_requested() {
                return Err(Cancelled.into());
            }
            if stop.is_none() {
                meter.add(self.host.sample(), Instant::now());
                if meter.watched > wall_limit() * STARVING_FACTOR {
                    bail!(
                        "the machine is too busy to give it CPU time; run again when it is quieter"
                    );
                }
                stop = if capture.overflowed() {
                    Some(Stop::Output)
                } else if meter.peak_memory > limits.memory {
                    Some(Stop::Memory)
                } else if meter.cpu > cpu_limit {
                    Some(Stop::Time)
                } else if meter.own_time() > wall_limit() {
                    Some(Stop::Wall {
                        was_busy: is_recent(meter.last_progress),
                    })
                } else {
                    None
                };
            }
            if stop.is_some() {
                self.host.kill();
            }
            next_look = Instant::now() + TICK;
        };
        let wall = started.elapsed();
        if stop.is_none() {
            meter.look(Instant::now());
        }
        self.host.finish(&mut capture)?;

        let usage = Usage {
            wall,
            cpu: exit.cpu.map(|cpu| cpu.max(meter.cpu)),
            memory: exit.memory.map(|memory| memory.max(meter.peak_memory)),
        };
        Ok(Execution {
            was_unwatched: meter.was_suspended,
            was_confined: launch.invocation.confinement.is_some(),
            ..capture.finish(exit.status, stop, usage)?
        })
    }
}
