//! An earlier report, whose failures are foreseen.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::base::verdict::Verdict;
use crate::model::corpus;
use crate::model::schema::{
    self, CaseResult, Change, Changes, EntryNames, Report, Requirement, SolutionEntry,
};

#[derive(Default)]
pub struct Baseline {
    failures: HashMap<Change, Verdict>,
    cases: HashSet<Arc<str>>,
    /// The solutions that had to fail and did not.
    uncaught: HashSet<EntryNames>,
}

impl Baseline {
    pub fn of(report: &Report) -> Self {
        let mut baseline = Self::default();
        for result in &report.results {
            baseline.cases.insert(result.case.clone());
            if result.verdict != Verdict::Ac {
                baseline.failures.insert(change(result), result.verdict);
            }
        }
        for entry in &report.solutions {
            if matches!(
                entry.requirement,
                Some(Requirement::Unmet | Requirement::Foreseen)
            ) {
                baseline.uncaught.insert(entry.names());
            }
        }
        baseline
    }

    /// Takes over what the baseline of a shard excused, as far as the shard's report shows it.
    pub(super) fn learn_excuses(&mut self, shard: &Report) {
        let groups = schema::group_results(&shard.solutions, &shard.results);
        for (entry, results) in shard.solutions.iter().zip(groups) {
            if entry.requirement == Some(Requirement::Foreseen) {
                self.uncaught.insert(entry.names());
            }
            for result in results {
                if result.expected && result.verdict != Verdict::Ac {
                    self.failures.insert(change(result), result.verdict);
                }
            }
        }
    }

    /// Takes over what a shard found fixed or vanished since its own baseline.
    pub(super) fn learn_changes(&mut self, changes: &Changes) {
        // A report does not say how a fixed case failed, and any failure will do to list it again.
        self.failures.extend(
            changes
                .fixed
                .iter()
                .map(|fixed| (fixed.clone(), Verdict::Wa)),
        );
        self.cases.extend(changes.vanished.iter().cloned());
    }

    /// Whether the solution failed this case before. To stop compiling is always new.
    pub(super) fn foresees(&self, result: &CaseResult) -> bool {
        let new = result.verdict;
        if new == Verdict::Ac || new.is_void() {
            return false;
        }
        let is_alike =
            |old: &Verdict| !old.is_void() && (new == Verdict::Ce) == (*old == Verdict::Ce);
        self.failures.get(&change(result)).is_some_and(is_alike)
    }

    pub(super) fn foresees_uncaught(&self, entry: &SolutionEntry) -> bool {
        self.uncaught.contains(&entry.names())
    }

    /// No case is said to have vanished unless the `existing` ones are known.
    pub(super) fn changes(
        &self,
        results: &[CaseResult],
        existing: Option<&HashSet<Arc<str>>>,
    ) -> Changes {
        let mut changes = Changes::default();
        for result in results {
            if !result.expected {
                changes.newly_failing.push(change(result));
            } else if result.verdict == Verdict::Ac && self.failures.contains_key(&change(result)) {
                changes.fixed.push(change(result));
            }
        }
        if let Some(existing) = existing {
            changes.vanished = self.cases.difference(existing).cloned().collect();
            changes
                .vanished
                .sort_by(|left, right| corpus::natural(left, right));
        }
        changes
    }
}

fn change(result: &CaseResult) -> Change {
    Change {
        solution: result.solution.clone(),
        case: result.case.clone(),
    }
}
