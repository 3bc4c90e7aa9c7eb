//! Feeds the runner's judgements to the terminal and the report, and then looks for their cause.

use super::Run;
use crate::content::Content;
use crate::corpus::Contents;
use crate::diagnosis::{self, Conduct};
use crate::judge::{Judgement, Options};
use crate::outcome::{self, Baseline, DetailBudget, Ending};
use crate::plan::Solver;
use crate::runner::{self, Entry, Recorder};
use crate::schema::{self, CaseResult, SolutionEntry};
use crate::ui::Live;
use crate::ui::draw::{self, Naming};
use crate::verdict::Verdict;

struct Judged {
    result: CaseResult,
    /// Kept aside for a failure: its case, and what the solution did there.
    conduct: Option<Box<(usize, Conduct)>>,
    streams: Option<Box<[Content; 2]>>,
}

struct Expectations<'a> {
    baseline: Option<&'a Baseline>,
    entries: Vec<SolutionEntry>,
    fails_fast: bool,
}

impl Recorder for Expectations<'_> {
    type Record = Judged;

    fn record(&self, entry: &Entry, case: usize, mut judgement: Judgement) -> Judged {
        let (suite, verdict) = (entry.contest.suite, judgement.verdict);
        let conduct = (verdict != Verdict::Ac)
            .then(|| Conduct::of(&judgement))
            .flatten()
            .map(|conduct| Box::new((case, conduct)));
        let streams = judgement.streams.take().map(Box::new);
        let mut result = CaseResult::new(
            &suite.name,
            &entry.entrant.name,
            &suite.cases[case].id,
            judgement,
        );
        let planned = self.entries.iter().find(|planned| {
            planned.solution == result.solution && planned.problem == result.problem
        });
        result.expected =
            planned.is_some_and(|planned| outcome::is_expected(&result, planned, self.baseline));
        Judged {
            result,
            conduct,
            streams,
        }
    }

    fn is_last(&self, record: &Judged) -> bool {
        self.fails_fast && !record.result.expected
    }
}

/// What one entry's results came to.
#[derive(Clone, Default)]
struct Trail {
    /// They are those of the entry's first cases, unless the run was interrupted.
    results: usize,
    failures: Vec<(usize, Conduct)>,
    is_unexpected: bool,
}

impl Run<'_> {
    pub(super) fn judge(&mut self, entries: &[Entry]) {
        let (console, report) = (self.publisher.console, &mut self.report);
        let total = entries.iter().map(|entry| entry.cases.len()).sum();
        let has_one_case = report
            .solutions
            .iter()
            .all(|solution| solution.cases == 1 && solution.problem == report.solutions[0].problem);
        let options = Options {
            is_cold: self.arguments.starts.cold,
            keeps_streams: console.is_verbose && has_one_case,
        };
        let expectations = Expectations {
            baseline: self.baseline,
            entries: report.solutions.clone(),
            fails_fast: self.arguments.fail_fast,
        };
        let mut live = Live::new(console, total, Naming::among(&report.solutions));
        let (mut budget, mut trails) = (
            DetailBudget::default(),
            vec![Trail::default(); entries.len()],
        );
        report.results.reserve_exact(total);
        let errors = runner::run(
            &self.pool,
            entries,
            options,
            &expectations,
            |entry,
             Judged {
                 mut result,
                 conduct,
                 streams,
             }| {
                budget.apply(&mut result);
                live.result(&result);
                streams.inspect(|streams| live.streams(&streams[0], &streams[1]));
                let trail = &mut trails[entry];
                trail.results += 1;
                trail.failures.extend(conduct.map(|conduct| *conduct));
                trail.is_unexpected |= !result.expected;
                report.results.push(result);
            },
        );
        drop(live);
        report.errors.extend(errors);
        if report.results.len() < total
            && expectations.fails_fast
            && report.results.last().is_some_and(|last| !last.expected)
        {
            report.ending = Ending::FailedFast;
        }
        for (entry, solution) in entries.iter().zip(&mut report.solutions) {
            let Some(judge) = entry.judge.get() else {
                continue;
            };
            solution.time_limit_ms = Some(schema::milliseconds(judge.limits.time));
            let notes: Vec<_> = judge
                .notes()
                .into_iter()
                .filter(|note| !report.notes.contains(note))
                .collect();
            report.notes.extend(notes);
        }
        entries
            .iter()
            .zip(trails)
            .for_each(|(entry, trail)| self.diagnose(entry, trail));
    }

    fn diagnose(&mut self, entry: &Entry, trail: Trail) {
        let (suite, name) = (entry.contest.suite, &entry.entrant.name);
        let is_suspect = !trail.failures.is_empty()
            && !matches!(entry.entrant.solver, Solver::Builtin(_))
            && suite.roles.mistakes.is_some()
            && suite.has_one_answer();
        let Some(judge) = entry
            .judge
            .get()
            .filter(|_| is_suspect && !self.pool.cancel.is_requested())
        else {
            return;
        };
        let failed: std::collections::HashSet<_> =
            trail.failures.iter().map(|&(case, _)| case).collect();
        let passes = entry.cases[..trail.results]
            .iter()
            .filter(|case| !failed.contains(case))
            .map(|&case| (case, None));
        let observations = trail
            .failures
            .into_iter()
            .map(|(case, conduct)| (case, Some(conduct)))
            .chain(passes);
        let observations = observations.filter_map(|(case, conduct)| {
            let Contents { input, answer } = suite.cases[case].open().ok()?;
            // Where it passed, it printed the answer.
            let conduct = conduct.or_else(|| Conduct::printed(&answer?))?;
            Some((
                suite.cases[case].id.to_string(),
                input.in_memory()?.to_vec(),
                conduct,
            ))
        });
        // A diagnosis is a courtesy, so its own failure is no error of the run.
        let Ok(Some(finding)) = diagnosis::diagnose(&self.pool, judge, observations) else {
            return;
        };
        let diagnoses = finding.diagnoses(name);
        if trail.is_unexpected || self.publisher.console.is_verbose {
            self.hints += &draw::hints(&diagnoses);
            self.hints += &draw::turning_point(&finding.picture.0, &finding.picture.1);
        }
        for diagnosis in diagnoses {
            if !self.report.diagnoses.contains(&diagnosis) {
                self.report.diagnoses.push(diagnosis);
            }
        }
    }
}
