//! Records which cases and which inputs catch each mutant.

use std::ops::Range;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use parking_lot::Mutex;

use super::inputs::{Candidate, LARGEST_ORDINARY};
use super::mutants::{MutantResult, Mutants, OriginalRun};
use crate::analysis::harness::Harness;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::Pool;

/// A mutant is tried no more once this many inputs have caught it, or a third as many if a stored case
/// does, or once this many have had to stop it.
const ENOUGH_CATCHES: usize = 24;
const ENOUGH_STOPS: usize = 3;
/// An input is costly if the original takes this much longer than eight times its quickest run.
const COSTLY: Duration = Duration::from_millis(40);
const LARGEST_BATCH: usize = 64;

#[derive(Clone, Default)]
pub struct MutantRecord {
    /// Whether a stored case catches it.
    pub is_caught: bool,
    /// The candidates on which it fails.
    pub failures: Vec<(usize, MutantResult)>,
    /// The number of candidates that it has been offered.
    pub offers: usize,
}

impl MutantRecord {
    fn is_open(&self) -> bool {
        let stops = self
            .failures
            .iter()
            .filter(|(_, outcome)| *outcome == MutantResult::Stopped);
        self.failures.len()
            < if self.is_caught {
                ENOUGH_CATCHES / 3
            } else {
                ENOUGH_CATCHES
            }
            && stops.count() < ENOUGH_STOPS
    }
}

pub struct Table<'a> {
    harness: &'a Harness<'a>,
    mutants: &'a Mutants<'a>,
    /// There is one for each mutant.
    pub records: Vec<MutantRecord>,
    /// The number of candidates that have been tried on every mutant that was due.
    pub tried: usize,
    /// The least time that the original has taken.
    quickest: Duration,
}

/// Does `work` for each index, until the pool's time is up.
pub fn for_each(
    pool: &Pool,
    indices: Range<usize>,
    work: impl Fn(&mut Worker, usize) -> Result<()> + Sync,
) -> Result<()> {
    pool.find_first(
        indices,
        || false,
        |worker, index| work(worker, index).map(|()| None::<()>),
    )
    .map(drop)
}

impl<'a> Table<'a> {
    pub fn new(harness: &'a Harness<'a>, mutants: &'a Mutants<'a>) -> Self {
        Self {
            harness,
            mutants,
            records: vec![MutantRecord::default(); mutants.list.len()],
            tried: 0,
            quickest: Duration::MAX,
        }
    }

    pub fn survivors(&self) -> Vec<usize> {
        (0..self.records.len())
            .filter(|&mutant| !self.records[mutant].is_caught)
            .collect()
    }

    /// Tries the stored cases, the smallest first. A mutant may be called uncaught only after all of them.
    pub fn try_cases(&mut self, pool: &Pool, on_case: impl Fn()) -> Result<()> {
        let (problem, mutants) = (self.harness.problem(), self.mutants);
        let mut cases: Vec<_> = problem.selected_cases().collect();
        cases.sort_by_cached_key(|case| case.input.size());
        for (done, case) in cases.iter().enumerate() {
            let contents = case.open().map_err(|reason| anyhow!(reason))?;
            if contents.answer.is_none() {
                bail!(
                    "{} has no answer; write {}, or let `casecheck --bless` write it",
                    case.input.name(),
                    case.answer.name()
                );
            }
            let trial = Trial::of(&contents, problem.rules.of(case));
            let survivors = self.survivors();
            let caught = Mutex::new(Vec::new());
            let attempt = || {
                let baseline = pool.with_worker(|worker| mutants.run_original(worker, trial))?.map_err(|verdict| {
                    anyhow!("the reference gets {verdict} on {}, so it may not be right; fix it or that case, or name the problem's --checker", case.id)
                })?;
                for_each(pool, 0..survivors.len(), |worker, place| {
                    let outcome = mutants.try_on(worker, survivors[place], trial, &baseline)?;
                    caught.lock().extend(
                        outcome
                            .filter(|outcome| *outcome != MutantResult::Passes)
                            .map(|_| survivors[place]),
                    );
                    Ok(())
                })
            };
            let result = attempt();
            if pool.cancel.is_requested() {
                bail!(
                    "the time ran out after {done} of the {} cases; give a longer --duration",
                    cases.len()
                );
            }
            result?;
            caught
                .into_inner()
                .into_iter()
                .for_each(|mutant| self.records[mutant].is_caught = true);
            on_case();
        }
        Ok(())
    }

