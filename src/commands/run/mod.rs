//! `casecheck run`, the main job.

mod bless;
mod derive;
mod fingerprint;
mod judging;
mod watch;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::publish::{Publisher, Reports};
use super::{Selection, Starts, Workers};
use crate::cancel::{self, Cancel};
use crate::corpus::{self, Shard};
use crate::exit::ExitStatus;
use crate::note::Note;
use crate::outcome::{self, Baseline, Ending, Record};
use crate::plan::Purpose;
use crate::runner::{Contest, Entry, Pool};
use crate::schema::{Share, SolutionEntry};
use crate::ui::Console;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Stop at the first unexpected result
    #[arg(long, hide_short_help = true)]
    fail_fast: bool,
    /// Run again whenever a solution or a case changes
    #[arg(long)]
    watch: bool,
    /// Write missing answers; with =all, replace wrong ones too
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "missing")]
    #[arg(conflicts_with_all = ["watch", "shard"], hide_short_help = true, hide_possible_values = true)]
    bless: Option<bless::Which>,
    /// Run share I of N; auto reads it from the CI system or Slurm
    #[arg(long, value_name = "I/N", value_parser = Shard::parse, hide_short_help = true)]
    shard: Option<Shard>,
    #[command(flatten)]
    starts: Starts,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    reports: Reports,
}

/// What one run leaves for the next, under `--watch`.
#[derive(Default)]
struct Memory {
    failed_cases: HashSet<Arc<str>>,
}

/// One pass over the cases.
struct Run<'a> {
    arguments: &'a Arguments,
    publisher: &'a Publisher,
    pool: Pool,
    report: Record,
    baseline: Option<&'a Baseline>,
    /// Diagnoses, drawn for the terminal.
    hints: String,
}

pub fn run(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let publisher = arguments.reports.open(&[], console)?;
    let baseline = arguments.reports.read_baseline()?;
    let baseline = baseline.as_ref();
    cancel::catch_interrupts()?;
    if arguments.watch {
        return watch::watch(arguments, &publisher, baseline);
    }
    Ok(once(
        arguments,
        &publisher,
        baseline,
        Cancel::default(),
        &mut Memory::default(),
        |_| {},
    )?
    .unwrap_or(ExitStatus::Interrupted))
}

/// Gives the exit code, or nothing if `cancel` cut it short. `on_sources` is told which paths it depends on.
fn once(
    arguments: &Arguments,
    publisher: &Publisher,
    baseline: Option<&Baseline>,
    cancel: Cancel,
    memory: &mut Memory,
    on_sources: impl FnOnce(BTreeSet<PathBuf>),
) -> Result<Option<ExitStatus>> {
    let started = Instant::now();
    let mut run = Run {
        arguments,
        publisher,
        pool: arguments.workers.pool(cancel.clone())?,
        report: Record::default(),
        baseline,
        hints: String::new(),
    };
    if let Err(error) = run.perform(memory, on_sources)
        && !cancel.is_requested()
    {
        run.report.errors.push(format!("{error:#}"));
    }
    let Run {
        pool,
        mut report,
        hints,
        ..
    } = run;
    drop(pool);
    if cancel::is_interrupted() {
        report.ending = Ending::Interrupted;
    } else if cancel.is_requested() {
        return Ok(None);
    }
    memory.failed_cases = report
        .results
        .iter()
        .filter(|result| !result.expected)
        .map(|result| result.case.clone())
        .collect();
    Ok(Some(publisher.publish(
        outcome::decide(report, baseline),
        &hints,
        Some(started.elapsed()),
    )))
}

impl Run<'_> {
    fn perform(
        &mut self,
        memory: &Memory,
        on_sources: impl FnOnce(BTreeSet<PathBuf>),
    ) -> Result<()> {
        let arguments = self.arguments;
        let purpose = if arguments.bless.is_some() {
            Purpose::Bless
        } else {
            Purpose::Judge
        };
        let request = arguments
            .selection
            .request(purpose, arguments.starts.profile())?;
        let notes = self.publisher.console.notes();
        let plan = super::plan(&request, &self.pool, &notes, self.publisher.console)?;
        notes.add_files(Note::OrphanAnswers, corpus::sorted_names(&plan.orphans));
        (self.report.errors, self.report.notes) = (plan.errors.clone(), notes.take());
        let mut contests = Vec::new();
        for suite in plan.selected_problems() {
            let mut contest = Contest::new(suite);
            match self.prepare(&mut contest) {
                Ok(cases) => contests.push((contest, cases)),
                Err(error) => self.report.errors.push(format!("{error:#}")),
            }
        }
        if arguments.watch {
            on_sources(
                plan.problems
                    .iter()
                    .flat_map(watch::programs)
                    .chain(plan.sources.clone())
                    .collect(),
            );
        }
        let mut entries = self.enter(&contests);
        if let Some(shard) = arguments.shard {
            self.report.shard = Some(Share {
                index: shard.index,
                count: shard.count,
                fingerprint: self
                    .pool
                    .install(|| fingerprint::of(&entries, arguments.starts.sanitize)),
            });
            let shares = shard.share(
                &entries
                    .iter()
                    .map(|entry| entry.cases.len())
                    .collect::<Vec<_>>(),
            );
            entries.iter_mut().zip(shares).for_each(|(entry, share)| {
                entry.cases = share.iter().map(|&at| entry.cases[at]).collect()
            });
        }
        for entry in entries
            .iter_mut()
            .filter(|_| !memory.failed_cases.is_empty())
        {
            entry.cases.sort_by_key(|&case| {
                !memory
                    .failed_cases
                    .contains(&entry.contest.suite.cases[case].id)
            });
        }
        self.judge(&entries);
        if self.baseline.is_some() {
            self.report.existing_cases = Some(
                plan.problems
                    .iter()
                    .flat_map(|problem| &problem.cases)
                    .map(|case| case.id.clone())
                    .collect(),
            );
        }
        Ok(())
    }

    /// Does what comes before judging a problem, and gives the cases that are left to judge.
    fn prepare(&mut self, contest: &mut Contest) -> Result<Vec<usize>> {
        let cases = match self.arguments.bless {
            Some(which) => bless::bless(&self.pool, contest, which, &mut self.report)?,
            None => contest.suite.selected.clone(),
        };
        derive::settle_time_limit(&self.pool, contest, &mut self.report.notes)?;
        Ok(cases)
    }

    /// Every solution with its problem's selected cases, listed in the report too.
    fn enter<'a>(&mut self, contests: &'a [(Contest, Vec<usize>)]) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        for (contest, cases) in contests.iter().filter(|(_, cases)| !cases.is_empty()) {
            let suite = contest.suite;
            for entrant in &suite.solutions {
                entries.push(Entry::new(contest, entrant.clone(), cases.clone()));
                self.report.solutions.push(SolutionEntry {
                    problem: suite.name.clone(),
                    solution: entrant.name.clone(),
                    cases: cases.len(),
                    filtered: suite.is_partial || cases.len() < suite.cases.len(),
                    time_limit_ms: None,
                    expectation: entrant.expectation.as_ref().map(Into::into),
                    requirement: None,
                });
            }
        }
        entries
    }
}
