//! Makes a failing input smaller, keeping it valid and failing.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::search::{Counterexample, Stress};
use crate::content::Content;
use crate::judge::Steadiness;
use crate::note::Note;
use crate::process::Worker;
use crate::roles::Shrinker;
use crate::runner::SearchEnd;
use crate::verdict::Verdict;

/// Every step of a time-out costs a whole time limit, so shrinking is cut off.
const SHRINKING_TIME: Duration = Duration::from_secs(20);
/// Without a shrinker, this many further inputs are generated in the hope of a smaller failure.
const FURTHER_INPUTS: usize = 300;

pub fn shrink(
    stress: &Stress,
    shrinker: &dyn Shrinker,
    mut smallest: Counterexample,
) -> Result<Counterexample> {
    let started = Instant::now();
    let is_over = || started.elapsed() > SHRINKING_TIME || stress.pool.cancel.is_requested();
    // After a success the search goes on from the same place, as what came before has just failed.
    let mut resume = 0;
    loop {
        let steps = shrinker.steps(smallest.input());
        let count = steps.count();
        let attempt = |worker: &mut Worker, index: usize| {
            let input = Content::Memory(steps.input(index % count));
            if !matches!(stress.objection(worker, &input), Ok(None)) {
                return Ok(None);
            }
            // A step may make an input that the validator lets through and the reference cannot
            // take.
            let smaller = stress.try_input(worker, input).unwrap_or_default();
            Ok(smaller.filter(|smaller| can_replace(smaller, &smallest)))
        };
        let SearchEnd::Found { index, found } =
            stress
                .pool
                .find_first(resume..resume + count, is_over, attempt)?
        else {
            break;
        };
        smallest = found;
        resume = index % count;
    }
    if is_over() {
        stress.judge.task.notes.add(Note::ShrinkingCutShort);
    }
    Ok(smallest)
}

/// Finds the smallest failure among the first inputs of `rest`, which are indices in the seed's
/// series.
pub fn smallest_generated(
    stress: &Stress,
    seed: u64,
    mut rest: Range<usize>,
    mut smallest: Counterexample,
) -> Result<Counterexample> {
    let started = Instant::now();
    let is_over = || started.elapsed() > SHRINKING_TIME / 2;
    rest.end = rest.end.min(rest.start + FURTHER_INPUTS);
    loop {
        let attempt = |worker: &mut Worker, index| {
            let input = stress.generate(worker, seed, index)?;
            if input
                .in_memory()
                .is_none_or(|bytes| bytes.len() >= smallest.input().len())
            {
                return Ok(None);
            }
            let smaller = stress.try_input(worker, input)?;
            Ok(smaller.filter(|smaller| can_replace(smaller, &smallest)))
        };
        let SearchEnd::Found { index, found } =
            stress.pool.find_first(rest.clone(), is_over, attempt)?
        else {
            return Ok(smallest);
        };
        smallest = found;
        rest.start = index + 1;
    }
}

/// A quick failure is never traded for a time-out, or for one that may not repeat.
fn can_replace(smaller: &Counterexample, known: &Counterexample) -> bool {
    let is_slow = |found: &Counterexample| found.judgement.verdict() == Verdict::Tle;
    smaller.judgement.steadiness == Steadiness::Steady && (!is_slow(smaller) || is_slow(known))
}
