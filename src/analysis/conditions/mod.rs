//! Says what a solution's failures have in common, on any problem.
//!
//! `extraction` makes a `table` of the cases' features, `condition` finds what separates the
//! failures from the rest, and `fresh` tests that on new inputs. A condition that is not confirmed
//! is not reported.

mod condition;
mod extraction;
mod fresh;
mod isolation;
mod output_mismatch;
mod plain;
mod table;

use std::time::Duration;

use anyhow::Result;

use condition::{Counts, FailureCondition};
use extraction::FeatureSet;
use fresh::FreshInputs;
pub use output_mismatch::Mismatch;
pub use table::Observed;
use table::Table;

use crate::base::text::phrase::{counted, grouped};
use crate::base::verdict::Verdict;
use crate::judge::Judge;
use crate::judge::runner::Pool;
use crate::model::corpus::Case;

/// Each step is stopped after its time: trying tests alone, reading the cases, and trying fresh inputs.
const TIME_FOR_TESTS: Duration = Duration::from_millis(1500);
const TIME_FOR_CASES: Duration = Duration::from_secs(2);
const TIME_FOR_FRESH: Duration = Duration::from_millis(2500);
/// Fresh inputs are tried until every condition has stood for this many rounds: fewer for one that
/// is plain and exact, and more for any other.
const FEW_ROUNDS: usize = 4;
const MANY_ROUNDS: usize = 12;
const MOST_ROUNDS: usize = 24;

/// Something that the failures have in common.
pub struct Commonality {
    /// Completes a sentence about the solution.
    pub words: String,
    /// Whether some inputs are like the failures, and pass.
    pub is_loose: bool,
}

/// A step that fails only leaves its finding out, since none is needed for a verdict.
pub fn find(pool: &Pool, judge: &Judge, cases: &[(&Case, Observed)]) -> Vec<Commonality> {
    let mut findings = Vec::from_iter(failing_test(
        &pool.for_at_most(TIME_FOR_TESTS),
        judge,
        cases,
    ));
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
    let is_quick_failure =
        |observed: &Observed| matches!(observed.verdict, Some(Verdict::Wa | Verdict::Re));
    let failures = cases
        .iter()
        .filter(|(_, observed)| is_quick_failure(observed));
    let (case, _) = failures.min_by_key(|(case, _)| case.input.size())?;
    Some(Commonality {
        words: pool.with_worker(|worker| isolation::isolate(worker, judge, case))?,
        is_loose: false,
    })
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

/// The best condition so far for one kind of failure.
struct Guess {
    failure: Verdict,
    condition: Option<FailureCondition>,
    /// It has stood for this many rounds of fresh inputs, if there were any.
    rounds: Option<usize>,
}

impl Guess {
    fn new(table: &Table, failure: Verdict) -> Self {
        Self {
            failure,
            condition: condition::best(table, failure),
            rounds: None,
        }
    }

    /// The rows after the first `known` are new.
    fn revise(&mut self, table: &Table, known: usize) {
        if table.rows[known..]
            .iter()
            .all(|row| row.observed.is(self.failure).is_none())
        {
            return;
        }
        let revised = condition::best(table, self.failure);
        let has_stood = match (&self.condition, &revised) {
            (Some(old), Some(new)) => old.is_like(new),
            (old, new) => old.is_none() && new.is_none(),
        };
        self.rounds = Some(if has_stood {
            self.rounds.unwrap_or(0) + 1
        } else {
            0
        });
        self.condition = revised;
    }

    fn is_settled(&self, table: &Table) -> bool {
        let enough = match self.confirmed(table) {
            Some((condition, counts)) if condition.has_one_part() && counts.passing == 0 => {
                FEW_ROUNDS
            }
            None if self.condition.is_none() => FEW_ROUNDS,
            _ => MANY_ROUNDS,
        };
        self.rounds >= Some(enough)
    }

    /// Fresh passes alone prove nothing, since the generator may not reach the failing side at all.
    fn confirmed(&self, table: &Table) -> Option<(&FailureCondition, Counts)> {
        let condition = self.condition.as_ref().filter(|_| self.rounds != Some(0))?;
        let of_kind = |is_fresh| {
            condition.counts(
                table,
                table.rows.iter().filter(|row| row.is_fresh == is_fresh),
            )
        };
        let (fresh, all) = (of_kind(true), condition.counts(table, table.rows.iter()));
        let is_significant = match (fresh.failing, fresh.passing) {
            (0, 0) => condition.is_significant(table, of_kind(false)),
            (0, _) => false,
            _ => condition.is_significant(table, all),
        };
        is_significant.then_some((condition, all))
    }

    fn finding(&self, table: &Table) -> Option<Commonality> {
        let failure = self.failure;
        let mismatches = table
            .with(failure, true)
            .map(|row| row.observed.mismatch.as_ref());
        let mismatches = mismatches.collect::<Option<Vec<_>>>().unwrap_or_default();
        let exact = |words| Commonality {
            words,
            is_loose: false,
        };
        if let Some(overflow) = output_mismatch::overflow(&mismatches) {
            return Some(exact(format!("gets {failure} only when {overflow}")));
        }
        if let Some(words) = output_mismatch::extra_text(&mismatches) {
            return Some(exact(words));
        }
        let common_trait = output_mismatch::common_trait(&mismatches);
        let Some((condition, counts)) = self.confirmed(table) else {
            return common_trait.map(|common_trait| {
                exact(format!("gets WA in the same way each time: {common_trait}"))
            });
        };
        let mut words = format!(
            "gets {failure} only when {}: on {} of {}, and on none of {}",
            condition.words(table),
            grouped(counts.failing),
            counted(counts.failing + counts.passing, "such input"),
            counted(counts.outside, "other")
        );
        words.extend(common_trait.map(|common_trait| format!(". Each time, {common_trait}")));
        Some(Commonality {
            words,
            is_loose: counts.passing > 0,
        })
    }
}

#[cfg(test)]
mod tests;
