//! Says what sets a counterexample apart, from further inputs that are made for that.

use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;

use super::options::StressOptions;
use super::search::{Budget, Search, Tried};
use crate::analysis::conditions::{self, Observation};
use crate::analysis::harness::{Harness, JudgedInput};

const TIME: Duration = Duration::from_secs(2);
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
        duration: Some(TIME),
        ..options.budget
    };
    let seed = options.seed.wrapping_add(SEED_OFFSET);
    let observations = Mutex::new(Vec::new());
    let record = |Tried { run, has_model, .. }| {
        let observation = Observation::of(harness, &run, !has_model);
        observations.lock().extend(observation);
        None
    };
    Search::new(harness, seed, budget, Some(found.input()))?
        .run(&harness.pool.for_at_most(TIME), record)?;
    Ok(observations.into_inner())
}
