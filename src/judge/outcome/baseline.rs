//! An earlier report, which excuses what has not become worse since.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::base::verdict::Verdict;
use crate::model::corpus;
use crate::model::schema::{
    self, CaseResult, Change, Changes, EntryNames, Report, Requirement, SolutionEntry,
};
use crate::model::scoring::{self, Objective};

#[derive(Default)]
pub struct Baseline {
    by_name: HashMap<Change, CaseResult>,
    /// The names of the results on each case, by its digest.
    by_content: HashMap<Box<str>, Vec<Change>>,
    cases: HashSet<Arc<str>>,
    solutions: BTreeSet<Arc<str>>,
    entries: HashMap<EntryNames, SolutionEntry>,
    /// The shards have found these to be fixed since their own baseline.
    fixed_in_shards: HashSet<Change>,
}

impl Baseline {
    pub fn of(report: &Report) -> Self {
        let mut baseline = Self::default();
        for result in &report.results {
            baseline.cases.insert(result.case.clone());
            baseline.add(result.clone());
        }
        for entry in &report.solutions {
            baseline.solutions.insert(entry.solution.clone());
            baseline.entries.insert(entry.names(), entry.clone());
        }
        baseline
    }

    fn add(&mut self, mut result: CaseResult) {
        (result.detail, result.message) = (None, None);
        if let Some(digest) = &result.digest {
            self.by_content
                .entry(digest.clone())
                .or_default()
                .push(change(&result));
        }
        self.by_name.insert(change(&result), result);
    }

    /// Takes over what the baseline of a shard excused, as far as the shard's report shows it.
    pub(super) fn learn_excuses(&mut self, shard: &Report) {
        let groups = schema::group_results(&shard.solutions, &shard.results);
        for (entry, results) in shard.solutions.iter().zip(groups) {
            let earlier = SolutionEntry {
                score: entry.baseline_score,
                requirement: entry
                    .requirement
                    .filter(|&met| met == Requirement::Foreseen),
                ..entry.clone()
            };
            let known = self.entries.entry(entry.names()).or_insert(earlier.clone());
            if earlier.requirement.is_some() {
                *known = earlier;
            }
            for result in results {
                if result.expected && result.verdict != Verdict::Ac {
                    self.add(result.clone());
                }
            }
        }
    }

    /// Takes over what a shard found to differ from its own baseline.
    pub(super) fn learn_changes(&mut self, changes: &Changes) {
        self.fixed_in_shards.extend(changes.fixed.iter().cloned());
        self.cases.extend(changes.vanished.iter().cloned());
        self.solutions
            .extend(changes.vanished_solutions.iter().cloned());
    }

    /// Lists the results on the same case, whatever it was called. An older report has only names.
    fn on_same_case(&self, result: &CaseResult) -> Vec<&CaseResult> {
        let is_same = |old: &&CaseResult| old.digest.is_none() || old.digest == result.digest;
        if let Some(named) = self.by_name.get(&change(result)).filter(is_same) {
            return vec![named];
        }
        let names = result
            .digest
            .iter()
            .flat_map(|digest| self.by_content.get(digest));
        names.flatten().map(|name| &self.by_name[name]).collect()
    }

    /// Lists the same solution's results on the same case.
    pub fn earlier(&self, result: &CaseResult) -> Vec<&CaseResult> {
        let mut results = self.on_same_case(result);
        // A problem may have been renamed, but one that the baseline has is held to its own results.
        let is_known = self.entries.contains_key(&result.entry_names());
        results.retain(|old| {
            old.solution == result.solution && (old.problem == result.problem || !is_known)
        });
        results
    }

    /// Whether the solution failed this case in the same way before, and earned no more for it. A verdict
    /// that was permitted then was no failure.
    pub(super) fn foresees(&self, result: &CaseResult) -> bool {
        let was_permitted = |old: &CaseResult| {
            let entry = self.entries.get(&old.entry_names());
            let expectation = entry.and_then(|entry| entry.expectation.as_ref());
            expectation.is_some_and(|expected| expected.permits(&old.case, old.verdict))
        };
        let is_alike = |old: &&CaseResult| {
            old.verdict == result.verdict && result.score >= old.score && !was_permitted(old)
        };
        let is_excusable =
            !matches!(result.verdict, Verdict::Ac | Verdict::Ce) && !result.verdict.is_void();
        is_excusable && {
            let earlier = self.earlier(result);
            !earlier.is_empty() && earlier.iter().all(is_alike)
        }
    }

    /// Returns the score to beat on a case: the solution's own, or the best if the solution is new.
    pub(super) fn score_on(&self, result: &CaseResult, objective: Objective) -> Option<f64> {
        let rivals = match self.solutions.contains(&result.solution) {
            true => self.earlier(result),
            false => self.on_same_case(result),
        };
        objective.best(rivals.iter().flat_map(|old| old.score))
    }

    pub(super) fn entry(&self, entry: &SolutionEntry) -> Option<&SolutionEntry> {
        self.entries.get(&entry.names())
    }

    /// Whether a solution fell short in each of these ways before. A shortfall that only names a
    /// better score is the same one.
    pub(super) fn foresees_shortfalls(
        &self,
        entry: &SolutionEntry,
        lack_of_score: Option<String>,
    ) -> bool {
        self.entry(entry)
            .filter(|old| old.has_fallen_short())
            .is_some_and(|old| {
                let has_moved = old
                    .score
                    .zip(entry.score)
                    .is_some_and(|(old, new)| !scoring::is_same(old, new));
                let is_known = |shortfall: &String| {
                    old.shortfalls.contains(shortfall)
                        || (has_moved && lack_of_score.as_ref() == Some(shortfall))
                };
                old.shortfalls.is_empty() == entry.shortfalls.is_empty()
                    && entry.shortfalls.iter().all(is_known)
            })
    }

    /// Nothing is said to have vanished unless the `existing` cases are known.
    pub(super) fn changes(
        &self,
        solutions: &[SolutionEntry],
        results: &[CaseResult],
        existing: Option<&HashSet<Arc<str>>>,
    ) -> Changes {
        let mut changes = Changes::default();
        let had_failed = |result: &CaseResult| {
            // A case is also fixed by correcting its answer.
            let named = self.by_name.get(&change(result));
            named
                .map_or_else(|| self.earlier(result), |old| vec![old])
                .iter()
                .any(|old| old.verdict != Verdict::Ac)
                || self.fixed_in_shards.contains(&change(result))
        };
        for result in results {
            if !result.expected {
                changes.newly_failing.push(change(result));
            } else if result.verdict == Verdict::Ac && had_failed(result) {
                changes.fixed.push(change(result));
            }
        }
        if let Some(existing) = existing {
            changes.vanished = self.cases.difference(existing).cloned().collect();
            changes
                .vanished
                .sort_by(|left, right| corpus::natural(left, right));
            let judged = solutions
                .iter()
                .map(|entry| entry.solution.clone())
                .collect();
            changes.vanished_solutions = self.solutions.difference(&judged).cloned().collect();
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
