//! The one place that decides whether a run has passed.

use std::collections::HashMap;

use super::baseline::Baseline;
use super::record::{Ending, RunRecord};
use super::requirements::SolutionResults;
use crate::base::exit::ExitStatus;
use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::model::expectation::Expectation;
use crate::model::omission;
use crate::model::schema::{
    self, CaseResult, Changes, Report, Requirement, SolutionEntry, Summary,
};
use crate::model::scoring::Scheme;

/// A report whose every judgement has been made. Only [`decide`] makes one.
pub struct Outcome {
    report: Report,
}

pub fn decide(mut record: RunRecord, baseline: Option<&Baseline>) -> Outcome {
    record.sort();
    omission::settle(&mut record.omissions, record.is_strict);
    fail_blocked_cases(&mut record);
    mark_expected(&mut record, baseline);
    let groups = schema::group_results(&record.solutions, &record.results);
    let discrepancy = discrepancy(&record, &groups);
    for (entry, results) in record.solutions.iter_mut().zip(&groups) {
        let scheme = record.schemes.get(&entry.problem);
        *entry = assessed(entry, results, scheme, baseline);
    }

    let mut outcome = Outcome {
        report: report(record, baseline),
    };
    outcome.report.ok = outcome.status() == ExitStatus::Passed;
    if let Some(discrepancy) = discrepancy {
        outcome.add_error(discrepancy);
    }
    outcome
}

impl Outcome {
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn status(&self) -> ExitStatus {
        let Report {
            interrupted,
            errors,
            omissions,
            results,
            solutions,
            ..
        } = &self.report;
        let is_unmet = |entry: &SolutionEntry| entry.requirement == Some(Requirement::Unmet);
        if *interrupted {
            return ExitStatus::Interrupted;
        }
        let has_failed = has_unexpected(results) || solutions.iter().any(is_unmet);
        omission::status(errors, omissions, has_failed)
    }

    /// A run can still break after it is decided, as when a report cannot be written.
    pub fn add_error(&mut self, error: String) {
        self.report.errors.push(error);
        self.report.ok = false;
    }
}

/// `--fail-fast` and the terminal need to know this of each result as it comes.
pub fn is_expected(
    result: &CaseResult,
    entry: &SolutionEntry,
    baseline: Option<&Baseline>,
) -> bool {
    let is_permitted = match &entry.expectation {
        Some(expectation) => expectation.permits(&result.case, result.verdict),
        None => result.verdict == Verdict::Ac,
    };
    is_permitted || baseline.is_some_and(|baseline| baseline.foresees(result))
}

/// A judge does not run a group whose `require_pass` has failed, so none of its cases is accepted.
fn fail_blocked_cases(record: &mut RunRecord) {
    let groups = schema::group_results(&record.solutions, &record.results);
    let mut blocked = HashMap::new();
    for (entry, results) in record.solutions.iter().zip(&groups) {
        let scheme = record.schemes.get(&entry.problem);
        if scheme.is_some_and(|scheme| scheme.fails_blocked_cases) {
            blocked.insert(
                entry.names(),
                SolutionResults::new(entry, results, scheme)
                    .standing
                    .blocked,
            );
        }
    }
    let has_passed =
        |result: &&mut CaseResult| !blocked.is_empty() && result.verdict == Verdict::Ac;
    for result in record.results.iter_mut().filter(has_passed) {
        let own = blocked.get(&result.entry_names());
        if let Some((need, verdict)) = own.and_then(|cases| cases.get(&result.case)) {
            result.verdict = *verdict;
            result.score = result.score.and(Some(0.0));
            result.message = Some(format!("it does not count, since {need} has failed").into());
        }
    }
}

/// Whatever a result says of itself is not believed, and one that was not planned is unexpected.
fn mark_expected(record: &mut RunRecord, baseline: Option<&Baseline>) {
    let places = schema::places(&record.solutions);
    for run in record.results.chunk_by_mut(CaseResult::is_of_same_entry) {
        let entry = places
            .get(&run[0].entry_names())
            .map(|&place| &record.solutions[place]);
        for result in run {
            result.expected = entry.is_some_and(|entry| is_expected(result, entry, baseline));
            // Where `merge` has no baseline of its own, a result keeps the score of its shard's.
            if let Some((objective, baseline)) =
                entry.and_then(|entry| entry.objective).zip(baseline)
            {
                result.baseline_score = baseline
                    .score_on(result, objective)
                    .or(result.baseline_score);
            }
        }
    }
}

fn has_unexpected(results: &[CaseResult]) -> bool {
    results.iter().any(|result| !result.expected)
}

