//! What was planned and what happened, before anything is made of it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::model::corpus::{self, Shard};
use crate::model::omission::Omission;
use crate::model::schema::{CaseResult, Diagnosis, Growth, Pattern, Share, SolutionEntry};
use crate::model::scoring::Scheme;

#[derive(Default)]
pub struct RunRecord {
    /// The plan: every solution of the whole job, each with its number of cases.
    pub solutions: Vec<SolutionEntry>,
    /// If this is set, only that share of the plan was to be run.
    pub shard: Option<Share>,
    /// The key is the name of the problem.
    pub schemes: BTreeMap<Arc<str>, Scheme>,
    pub results: Vec<CaseResult>,
    pub ending: Ending,
    pub errors: Vec<String>,
    pub omissions: Vec<Omission>,
    /// Whether `--strict` was given.
    pub is_strict: bool,
    /// The ids of all the cases that exist, judged or not, if they are known.
    pub existing_cases: Option<HashSet<Arc<str>>>,
    pub grown: Vec<Growth>,
    pub blessed: Vec<String>,
    pub diagnoses: Vec<Diagnosis>,
    pub patterns: Vec<Pattern>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Finished,
    /// `--fail-fast` stopped the run before its last case.
    FailedFast,
    Interrupted,
}

impl RunRecord {
    pub fn of_error(error: &anyhow::Error) -> Self {
        Self {
            errors: vec![format!("{error:#}")],
            ..Self::default()
        }
    }

    /// Puts the results in solution order, and then in natural case order.
    pub(super) fn sort(&mut self) {
        let mut ranks = HashMap::new();
        for (rank, entry) in self.solutions.iter().enumerate() {
            ranks.entry(&entry.solution).or_insert(rank);
        }
        self.results.sort_unstable_by(|left, right| {
            if left.solution == right.solution {
                return corpus::natural(&left.case, &right.case);
            }
            let rank = |result: &CaseResult| ranks.get(&result.solution);
            rank(left)
                .cmp(&rank(right))
                .then_with(|| left.solution.cmp(&right.solution))
        });
    }

    /// Returns how many results each solution should have here.
    pub(super) fn planned_counts(&self) -> Vec<usize> {
        let counts: Vec<_> = self
            .solutions
            .iter()
            .map(SolutionEntry::cases_to_run)
            .collect();
        let Some(Share { index, count, .. }) = self.shard else {
            return counts;
        };
        Shard { index, count }
            .share(&counts)
            .iter()
            .map(Vec::len)
            .collect()
    }
}
