//! Runs every solution on its cases in one pool, and hands on the results in order.

mod pool;
mod schedule;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

pub use pool::Pool;
use schedule::{Schedule, Step};

use crate::cancel::{Cancel, Cancelled};
use crate::judge::{Judge, Judgement, Options, Referees};
use crate::limits::Limits;
use crate::plan::{Problem, Solution, Solver};
use crate::process::Worker;

/// The built-in solver takes microseconds, so its cases are claimed many at a time.
const BUILTIN_BATCH: usize = 128;

/// A problem with its checker and interactor, which the first solution to need them builds.
pub struct Contest<'a> {
    pub suite: &'a Problem,
    pub limits: Limits,
    referees: OnceLock<Result<Referees, String>>,
}

impl<'a> Contest<'a> {
    pub fn new(suite: &'a Problem) -> Self {
        Self {
            suite,
            limits: suite.limits,
            referees: OnceLock::new(),
        }
    }

    pub fn referees(&self, worker: &mut Worker) -> Result<&Referees> {
        let build = || Referees::build(self.suite, worker).map_err(|error| format!("{error:#}"));
        self.referees
            .get_or_init(build)
            .as_ref()
            .map_err(|error| anyhow!("{error}"))
    }
}

/// One solution on some cases of one problem.
pub struct Entry<'a> {
    pub contest: &'a Contest<'a>,
    pub entrant: Solution,
    /// Indices into the suite's cases, in the order in which they run.
    pub cases: Vec<usize>,
    /// Set once the solution is built.
    pub judge: OnceLock<Judge<'a>>,
}

impl<'a> Entry<'a> {
    pub fn new(contest: &'a Contest<'a>, entrant: Solution, cases: Vec<usize>) -> Self {
        Self {
            contest,
            entrant,
            cases,
            judge: OnceLock::new(),
        }
    }

    fn prepare(&self, options: Options, worker: &mut Worker) -> Result<()> {
        let judge = Judge::new(
            self.contest.suite,
            self.contest.referees(worker)?,
            &self.entrant.solver,
            self.contest.limits,
            options,
            worker,
        )?;
        self.judge.get_or_init(|| judge);
        Ok(())
    }
}

/// What is made of each judgement, on the worker that gave it.
pub trait Recorder: Sync {
    type Record: Send;

    fn record(&self, entry: &Entry, case: usize, judgement: Judgement) -> Self::Record;

    /// Whether the run is to end with this record.
    fn is_last(&self, record: &Self::Record) -> bool;
}

/// Gives `deliver` each record in the entries' order, and gives back the errors that cut entries short.
pub fn run<R: Recorder>(
    pool: &Pool,
    entries: &[Entry],
    options: Options,
    recorder: &R,
    deliver: impl FnMut(usize, R::Record) + Send,
) -> Vec<String> {
    let batch = |entry: &Entry| match matches!(entry.entrant.solver, Solver::Builtin(_))
        && entry.contest.suite.checker.is_none()
    {
        true => (entry.cases.len() / (4 * pool.jobs())).clamp(1, BUILTIN_BATCH),
        false => 1,
    };
    let schedule = Schedule::new(
        entries
            .iter()
            .map(|entry| (entry.cases.len(), batch(entry))),
    );
    let cancel = pool.cancel.child();
    let dispatcher = Mutex::new(Dispatcher {
        recorder,
        deliver,
        waiting: BTreeMap::new(),
        next: 0,
        cancel: &cancel,
        has_ended: false,
    });
    let errors = Mutex::new(BTreeMap::new());
    let submit = |entry, span: Range<usize>, records| {
        let first = schedule.first_position(entry);
        dispatcher
            .lock()
            .submit(entry, first + span.start..first + span.end, records);
    };
    let abandon = |entry: usize, error: anyhow::Error| {
        if !error.is::<Cancelled>() && !cancel.is_requested() {
            errors.lock().entry(entry).or_insert(format!("{error:#}"));
        }
        submit(entry, schedule.abandon(entry), Vec::new());
    };
    pool.on_each_worker(&cancel, |worker| {
        while let Some((index, step)) = schedule.next(&cancel) {
            let entry = &entries[index];
            let Step::Judge(span) = step else {
                match entry.prepare(options, worker) {
                    Ok(()) => schedule.mark_built(index),
                    Err(error) => abandon(index, error),
                }
                continue;
            };
            let mut records = Vec::with_capacity(span.len());
            let judged = entry.cases[span.clone()].iter().try_for_each(|&case| {
                let judge = entry.judge.get().ok_or(Cancelled)?;
                records.push(recorder.record(entry, case, judge.judge_case(worker, case)?));
                Ok(())
            });
            if records.iter().any(|record| recorder.is_last(record)) {
                schedule.close_from(index);
            }
            submit(index, span, records);
            judged.unwrap_or_else(|error| abandon(index, error));
        }
    });
    dispatcher.into_inner().flush();
    let mut errors: Vec<_> = errors.into_inner().into_values().collect();
    errors.dedup();
    errors
}

/// Holds records back until all those before them have come, so that the order is the same at any `--jobs`.
struct Dispatcher<'a, R: Recorder, D> {
    recorder: &'a R,
    deliver: D,
    /// By the position at which each batch starts: where it ends, its entry and its records.
    waiting: BTreeMap<usize, (usize, usize, Vec<R::Record>)>,
    next: usize,
    cancel: &'a Cancel,
    has_ended: bool,
}

impl<R: Recorder, D: FnMut(usize, R::Record)> Dispatcher<'_, R, D> {
    fn submit(&mut self, entry: usize, span: Range<usize>, records: Vec<R::Record>) {
        if !span.is_empty() {
            self.waiting.insert(span.start, (span.end, entry, records));
        }
        while let Some((end, entry, records)) = self.waiting.remove(&self.next) {
            self.next = end;
            self.pass_on(entry, records);
        }
    }

    /// After an interrupt, what ran is reported even if something before it did not.
    fn flush(mut self) {
        for (_, entry, records) in std::mem::take(&mut self.waiting).into_values() {
            self.pass_on(entry, records);
        }
    }

    fn pass_on(&mut self, entry: usize, records: Vec<R::Record>) {
        for record in records {
            if self.has_ended {
                return;
            }
            self.has_ended = self.recorder.is_last(&record);
            (self.deliver)(entry, record);
            if self.has_ended {
                self.cancel.request();
            }
        }
    }
}
