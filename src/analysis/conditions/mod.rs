//! Says what a solution's failures have in common, on any problem.
//!
//! `extraction` makes a `table` of the cases' features, `condition` finds what separates the
//! failures from the rest, and `fresh` tests that on new inputs. A condition that is not confirmed
//! is not reported.

mod condition;
mod extraction;
mod fresh;
mod guess;
mod isolation;
mod output_mismatch;
mod plain;
mod sample;
mod table;

use std::time::Duration;

use anyhow::Result;

use extraction::FeatureSet;
use fresh::FreshInputs;
pub use guess::Commonality;
use guess::Guess;
pub use output_mismatch::Mismatch;
pub use sample::{Observation, of_counterexample};
pub use table::Observed;
use table::Table;

use crate::judge::runner::Pool;
use crate::judge::{Judge, Trial};
use crate::model::corpus::Case;

/// Each step is stopped after its time: reading the cases, and trying fresh inputs.
const TIME_FOR_CASES: Duration = Duration::from_secs(2);
const TIME_FOR_FRESH: Duration = Duration::from_millis(2500);
const MOST_ROUNDS: usize = 24;

/// A step that fails only leaves its finding out, since none is needed for a verdict.
pub fn find(pool: &Pool, judge: &Judge, cases: &[(&Case, Observed)]) -> Vec<Commonality> {
    let mut findings = Vec::from_iter(failing_test(pool, judge, cases));
    let best_terms = FeatureSet::choose(judge.task.problem.roles.extractor.as_deref(), cases);
    let reading = pool.for_at_most(TIME_FOR_CASES);
    let in_terms = |terms: FeatureSet<'_>| terms.table(&reading, cases);
    let (terms, table) = match (best_terms, in_terms(best_terms)) {
        (FeatureSet::Described(_), None) => (FeatureSet::Plain, in_terms(FeatureSet::Plain)),
        found => found,
    };
    let Some(mut table) = table else {
        return findings;
    };
    let failures = table.failures();
    let mut guesses: Vec<_> = failures
        .iter()
        .map(|&failure| Guess::new(&table, failure))
        .collect();
    if let Ok(Some(mut fresh)) = FreshInputs::new(pool, judge, terms, cases, TIME_FOR_FRESH) {
        _ = test(&mut fresh, &mut table, &mut guesses);
    }
    findings.extend(guesses.iter().filter_map(|guess| guess.finding(&table)));
    findings
}

fn failing_test(pool: &Pool, judge: &Judge, cases: &[(&Case, Observed)]) -> Option<Commonality> {
    let failures = cases
        .iter()
        .filter(|(_, observed)| observed.verdict.is_some_and(isolation::applies_to));
    let (case, _) = failures.min_by_key(|(case, _)| case.input.size())?;
    let contents = case.open().ok()?;
    let trial = Trial::of(&contents, judge.task.problem.rules.of(case));
    isolation::finding(pool, judge, &case.id, trial)
}

fn test(fresh: &mut FreshInputs, table: &mut Table, guesses: &mut [Guess]) -> Result<()> {
    for round in 0..MOST_ROUNDS {
        if guesses.iter().all(|guess| guess.is_settled(table)) {
            break;
        }
        let conditions: Vec<_> = guesses
            .iter()
            .map(|guess| guess.condition.clone())
            .collect();
        let known = table.rows.len();
        fresh.try_round(round, table, &conditions)?;
        for guess in guesses.iter_mut() {
            guess.revise(table, known);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
