//! Takes a run from its arguments to its outcome, once or, under `--watch`, again and again.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::arguments::Arguments;
use super::judging::Judging;
use crate::base::cancel::{self, Cancel, Cancelled};
use crate::base::exit::ExitStatus;
use crate::cli::commands::common;
use crate::cli::commands::publish::Publisher;
use crate::discover::plan::Plan;
use crate::judge::outcome::{self, Baseline, Ending, RunRecord};
use crate::judge::runner::{self, Job, Pool};
use crate::judge::{Task, bless, generated_tests, group_grader, remade_tests, time_limit};
use crate::model::config::Settings;
use crate::model::note::{Note, Notes};
use crate::model::omission::Concern;
use crate::problem::Problem;
use crate::report::terminal::Console;
use crate::report::terminal::summary::Closing;

pub struct RunSession<'a> {
    pub arguments: &'a Arguments,
    pub publisher: Publisher,
    baseline: Option<Baseline>,
    /// The cases that failed in the last run. They go first in the next.
    failed_cases: HashSet<Arc<str>>,
}

/// A problem that is ready to be judged.
struct Prepared<'a> {
    task: Task<'a>,
    /// The selected cases, except for those that have just been blessed.
    cases: Cow<'a, [usize]>,
}

impl<'a> RunSession<'a> {
    pub fn open(arguments: &'a Arguments, console: Console) -> Result<Self> {
        Ok(Self {
            arguments,
            publisher: arguments.reports.open(&[], console)?,
            baseline: arguments.reports.read_baseline()?,
            failed_cases: HashSet::new(),
        })
    }

    /// Returns `None` if `cancel` cut the run short. `on_plan` sees the plan before anything runs,
    /// and again at the end, when the compilers have said what they read.
    pub fn run_once(
        &mut self,
        cancel: Cancel,
        mut on_plan: impl FnMut(&Plan),
    ) -> Result<Option<ExitStatus>> {
        let started = Instant::now();
        self.publisher.mark_unfinished()?;
        let pool = self.arguments.workers.pool(cancel.clone())?;
        let notes = self.publisher.console.notes();
        let mut record = RunRecord::default();
        let mut closing = match self.plan(&pool, &notes) {
            Ok(plan) => {
                on_plan(&plan);
                let closing = self.carry_out(&plan, &pool, &notes, &mut record);
                on_plan(&plan);
                closing
            }
            Err(error) => {
                record = RunRecord::of_error(&error);
                Closing::default()
            }
        };
        drop(pool);
        if cancel::is_interrupted() {
            record.ending = Ending::Interrupted;
        } else if cancel.is_requested() {
            return Ok(None);
        }
        record.notes = notes.take();
        record.is_strict = self.arguments.strictness.strict;

        let outcome = outcome::decide(record, self.baseline.as_ref());
        let failures = outcome
            .report()
            .results
            .iter()
            .filter(|result| !result.expected);
        self.failed_cases = failures.map(|result| result.case.clone()).collect();
        closing.elapsed = Some(started.elapsed());
        Ok(Some(self.publisher.publish(outcome, &closing)))
    }

    fn plan(&self, pool: &Pool, notes: &Notes) -> Result<Plan> {
        let Arguments {
            selection,
            starts,
            bless,
            ..
        } = self.arguments;
        let mut request = selection.request(*starts)?;
        request
            .flags
            .generator
            .clone_from(&self.arguments.inputs.generator);
        let mut plan = common::make_plan(&request, pool, notes, self.publisher.console)?;
        let uses_reference = bless.is_some() || plan.problems.iter().any(Problem::judges_reference);
        note_idle_flags(&request.flags, uses_reference, notes);
        for problem in &mut plan.problems {
            match bless {
                Some(_) => bless::forget_made_answers(problem),
                None => remade_tests::add(pool, problem, notes),
            }
        }
        Ok(plan)
    }

