//! Feeds the runner's results to the terminal and the record, and then looks for their cause.

use std::collections::{BTreeMap, HashSet};

use crate::diagnosis::{self, Behaviour, Finding, Observation};
use crate::expectation::Expectation;
use crate::explain::Evidence;
use crate::judge::{Judge, JudgedCase, Judgement, Options};
use crate::outcome::{self, Baseline, DetailBudget, Ending, Needless, Record};
use crate::process::KeptErrors;
use crate::runner::{Job, Pool, Runner};
use crate::schema::{self, CaseResult, SolutionEntry};
use crate::ui::draw::{self, Naming};
use crate::ui::summary::{Closing, Hint};
use crate::ui::{Console, Live};
use crate::verdict::Verdict;

pub struct Judging<'a> {
    pub pool: &'a Pool,
    /// There is one for each of the record's solutions.
    pub jobs: &'a [Job<'a>],
    pub options: Options,
    pub baseline: Option<&'a Baseline>,
    pub fails_fast: bool,
    pub is_lazy: bool,
    pub console: Console,
}

/// What a worker hands on from one case.
struct Delivered {
    result: CaseResult,
    /// For a failure, this is what the solution did.
    behaviour: Option<Box<Behaviour>>,
    /// This is kept only where all that the solution printed is to be shown.
    whole: Option<Box<Judgement>>,
}

/// What one job's results came to.
#[derive(Default)]
struct JobSummary {
    /// A job's results come in the order of its cases, so this many of its first cases have one.
    results: usize,
    /// The key is the case's position in the job.
    failures: BTreeMap<usize, Option<Behaviour>>,
    has_unexpected: bool,
}

impl Judging<'_> {
    /// Adds the results to `record`.
    pub fn run(&self, record: &mut Record) -> Closing {
        let (summaries, smallest) = self.judge(record);
        let mut hints = Vec::new();
        for (index, (job, summary)) in self.jobs.iter().zip(summaries).enumerate() {
            let Some(judge) = job.judge() else { continue };
            record.solutions[index].time_limit_ms = Some(schema::milliseconds(judge.limits.time));
            let is_shown = summary.has_unexpected || self.console.is_verbose;
            let Some(finding) = self.diagnose(job, judge, summary) else {
                continue;
            };
            let diagnoses = finding.diagnoses(&job.solution.name);
            if is_shown {
                hints.extend(diagnoses.iter().map(|diagnosis| Hint {
                    solution: diagnosis.solution.clone(),
                    text: diagnosis.message.clone(),
                }));
            }
            for diagnosis in diagnoses {
                if !record.diagnoses.contains(&diagnosis) {
                    record.diagnoses.push(diagnosis);
                }
            }
        }
        Closing {
            smallest,
            drawing: None,
            hints,
            margins: self.margins(record),
            elapsed: None,
        }
    }

    /// A solution that is meant to fail, and the built-in solver, have no limits to keep.
    fn margins(&self, record: &Record) -> String {
        let groups = schema::group_results(&record.solutions, &record.results);
        let measured = self.jobs.iter().zip(&groups).filter_map(|(job, results)| {
            let judge = job.judge().filter(|judge| judge.program().is_some())?;
            let has_passed = results.iter().all(|result| result.verdict == Verdict::Ac);
            has_passed.then(|| results.iter().map(|&result| (result, judge.limits)))
        });
        draw::margins(measured.flatten())
    }

    fn judge(&self, record: &mut Record) -> (Vec<JobSummary>, Option<CaseResult>) {
        let Record {
            solutions, results, ..
        } = record;
        let has_one_case = solutions
            .iter()
            .all(|entry| entry.cases == 1 && entry.problem == solutions[0].problem);
        let shows_all = self.console.is_verbose && has_one_case;
        let runner = Runner {
            pool: self.pool,
            jobs: self.jobs,
            options: Options {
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
            result.expected = outcome::is_expected(&result, entry, self.baseline);
            let has_failed = result.verdict != Verdict::Ac;
            Ok(Delivered {
                result,
                behaviour: has_failed
                    .then(|| Behaviour::of(&judged.judgement))
                    .flatten()
                    .map(Box::new),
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
            budget.apply(&mut delivered.result);
            live.result(&delivered.result, 0);
            if let Some(judgement) = &delivered.whole {
                live.all_that_was_printed(judgement);
            }
            let summary = &mut summaries[job];
            if delivered.result.verdict != Verdict::Ac {
                summary.failures.insert(
                    summary.results,
                    delivered.behaviour.map(|behaviour| *behaviour),
                );
            }
            summary.results += 1;
            summary.has_unexpected |= !delivered.result.expected;
            results.push(delivered.result);
            if self.is_lazy && !summary.failures.is_empty() {
                let own = &results[results.len() - summary.results..];
                mark_needless(&self.jobs[job], &solutions[job], own);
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

    fn diagnose(&self, job: &Job, judge: &Judge, summary: JobSummary) -> Option<Finding> {
        let is_suspect = !summary.failures.is_empty() && judge.program().is_some();
        if !is_suspect || self.pool.cancel.is_requested() {
            return None;
        }
        // Failures go first, since they rule out the most.
        let passes =
            (0..summary.results).filter(|position| !summary.failures.contains_key(position));
        let observations = summary
            .failures
            .keys()
            .copied()
            .chain(passes)
            .filter_map(|position| {
                let case = &job.task.problem.cases[job.cases[position]];
                let contents = case.open().ok()?;
                let behaviour = match summary.failures.get(&position) {
                    Some(behaviour) => behaviour.clone()?,
                    None => Behaviour::printed(&contents.answer?)?,
                };
                Some(Observation {
                    name: case.id.to_string(),
                    input: contents.input.in_memory()?.to_vec(),
                    behaviour,
                })
            });
        // A diagnosis is a courtesy, so its own failure is no error of the run.
        diagnosis::diagnose(self.pool, judge, observations).ok()?
    }
}

/// `results` are those of the job's cases so far.
fn mark_needless(job: &Job, entry: &SolutionEntry, results: &[CaseResult]) {
    let problem = job.task.problem;
    let results: Vec<_> = results.iter().collect();
    let mut cases: HashSet<_> = match outcome::needless(entry, &results, problem.scheme.as_ref()) {
        Needless::Nothing => return,
        Needless::These(cases) => cases.into_iter().collect(),
        Needless::All => job
            .cases
            .iter()
            .map(|&index| problem.cases[index].id.clone())
            .collect(),
    };
    for result in results {
        cases.remove(&result.case);
    }
    job.needless.lock().extend(cases);
}
