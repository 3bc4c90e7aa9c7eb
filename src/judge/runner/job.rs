//! One solution on some cases of one problem.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::pass_cache::PassCache;
use crate::exec::process::{KeptErrors, Worker};
use crate::judge::outcome::{self, Needless};
use crate::judge::{Judge, JudgeOptions, JudgedCase, Task};
use crate::model::schema::{CaseResult, SolutionEntry};
use crate::problem::Solution;

pub struct Job<'a> {
    pub task: &'a Task<'a>,
    pub solution: &'a Solution,
    /// Indices into the problem's cases, in the order in which they run.
    pub cases: Vec<usize>,
    /// The cases that have turned out to be needless. They are not started any more.
    pub needless: Mutex<HashSet<Arc<str>>>,
    /// Whether passes are taken from earlier runs, and kept for later ones.
    pub reuses: bool,
    judge: OnceLock<Judge<'a>>,
    passes: OnceLock<PassCache>,
}

impl<'a> Job<'a> {
    pub fn new(task: &'a Task, solution: &'a Solution, cases: Vec<usize>) -> Self {
        Self {
            task,
            solution,
            cases,
            needless: Mutex::default(),
            reuses: false,
            judge: OnceLock::new(),
            passes: OnceLock::new(),
        }
    }

    /// There is one once the solution is built.
    pub fn judge(&self) -> Option<&Judge<'a>> {
        self.judge.get()
    }

    pub fn planned_entry(&self) -> SolutionEntry {
        let problem = self.task.problem;
        SolutionEntry {
            problem: problem.name.clone(),
            solution: self.solution.name.clone(),
            cases: self.cases.len(),
            filtered: self.cases.len() < problem.cases.len(),
            objective: problem.objective,
            expectation: self.solution.expectation.clone(),
            ..SolutionEntry::default()
        }
    }

    /// `results` are those of the job's cases so far.
    pub fn mark_needless(&self, entry: &SolutionEntry, results: &[CaseResult]) {
        let problem = self.task.problem;
        let results: Vec<_> = results.iter().collect();
        let mut cases: HashSet<_> =
            match outcome::needless(entry, &results, problem.scheme.as_ref()) {
                Needless::Nothing => return,
                Needless::These(cases) => cases.into_iter().collect(),
                Needless::All => self
                    .cases
                    .iter()
                    .map(|&index| problem.cases[index].id.clone())
                    .collect(),
            };
        for result in results {
            cases.remove(&result.case);
        }
        self.needless.lock().extend(cases);
    }

    pub(super) fn build(&self, options: JudgeOptions, worker: &mut Worker) -> Result<()> {
        let judge = Judge::new(self.task, &self.solution.solver, options, worker)?;
        // Whoever asks to see all that is printed wants a real run.
        let reuses = self.reuses && options.kept_errors == KeptErrors::Ends;
        if let Some(program) = judge
            .program()
            .filter(|program| program.shell_line.is_none())
        {
            let passes = self
                .passes
                .get_or_init(|| PassCache::new(&judge, program, reuses));
            if !passes.may_skip_cases() {
                judge.expect_runs(self.cases.len());
            }
        }
        self.judge.get_or_init(|| judge);
        Ok(())
    }

    pub(super) fn save_passes(&self) -> Result<()> {
        match self.passes.get().zip(self.judge()) {
            Some((passes, judge)) => passes.save(judge),
            None => Ok(()),
        }
    }

    /// Judges the cases at these positions of its list, and stops at the first error.
    pub(super) fn judge_each(
        &self,
        worker: &mut Worker,
        span: Range<usize>,
        mut take: impl FnMut(&Judge, JudgedCase) -> Result<()>,
    ) -> Result<()> {
        let judge = self.judge().context("the solution was not built")?;
        for &index in &self.cases[span] {
            let case = &self.task.problem.cases[index];
            if self.needless.lock().contains(&case.id) {
                continue;
            }
            let judged = match self.passes.get() {
                Some(passes) => passes.judge_case(judge, worker, case)?,
                None => judge.judge_case(worker, case)?,
            };
            take(judge, judged)?;
        }
        Ok(())
    }
}
