//! Makes a failing input smaller, keeping it valid and failing.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Failure, Stress};
use crate::edits::Edits;
use crate::process::Worker;
use crate::runner::SearchEnd;
use crate::snake;
use crate::verdict::Verdict;

/// Every step of a time-out costs a whole time limit, so shrinking is cut off.
pub const SHRINKING_TIME: Duration = Duration::from_secs(20);
/// Without a validator, this many further inputs are generated in the hope of a smaller failure.
const FURTHER_INPUTS: usize = 300;

pub struct Shrunk {
    pub failure: Failure,
    /// False if the time ran out first.
    pub is_minimal: bool,
}

/// The inputs that are one step smaller than some input.
enum Candidates {
    Builtin(Vec<Vec<u8>>),
    Generic(Edits),
}

impl Candidates {
    fn len(&self) -> usize {
        match self {
            Self::Builtin(inputs) => inputs.len(),
            Self::Generic(edits) => edits.len(),
        }
    }

    fn get(&self, index: usize) -> Vec<u8> {
        match self {
            Self::Builtin(inputs) => inputs[index].clone(),
            Self::Generic(edits) => edits.apply(index),
        }
    }
}

impl Stress<'_> {
    /// Whether anything can tell that an edited input is still valid.
    pub fn can_shrink(&self) -> bool {
        !self.validators.is_empty() || self.suite.roles.mistakes.is_some()
    }

    pub fn shrink(&self, mut failure: Failure) -> Result<Shrunk> {
        let started = Instant::now();
        let is_over = || started.elapsed() > SHRINKING_TIME || self.pool.cancel.is_requested();
        // After a success the search goes on from the same place, as what came before has just failed.
        let mut resume = 0;
        loop {
            let steps = match snake::read(&failure.input)
                .ok()
                .filter(|_| self.suite.roles.mistakes.is_some())
            {
                Some(instance) => Candidates::Builtin(instance.smaller()),
                None => Candidates::Generic(Edits::of(&failure.input)),
            };
            let (count, verdict) = (steps.len(), failure.judgement.verdict());
            let attempt = |worker: &mut Worker, index: usize| {
                let input = steps.get(index % count);
                // An edit may make an input that the validator lets through and the reference cannot take.
                let is_valid = matches!(self.objection(worker, &input), Ok(None));
                let smaller = is_valid
                    .then(|| self.try_input(worker, input).ok().flatten())
                    .flatten();
                Ok(smaller.filter(|smaller| is_like(smaller, verdict)))
            };
            match self
                .pool
                .find_first(resume..resume + count, is_over, attempt)?
            {
                SearchEnd::Found {
                    index,
                    found: smaller,
                } => (failure, resume) = (smaller, index % count),
                SearchEnd::Nothing { .. } => {
                    return Ok(Shrunk {
                        failure,
                        is_minimal: !is_over(),
                    });
                }
            }
        }
    }

    /// The smallest failure among the inputs that the generator makes next, up to index `end`.
    pub fn smallest_generated(
        &self,
        mut failure: Failure,
        seed: u64,
        found_at: usize,
        end: usize,
    ) -> Result<Shrunk> {
        let started = Instant::now();
        let is_over = || started.elapsed() > SHRINKING_TIME / 2;
        let mut rest = found_at + 1..end.min(found_at + 1 + FURTHER_INPUTS);
        loop {
            let (size, verdict) = (failure.input.len(), failure.judgement.verdict());
            let attempt = |worker: &mut Worker, index| {
                let input =
                    Some(self.generate(worker, seed, index)?).filter(|input| input.len() < size);
                let smaller = input
                    .map(|input| self.try_input(worker, input))
                    .transpose()?
                    .flatten();
                Ok(smaller.filter(|smaller| is_like(smaller, verdict)))
            };
            match self.pool.find_first(rest.clone(), is_over, attempt)? {
                SearchEnd::Found {
                    index,
                    found: smaller,
                } => (failure, rest.start) = (smaller, index + 1),
                SearchEnd::Nothing { .. } => {
                    return Ok(Shrunk {
                        failure,
                        is_minimal: true,
                    });
                }
            }
        }
    }
}

/// A quick failure is never traded for a time-out, or for one that may not repeat.
fn is_like(smaller: &Failure, verdict: Verdict) -> bool {
    !smaller.judgement.failed_only_warm
        && (smaller.judgement.verdict() != Verdict::Tle || verdict == Verdict::Tle)
}