    /// Tries some of the candidates, on the mutants that a stored case catches or on the others.
    /// The set of mutants to try changes only between batches, so that the table is
    /// the same at any `--jobs`.
    pub fn try_candidates(
        &mut self,
        pool: &Pool,
        candidates: &[Candidate],
        mut rest: Range<usize>,
        are_caught: bool,
        on_input: impl Fn() + Sync,
    ) -> Result<()> {
        let mutants = self.mutants;
        while !rest.is_empty() && !pool.cancel.is_requested() {
            let size = if candidates[rest.start].shape.is_some() {
                1
            } else {
                (rest.start / 4).clamp(4, LARGEST_BATCH)
            };
            let batch = rest.start..rest.end.min(rest.start + size);
            rest.start = batch.end;
            let is_due = |&mutant: &usize| {
                self.records[mutant].is_open() && self.records[mutant].is_caught == are_caught
            };
            let due: Vec<_> = (0..self.records.len()).filter(is_due).collect();
            let trial = |index: usize| Trial::of(&candidates[index].contents, self.harness.rules());
            let baselines: Vec<_> = batch.clone().map(|_| OnceLock::new()).collect();
            let failures = Mutex::new(Vec::new());
            for_each(
                pool,
                0..if due.is_empty() { 0 } else { batch.len() },
                |worker, place| {
                    if let Ok(baseline) =
                        mutants.run_original(worker, trial(batch.start + place))?
                    {
                        _ = baselines[place].set(baseline);
                    }
                    Ok(())
                },
            )?;
            let times = baselines
                .iter()
                .flat_map(OnceLock::get)
                .map(|baseline| baseline.time);
            self.quickest = times.fold(self.quickest, Duration::min);
            // A costly input is spent only on the mutants that may need it.
            let is_worth = |place: usize, baseline: &OriginalRun, mutant: usize| {
                let is_costly = candidates[batch.start + place].input().len() > LARGEST_ORDINARY
                    || baseline.time > self.quickest * 8 + COSTLY;
                let record = &self.records[mutant];
                !is_costly
                    || (mutants.list[mutant].needs_size
                        && record.failures.is_empty()
                        && !record.is_caught)
            };
            for_each(pool, 0..batch.len() * due.len(), |worker, pair| {
                let (place, mutant) = (pair / due.len(), due[pair % due.len()]);
                if let Some(baseline) = baselines[place].get()
                    && is_worth(place, baseline, mutant)
                    && let Some(outcome) =
                        mutants.try_on(worker, mutant, trial(batch.start + place), baseline)?
                    && outcome != MutantResult::Passes
                {
                    failures.lock().push((batch.start + place, mutant, outcome));
                }
                Ok(())
            })?;
            let mut failures = failures.into_inner();
            failures.sort_by_key(|&(candidate, ..)| candidate);
            for (candidate, mutant, outcome) in failures {
                self.records[mutant].failures.push((candidate, outcome));
            }
            due.iter()
                .for_each(|&mutant| self.records[mutant].offers += batch.len());
            if !are_caught && !pool.cancel.is_requested() {
                let is_tried = |baseline: &&OnceLock<_>| due.is_empty() || baseline.get().is_some();
                self.tried += baselines.iter().filter(is_tried).count();
            }
            batch.for_each(|_| on_input());
        }
        Ok(())
    }
}
