//! Says what sets a counterexample apart, from further inputs that are made for that.

use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use super::options::StressOptions;
use super::search::{Budget, Search, Tried};
use crate::analysis::conditions::{self, Observation};
use crate::analysis::harness::{Harness, JudgedInput};

/// Inputs are tried for at least this long, and then until there are enough failures or the time is up.
const LEAST_TIME: Duration = Duration::from_secs(2);
const MOST_TIME: Duration = Duration::from_secs(5);
const ENOUGH_FAILURES: usize = 40;
const MOST_INPUTS: usize = 4000;
/// Added to the seed, so that a generator's inputs are others than those of the search.
const SEED_OFFSET: u64 = 1_000_000;

/// Returns sentences about the solution. A step that fails only leaves its finding out.
pub fn explain(
    harness: &Harness,
    name: &str,
    found: &JudgedInput,
    options: &StressOptions,
) -> Vec<String> {
    let others = observe(harness, found, options).unwrap_or_default();
    let findings = conditions::of_counterexample(harness, found, others);
    findings
        .into_iter()
        .map(|finding| format!("{name} {}.", finding.words))
        .collect()
}

fn observe(
    harness: &Harness,
    found: &JudgedInput,
    options: &StressOptions,
) -> Result<Vec<Observation>> {
    let budget = Budget {
        runs: MOST_INPUTS,
        duration: Some(MOST_TIME),
        ..options.budget
    };
    let seed = options.seed.wrapping_add(SEED_OFFSET);
    let (started, seen) = (Instant::now(), Mutex::new((Vec::new(), 0)));
    let record = |tried: Tried| {
        let observation = Observation::of(harness, &tried.run, !tried.has_model);
        let (observations, failures) = &mut *seen.lock();
        observations.extend(observation);
        *failures += usize::from(!tried.has_model && !tried.run.has_passed());
        (*failures >= ENOUGH_FAILURES && started.elapsed() > LEAST_TIME).then_some(tried)
    };
    Search::new(harness, seed, budget, Some(found.input()))?
        .run(&harness.pool.for_at_most(MOST_TIME), record)?;
    Ok(seen.into_inner().0)
}
