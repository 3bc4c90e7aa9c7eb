//! Feeds the runner's results to the terminal and the record, and then looks for their cause.

use std::collections::BTreeMap;

use anyhow::Context;

use crate::analysis::causes::{CauseSearch, FailedCase};
use crate::analysis::detail::Evidence;
use crate::analysis::growth;
use crate::base::verdict::Verdict;
use crate::exec::process::KeptErrors;
use crate::exec::toolchain::Program;
use crate::judge::outcome::{self, Baseline, DetailBudget, Ending, RunRecord};
use crate::judge::runner::{Job, Pool, Runner};
use crate::judge::{Judge, JudgeOptions, JudgedCase, Judgement, digest};
use crate::model::expectation::Expectation;
use crate::model::schema::{self, CaseResult};
use crate::report::terminal::draw::{self, Naming};
use crate::report::terminal::summary::{Closing, Hint};
use crate::report::terminal::{Console, Live};

const SEVERAL_ANSWERS: &str =
    "if several answers are right, give --checker; `casecheck run --help` has one";

pub struct Judging<'a> {
    pub pool: &'a Pool,
    /// There is one for each of the record's solutions.
    pub jobs: &'a [Job<'a>],
    pub options: JudgeOptions,
    pub baseline: Option<&'a Baseline>,
    /// Whether the results are to have the digests of their cases.
    pub has_digests: bool,
    pub fails_fast: bool,
    pub is_lazy: bool,
    pub console: Console,
}

/// What a worker hands on from one case.
struct Delivered {
    result: CaseResult,
    /// The index of its case in the problem.
    case: usize,
    failure: Option<Box<FailedCase>>,
    /// Kept only where all that the solution printed is to be shown.
    whole: Option<Box<Judgement>>,
}

/// What one job's results came to.
#[derive(Default)]
struct JobSummary {
    /// Failures and passes are indices into the problem's cases.
    failures: BTreeMap<usize, FailedCase>,
    passes: Vec<usize>,
    has_unexpected: bool,
    /// `--lazy` looks for needless cases again at this number of results.
    next_look: usize,
}

impl Judging<'_> {
    /// Adds the results to `record`.
    pub fn run(&self, record: &mut RunRecord) -> Closing {
        let (summaries, smallest) = self.judge(record);
        let mut closing = Closing {
            smallest,
            ..Closing::default()
        };
        for (index, (job, summary)) in self.jobs.iter().zip(summaries).enumerate() {
            let Some(judge) = job.judge() else { continue };
            record.solutions[index].time_limit_ms = Some(schema::milliseconds(judge.limits.time));
            record.solutions[index].confined = judge.program().map(Program::is_confined);
            let causes = CauseSearch {
                pool: self.pool,
                judge,
                solution: &job.solution.name,
                failures: &summary.failures,
                passes: &summary.passes,
            };
            if causes.has_anything_to_explain() {
                let is_shown = summary.has_unexpected || self.console.is_verbose;
                explain(&causes, is_shown, record, &mut closing);
            }
        }
        if let Some(baseline) = self.baseline {
            let results = schema::group_results(&record.solutions, &record.results);
            // It changes no outcome, so an error here only leaves less to say.
            record.grown =
                growth::find(self.pool, self.jobs, &results, baseline).unwrap_or_default();
        }
        closing.margins = self.margins(record);
        closing
    }

    /// A solution that is meant to fail, and the built-in solver, have no limits to keep.
    fn margins(&self, record: &RunRecord) -> String {
        let groups = schema::group_results(&record.solutions, &record.results);
        let measured = self.jobs.iter().zip(&groups).filter_map(|(job, results)| {
            let judge = job.judge().filter(|judge| judge.program().is_some())?;
            let has_passed = results.iter().all(|result| result.verdict == Verdict::Ac);
            has_passed.then(|| results.iter().map(|&result| (result, judge.limits)))
        });
        draw::margins(measured.flatten())
    }

    /// Also returns the smallest failure, which has not been shown yet.
    fn judge(&self, record: &mut RunRecord) -> (Vec<JobSummary>, Option<CaseResult>) {
        let RunRecord {
            solutions, results, ..
        } = record;
        let has_one_case = solutions
            .iter()
            .all(|entry| entry.cases == 1 && entry.problem == solutions[0].problem);
        let shows_all = self.console.is_verbose && has_one_case;
        let runner = Runner {
            pool: self.pool,
            jobs: self.jobs,
            options: JudgeOptions {
                kept_errors: if shows_all {
                    KeptErrors::All
                } else {
                    KeptErrors::Ends
                },
                ..self.options
            },
        };
        let total = self.jobs.iter().map(|job| job.cases.len()).sum();
        results.reserve_exact(total);
        let mut live = Live::new(self.console, total, Naming::among(solutions));
        let mut budget = DetailBudget::default();
        let mut summaries: Vec<_> = self.jobs.iter().map(|_| JobSummary::default()).collect();

        let describe = |job: usize, judge: &Judge, judged: JudgedCase| {
            let entry = &solutions[job];
            let mut result =
                Evidence::of(judge, &judged).result(&entry.solution, &judged.case.id)?;
            let messages = entry.expectation.iter().flat_map(Expectation::messages);
            let said = judged.judgement.ruling.feedback.referees_words();
            result.messages = messages
                .filter(|text| said.contains(*text))
                .cloned()
                .collect();
            if self.has_digests {
                result.digest = digest::of_content(judge.task.problem, judged.case);
            }
            result.expected = outcome::is_expected(&result, entry, self.baseline);
            let has_failed = result.verdict != Verdict::Ac;
            Ok(Delivered {
                result,
                case: judge
                    .task
                    .problem
                    .cases
                    .element_offset(judged.case)
                    .context("a case is not of its problem")?,
                failure: has_failed.then(|| Box::new(FailedCase::of(&judged))),
                whole: shows_all.then(|| Box::new(judged.judgement)),
            })
        };
        let is_last = |delivered: &Delivered| self.fails_fast && !delivered.result.expected;
        let errors = runner.run(describe, is_last, |job, mut delivered| {
            // A case that was under way when it became needless must not show that it ran.
            if self.is_lazy
                && self.jobs[job]
                    .needless
                    .lock()
                    .contains(&delivered.result.case)
            {
                return;
            }
            let input = &self.jobs[job].task.problem.cases[delivered.case].input;
            let size = delivered.failure.as_ref().map_or(0, |_| input.size());
            live.result(&delivered.result, size);
            budget.apply(&mut delivered.result);
            if let Some(judgement) = &delivered.whole {
                live.all_that_was_printed(judgement);
            }
            let summary = &mut summaries[job];
            match delivered.failure {
                Some(failure) => drop(summary.failures.insert(delivered.case, *failure)),
                None => summary.passes.push(delivered.case),
            }
            summary.has_unexpected |= !delivered.result.expected;
            results.push(delivered.result);
            let count = summary.failures.len() + summary.passes.len();
            if self.is_lazy && !summary.failures.is_empty() && count >= summary.next_look {
                // Each look takes in all the results so far, so looks grow rarer in a large problem.
                summary.next_look = count + count / 32 * usize::from(count > 300);
                self.jobs[job].mark_needless(&solutions[job], &results[results.len() - count..]);
            }
        });
        for (entry, job) in record.solutions.iter_mut().zip(self.jobs) {
            entry.skipped = Some(job.needless.lock().len()).filter(|&count| count > 0);
        }

        let has_failed_fast =
            self.fails_fast && summaries.iter().any(|summary| summary.has_unexpected);
        if has_failed_fast && record.results.len() < total {
            record.ending = Ending::FailedFast;
        }
        record.errors.extend(errors);
        (summaries, live.finish())
    }
}

