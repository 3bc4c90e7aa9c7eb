//! Runs every solution on its cases in one pool, and hands on the results in order.

mod delivery;
mod job;
mod pass_cache;
mod pool;
mod schedule;
mod sharding;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use parking_lot::Mutex;

use delivery::OrderedDelivery;
pub use job::Job;
pub use pool::{Pool, SearchEnd};
use schedule::{Schedule, Step, Workload};
pub use sharding::keep_share;

use crate::base::cancel::Cancelled;
use crate::judge::{Judge, JudgeOptions, JudgedCase};
use crate::problem::Solver;

/// The built-in solver takes microseconds, so its cases are claimed many at a time.
const BUILTIN_BATCH: usize = 128;

pub struct Runner<'a, 'task> {
    pub pool: &'a Pool,
    pub jobs: &'a [Job<'task>],
    pub options: JudgeOptions,
}

impl Runner<'_, '_> {
    /// Runs the jobs, and gives the errors that cut any of them short.
    ///
    /// `record` is given each judged case on its worker, with the index of its job. `deliver` then
    /// gets the records in the jobs' order, up to the first for which `is_last` holds.
    pub fn run<T: Send>(
        &self,
        record: impl Fn(usize, &Judge, JudgedCase) -> Result<T> + Sync,
        is_last: impl Fn(&T) -> bool + Sync,
        deliver: impl FnMut(usize, T) + Send,
    ) -> Vec<String> {
        let schedule = Schedule::new(self.jobs.iter().map(|job| self.workload(job)));
        let cancel = self.pool.cancel.child();
        let delivery = Mutex::new(OrderedDelivery::new(deliver, &is_last, &cancel));
        let errors = Mutex::new(BTreeMap::new());
        let submit = |job, span: Range<usize>, records| {
            let first = schedule.first_position(job);
            delivery
                .lock()
                .submit(job, first + span.start..first + span.end, records);
        };
        let abandon = |job, error: anyhow::Error| {
            if !error.is::<Cancelled>() && !cancel.is_requested() {
                errors.lock().entry(job).or_insert(format!("{error:#}"));
            }
            submit(job, schedule.abandon(job), Vec::new());
        };

        self.pool.on_each_worker(&cancel, |worker| {
            while let Some(step) = schedule.next(&cancel) {
                match step {
                    Step::Build { job } => match self.jobs[job].build(self.options, worker) {
                        Ok(()) => schedule.mark_built(job),
                        Err(error) => abandon(job, error),
                    },
                    Step::Judge { job, span } => {
                        let mut records = Vec::with_capacity(span.len());
                        let judged =
                            self.jobs[job].judge_each(worker, span.clone(), |judge, judged| {
                                records.push(record(job, judge, judged)?);
                                Ok(())
                            });
                        if records.iter().any(&is_last) {
                            schedule.close_from(job);
                        }
                        submit(job, span, records);
                        if let Err(error) = judged {
                            abandon(job, error);
                        }
                    }
                }
            }
        });
        delivery.into_inner().flush();
        // All the solutions of a problem fail alike if its checker does.
        let mut errors: Vec<_> = errors.into_inner().into_values().collect();
        let unsaved = self.jobs.iter().filter_map(|job| job.save_passes().err());
        errors.extend(unsaved.map(|error| format!("{error:#}")));
        errors.dedup();
        errors
    }

    fn workload(&self, job: &Job) -> Workload {
        let is_instant =
            matches!(job.solution.solver, Solver::Builtin(_)) && job.task.problem.checker.is_none();
        let largest_batch = if is_instant { BUILTIN_BATCH } else { 1 };
        Workload {
            cases: job.cases.len(),
            batch: (job.cases.len() / (4 * self.pool.size())).clamp(1, largest_batch),
        }
    }
}
