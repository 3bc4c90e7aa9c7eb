//! The best condition so far for one kind of failure, and when it may be stated.

use super::condition::{self, Counts, FailureCondition};
use super::output_mismatch;
use super::table::Table;
use crate::base::text::phrase::{counted, grouped};
use crate::base::verdict::Verdict;

/// Fresh inputs are tried until every condition has stood for this many rounds: fewer for one that
/// is plain and exact, and more for any other.
const FEW_ROUNDS: usize = 4;
const MANY_ROUNDS: usize = 12;
/// A condition needs this many fresh inputs on each side, or else this many stored failures.
const FEWEST_FRESH: usize = 3;
const FEWEST_STORED: usize = 4;

/// Something that the failures have in common.
pub struct Commonality {
    /// Completes a sentence about the solution.
    pub words: String,
    /// Whether some inputs are like the failures, and pass.
    pub is_loose: bool,
}

pub struct Guess {
    failure: Verdict,
    pub condition: Option<FailureCondition>,
    /// It has stood for this many rounds of fresh inputs, if there were any.
    rounds: Option<usize>,
}

impl Guess {
    pub fn new(table: &Table, failure: Verdict) -> Self {
        Self {
            failure,
            condition: condition::best(table, failure),
            rounds: None,
        }
    }

    /// The rows after the first `known` are new.
    pub fn revise(&mut self, table: &Table, known: usize) {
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

    pub fn is_settled(&self, table: &Table) -> bool {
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
        let stored = of_kind(false);
        let is_borne_out = match (fresh.failing, fresh.passing) {
            (FEWEST_FRESH.., _) if fresh.outside >= FEWEST_FRESH => true,
            (0, 1..) => false,
            _ => stored.failing >= FEWEST_STORED && condition.is_significant(table, stored),
        };
        let is_significant = is_borne_out && condition.is_significant(table, all);
        is_significant.then_some((condition, all))
    }

    pub fn finding(&self, table: &Table) -> Option<Commonality> {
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