/// Returns the entry with its scores, and with whether it meets what is demanded of it.
fn assessed(
    entry: &SolutionEntry,
    results: &[&CaseResult],
    scheme: Option<&Scheme>,
    baseline: Option<&Baseline>,
) -> SolutionEntry {
    let solution = SolutionResults::new(entry, results, scheme);
    let expectation = entry.expectation.as_ref();
    let is_uncaught = expectation.is_some_and(|expected| !solution.has_required_verdicts(expected));
    let earlier = baseline.and_then(|baseline| baseline.entry(entry));
    let mut assessed = SolutionEntry {
        // An uncaught solution is reported as uncaught, without the shortfalls that this causes.
        shortfalls: if is_uncaught {
            Vec::new()
        } else {
            solution.shortfalls()
        },
        score: solution.score(),
        baseline_score: earlier.and_then(|old| old.score),
        groups: solution.groups(),
        ..entry.clone()
    };
    // Where `--lazy` stopped at an unexpected result, the cases that it left out might have met more.
    let has_failed = results.iter().any(|result| !result.expected);
    let enough = if has_failed {
        entry.cases
    } else {
        entry.cases_to_run()
    };
    let lack_of_score = solution.lack_of_full_score();
    assessed.requirement = if let Some(loss) = solution.loss_since(assessed.baseline_score) {
        assessed.shortfalls = vec![loss];
        Some(Requirement::Unmet)
    } else if !is_uncaught && assessed.shortfalls.is_empty() {
        let has_demands = |expected: &Expectation| {
            expected.demands().next().is_some() || !expected.parts.is_empty()
        };
        expectation
            .is_some_and(has_demands)
            .then_some(Requirement::Met)
    } else if (entry.filtered || results.len() < enough) && lack_of_score.is_none() {
        // A shard hands on what fell short in its baseline, for `merge` to excuse.
        let unmet = earlier.filter(|old| old.has_fallen_short());
        assessed.shortfalls = unmet.map_or_else(Vec::new, |old| old.shortfalls.clone());
        Some(unmet.map_or(Requirement::Unsettled, |_| Requirement::Foreseen))
    } else if baseline
        .is_some_and(|baseline| baseline.foresees_shortfalls(&assessed, lack_of_score))
    {
        Some(Requirement::Foreseen)
    } else {
        Some(Requirement::Unmet)
    };
    assessed
}

/// Returns how the results differ from the plan, unless the record already shows why they must.
fn discrepancy(record: &RunRecord, groups: &[Vec<&CaseResult>]) -> Option<String> {
    let is_explained = match record.ending {
        Ending::Finished => false,
        Ending::FailedFast => has_unexpected(&record.results),
        Ending::Interrupted => true,
    };
    if is_explained || !record.errors.is_empty() {
        return None;
    }
    if record.ending == Ending::FailedFast {
        return Some(
            "--fail-fast stopped a shard at a failure that the baseline excuses, so the rest \
             of its cases did not run; give the shards that --baseline too"
                .to_owned(),
        );
    }
    if record.solutions.is_empty() && record.blessed.is_empty() {
        let is_unexplained = record.omissions.iter().all(|omission| omission.allowed);
        return is_unexplained.then(|| "nothing was judged; name the cases and a solution".into());
    }
    for ((entry, results), planned) in record
        .solutions
        .iter()
        .zip(groups)
        .zip(record.planned_counts())
    {
        let SolutionEntry {
            solution, problem, ..
        } = entry;
        if let Some(twice) = results.windows(2).find(|pair| pair[0].case == pair[1].case) {
            return Some(format!(
                "{solution} has two results for {}; rename one of the cases, or run the job again",
                twice[0].case
            ));
        }
        if results.len() != planned {
            return Some(format!(
                "{solution} has {} in {problem}, where {planned} were planned; run the job again",
                phrase::counted(results.len(), "result")
            ));
        }
    }
    let accounted: usize = groups.iter().map(Vec::len).sum();
    (accounted != record.results.len())
        .then(|| "some results are of no solution that was planned; run the job again".to_owned())
}

fn report(record: RunRecord, baseline: Option<&Baseline>) -> Report {
    let total = record.results.len();
    let passed = record
        .results
        .iter()
        .filter(|result| result.verdict == Verdict::Ac)
        .count();
    // A problem that could not be read may still hold the cases that seem to be gone.
    let existing = record
        .existing_cases
        .as_ref()
        .filter(|_| record.errors.is_empty());
    Report {
        schema: schema::VERSION,
        ok: false,
        complete: record.ending == Ending::Finished,
        interrupted: record.ending == Ending::Interrupted,
        summary: Summary {
            total,
            passed,
            failed: total - passed,
        },
        baseline: baseline.map(|baseline| Changes {
            grown: record.grown,
            ..baseline.changes(&record.solutions, &record.results, existing)
        }),
        errors: record.errors,
        omissions: record.omissions,
        results: record.results,
        diagnoses: record.diagnoses,
        patterns: record.patterns,
        solutions: record.solutions,
        notes: record.notes,
        blessed: record.blessed,
        schemes: if record.shard.is_some() {
            record.schemes
        } else {
            Default::default()
        },
        shard: record.shard,
    }
}