/// A failure that was expected gets only a diagnosis, and that only in the report. A shard sees too
/// few cases for a pattern.
fn explain(causes: &CauseSearch, is_shown: bool, record: &mut RunRecord, closing: &mut Closing) {
    let solution = causes.solution;
    let finding = causes.diagnosis();
    let mut texts = Vec::new();
    for diagnosis in finding
        .iter()
        .flat_map(|finding| finding.diagnoses(solution))
    {
        texts.push(diagnosis.message.clone());
        if !record.diagnoses.contains(&diagnosis) {
            record.diagnoses.push(diagnosis);
        }
    }
    if !is_shown {
        return;
    }
    if let Some(parsed) = closing
        .smallest
        .as_ref()
        .and_then(|result| causes.parsed(result))
    {
        closing.drawing = Some(parsed.ending());
        let is_diagnosed = |name: &str| {
            record
                .diagnoses
                .iter()
                .any(|own| own.solution == *solution && own.mistake == name)
        };
        if let Some(smallest) = &mut closing.smallest
            && smallest
                .case
                .split_once("counterexamples/")
                .is_some_and(|(_, name)| !is_diagnosed(name))
            && let Some(detail) = &mut smallest.detail
        {
            detail.hints.push(
                "the case is named after the mistake that it was made to catch; yours may differ"
                    .to_owned(),
            );
        }
        let moment = finding
            .as_ref()
            .and_then(|finding| finding.turning_point(&*parsed));
        if let Some((text, moment)) = texts.last_mut().zip(moment) {
            *text += &format!(" {moment}");
        }
    }
    if record.shard.is_none() {
        let patterns = causes.patterns(finding.is_some());
        // A diagnosis says more, and the screen has no room for both.
        if finding.is_none() {
            texts.extend(patterns.iter().map(|pattern| pattern.message.clone()));
        }
        record.patterns.extend(patterns);
    }
    if causes.may_need_checker(!texts.is_empty()) {
        texts.push(SEVERAL_ANSWERS.to_owned());
    }
    closing.hints.extend(texts.into_iter().map(|text| Hint {
        solution: solution.clone(),
        text,
    }));
}
