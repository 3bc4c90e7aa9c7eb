//! An earlier report, whose failures are foreseen.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::json;
use crate::corpus::natural;
use crate::schema::{Change, Changes, Report, Requirement};
use crate::verdict::Verdict;

pub struct Baseline {
    /// By solution and case.
    failures: HashMap<(Arc<str>, Arc<str>), Verdict>,
    cases: BTreeSet<Arc<str>>,
    /// By problem and solution.
    unmet: HashSet<(Arc<str>, Arc<str>)>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let report = json::read(path).context("the baseline")?;
        let failures = report
            .results
            .iter()
            .filter(|result| result.verdict != Verdict::Ac);
        let was_unmet = |requirement| {
            matches!(
                requirement,
                Some(Requirement::Unmet | Requirement::Foreseen)
            )
        };
        let unmet = report
            .solutions
            .iter()
            .filter(|solution| was_unmet(solution.requirement));
        Ok(Self {
            failures: failures
                .map(|result| {
                    (
                        (result.solution.clone(), result.case.clone()),
                        result.verdict,
                    )
                })
                .collect(),
            cases: report
                .results
                .iter()
                .map(|result| result.case.clone())
                .collect(),
            unmet: unmet
                .map(|solution| (solution.problem.clone(), solution.solution.clone()))
                .collect(),
        })
    }

    /// Whether the solution failed this case before. To stop compiling is always new.
    pub fn foresees(&self, solution: &Arc<str>, case: &Arc<str>, verdict: Verdict) -> bool {
        let is_like =
            |old: &Verdict| !old.is_void() && (verdict == Verdict::Ce) == (*old == Verdict::Ce);
        verdict != Verdict::Ac
            && !verdict.is_void()
            && self
                .failures
                .get(&(solution.clone(), case.clone()))
                .is_some_and(is_like)
    }

    /// Lists the changes in `report`. `present` holds every case that exists, where that is known.
    pub fn compare(&self, report: &mut Report, present: Option<HashSet<&str>>) {
        let mut changes = Changes::default();
        for result in &mut report.results {
            result.expected |= self.foresees(&result.solution, &result.case, result.verdict);
            let change = || Change {
                solution: result.solution.clone(),
                case: result.case.clone(),
            };
            if !result.expected {
                changes.newly_failing.push(change());
            } else if result.verdict == Verdict::Ac
                && self
                    .failures
                    .contains_key(&(result.solution.clone(), result.case.clone()))
            {
                changes.fixed.push(change());
            }
        }
        for solution in report
            .solutions
            .iter_mut()
            .filter(|solution| solution.expectation.is_some())
        {
            if self
                .unmet
                .contains(&(solution.problem.clone(), solution.solution.clone()))
            {
                solution.requirement = Some(Requirement::Foreseen);
            }
        }
        let is_gone = |case: &&Arc<str>| {
            present
                .as_ref()
                .is_some_and(|present| !present.contains(&***case))
        };
        changes.vanished = self.cases.iter().filter(is_gone).cloned().collect();
        changes.vanished.sort_by(|left, right| natural(left, right));
        report.baseline = Some(changes);
    }
}
