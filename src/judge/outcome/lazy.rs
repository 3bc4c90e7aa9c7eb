//! `--lazy`: which cases a solution need no longer run.

use std::sync::Arc;

use super::decision;
use super::requirements::SolutionResults;
use crate::base::verdict::Verdict;
use crate::model::schema::{CaseResult, SolutionEntry};
use crate::model::scoring::Scheme;

pub enum Needless {
    Nothing,
    These(Vec<Arc<str>>),
    All,
}

/// A solution is settled once it has failed unexpectedly, or has failed in every way that it must.
/// A failure that only a baseline excuses settles nothing, since a new one may follow.
pub fn needless(
    entry: &SolutionEntry,
    results: &[&CaseResult],
    scheme: Option<&Scheme>,
) -> Needless {
    let has_unexpected = results.iter().any(|result| !result.expected);
    let is_meant = |result: &&CaseResult| {
        result.verdict != Verdict::Ac && decision::is_expected(result, entry, None)
    };
    if !has_unexpected && !results.iter().any(is_meant) {
        return Needless::Nothing;
    }
    let solution = SolutionResults::new(entry, results, scheme);
    let awaits_overall = entry
        .expectation
        .iter()
        .any(|expectation| !expectation.overall.is_empty())
        && scheme.is_some()
        && solution.standing.overall.is_none();
    match has_unexpected || solution.has_all_occurrences() {
        true if solution.is_scored() => Needless::These(solution.standing.needless),
        true if has_unexpected || !awaits_overall => Needless::All,
        _ => Needless::Nothing,
    }
}