    fn carry_out(
        &self,
        plan: &Plan,
        pool: &Pool,
        notes: &Notes,
        record: &mut RunRecord,
    ) -> Closing {
        record.errors.clone_from(&plan.errors);
        record.omissions = plan.omissions(&Concern::OF_A_RUN);
        if self.baseline.is_some() {
            let cases = plan.problems.iter().flat_map(|problem| &problem.cases);
            record.existing_cases = Some(cases.map(|case| case.id.clone()).collect());
        }
        let mut prepared = Vec::new();
        let has_work = |problem: &&Problem| {
            problem.refusal.is_none()
                && (!problem.solutions.is_empty() || self.arguments.bless.is_some())
        };
        for problem in plan.selected_problems().filter(has_work) {
            if problem.judges_reference() {
                let message = format!(
                    "{} has no solution of its own, so its reference is judged",
                    problem.name
                );
                notes.add(Note::new("reference-judged", message));
            }
            match self.prepare(Task::new(problem, notes), pool, record) {
                Ok(problem) => prepared.push(problem),
                Err(error) if error.is::<Cancelled>() => {}
                Err(error) => record.errors.push(format!("{error:#}")),
            }
        }

        let mut jobs = Vec::new();
        for Prepared { task, cases } in prepared.iter().filter(|problem| !problem.cases.is_empty())
        {
            if let Some(scheme) = &task.problem.scheme {
                record
                    .schemes
                    .insert(task.problem.name.clone(), scheme.clone());
            }
            for solution in &task.problem.solutions {
                let mut job = Job::new(task, solution, cases.to_vec());
                job.reuses = self.arguments.reuse;
                jobs.push(job);
            }
        }
        record.solutions = jobs.iter().map(Job::planned_entry).collect();
        if let Some(shard) = self.arguments.shard {
            record.shard = Some(pool.install(|| runner::keep_share(&mut jobs, shard)));
        }
        if !self.failed_cases.is_empty() {
            for job in &mut jobs {
                let cases = &job.task.problem.cases;
                job.cases
                    .sort_by_key(|&index| !self.failed_cases.contains(&cases[index].id));
            }
        }

        let judging = Judging {
            pool,
            jobs: &jobs,
            options: self.arguments.starts.options(),
            baseline: self.baseline.as_ref(),
            has_digests: self.arguments.reports.needs_digests(),
            fails_fast: self.arguments.fail_fast,
            is_lazy: self.arguments.lazy,
            console: self.publisher.console,
        };
        let closing = judging.run(record);
        for Prepared { task, .. } in &prepared {
            match group_grader::grade(pool, task.problem, record) {
                Err(error) if !error.is::<Cancelled>() => record.errors.push(format!("{error:#}")),
                _ => {}
            }
        }
        closing
    }

    fn prepare<'p>(
        &self,
        mut task: Task<'p>,
        pool: &Pool,
        record: &mut RunRecord,
    ) -> Result<Prepared<'p>> {
        // A time limit is derived from all the cases, whichever are judged.
        if task.problem.timed.is_empty() {
            generated_tests::make(pool, &task, task.problem.selected_cases())?;
        } else {
            generated_tests::make(pool, &task, task.problem.cases.iter())?;
        }
        let cases = match self.arguments.bless {
            Some(which) => bless::bless(pool, &task, which, record)?.into(),
            None => Cow::from(&task.problem.selected),
        };
        time_limit::set_time_limit(pool, &mut task)?;
        Ok(Prepared { task, cases })
    }
}

/// A settings file serves every command, but a flag was typed for this one.
fn note_idle_flags(flags: &Settings, uses_reference: bool, notes: &Notes) {
    let of_inputs = [
        ("--generator", flags.generator.is_some()),
        ("--input-format", flags.input_format.is_some()),
    ];
    for (flag, _) in of_inputs.into_iter().filter(|&(_, is_given)| is_given) {
        let message = format!("here {flag} only helps to explain failures");
        notes.add(
            Note::new("only-explains", message).with_help("`casecheck stress` searches with it"),
        );
    }
    if flags.reference.is_some()
        && !uses_reference
        && of_inputs.iter().all(|(_, is_given)| !is_given)
    {
        let help =
            "it is judged only where there is no source; --bless, `validate` and `stress` use it";
        notes.add(Note::new("idle-flag", "--reference has no effect here").with_help(help));
    }
}
