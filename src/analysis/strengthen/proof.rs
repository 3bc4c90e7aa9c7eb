//! Finds a small input on which a mutant really fails.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;

use super::inputs::Candidate;
use super::mutants::{MutantResult, Mutants};
use super::report::{Status, StrengthReport};
use super::table::{self, MutantRecord, Table};
use crate::analysis::harness::Harness;
use crate::analysis::stress::hash_of;
use crate::base::content::Content;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::judge::runner::Pool;
use crate::model::corpus::Contents;

/// The share of the duration by whose end shrinking is over. The rest is for proving time-outs.
const FOR_SHRINKING: f64 = 0.95;
/// Shrinking one input tries at most this many others.
const MOST_TRIES: usize = 300;
const REFERENCE_TIME: Duration = Duration::from_secs(2);

pub struct Prover<'a> {
    pub harness: &'a Harness<'a>,
    pub mutants: &'a Mutants<'a>,
    pub candidates: &'a [Candidate],
}

impl Prover<'_> {
    /// Marks the mutants that really fail on some input, and shrinks the shortest input of each line.
    /// `until` gives the pool for a step that ends at a share of the duration.
    pub fn prove(
        &self,
        report: &mut StrengthReport,
        table: &Table,
        until: impl Fn(f64) -> Pool,
    ) -> Result<()> {
        let mut open: Vec<_> = (0..table.records.len())
            .filter(|&mutant| {
                report.mutants[mutant].status == Status::Undecided
                    && !table.records[mutant].failures.is_empty()
            })
            .collect();
        // It takes a whole time limit to prove that a mutant is too slow, so those come last.
        let is_slow = |mutant: &usize| {
            table.records[*mutant]
                .failures
                .iter()
                .all(|(_, outcome)| *outcome == MutantResult::Stopped)
        };
        let slow = Vec::from_iter(open.extract_if(.., |mutant| is_slow(mutant)));
        let proofs = Mutex::new(BTreeMap::new());
        let confirm = |pool: &Pool, mutants: &[usize]| {
            table::for_each(pool, 0..mutants.len(), |worker, place| {
                let input = self.confirm(worker, mutants[place], &table.records[mutants[place]])?;
                proofs
                    .lock()
                    .extend(input.map(|input| (mutants[place], input.to_vec())));
                Ok(())
            })
        };
        confirm(&self.harness.pool, &open)?;
        let mut shortest: Vec<_> = proofs
            .lock()
            .iter()
            .map(|(&mutant, input)| (report.mutants[mutant].line, input.len(), mutant))
            .collect();
        shortest.sort_unstable();
        shortest.dedup_by(|later, first| later.0 == first.0 && first.0 > 0);
        table::for_each(&until(FOR_SHRINKING), 0..shortest.len(), |worker, place| {
            let mutant = shortest[place].2;
            let input = proofs.lock()[&mutant].clone();
            let smaller = self.shrink(worker, mutant, &input);
            proofs
                .lock()
                .extend(smaller.map(|smaller| (mutant, smaller)));
            Ok(())
        })?;
        confirm(&until(1.0), &slow)?;
        for (mutant, input) in proofs.into_inner() {
            report.mutants[mutant].status = Status::Uncaught;
            report.mutants[mutant].input = Some(String::from_utf8_lossy(&input).into_owned());
        }
        Ok(())
    }

    /// Returns the shortest candidate that caught a mutant, if the mutant also fails it in a cold run under the
    /// problem's limits.
    fn confirm(
        &self,
        worker: &mut Worker,
        mutant: usize,
        record: &MutantRecord,
    ) -> Result<Option<&[u8]>> {
        let rank = |(candidate, outcome): &&(usize, MutantResult)| {
            (
                *outcome == MutantResult::Stopped,
                self.candidates[*candidate].input().len(),
            )
        };
        let Some(shortest) = record
            .failures
            .iter()
            .min_by_key(rank)
            .map(|(candidate, _)| &self.candidates[*candidate])
        else {
            return Ok(None);
        };
        let trial = Trial::of(&shortest.contents, self.harness.rules());
        Ok(self
            .mutants
            .really_fails(worker, mutant, trial)?
            .then(|| shortest.input()))
    }

    /// Returns a smaller input on which the mutant is wrong, if it finds one before the worker's time is up.
    fn shrink(&self, worker: &mut Worker, mutant: usize, input: &[u8]) -> Option<Vec<u8>> {
        let shrinker = self.harness.problem().roles.shrinker.as_ref()?;
        let (mut smallest, mut tried) = (None::<Vec<u8>>, HashSet::new());
        'shrinking: loop {
            let steps = shrinker.steps(smallest.as_deref().unwrap_or(input));
            for smaller in (0..steps.count()).filter_map(|step| steps.input(step)) {
                if tried.len() >= MOST_TRIES || worker.cancel.is_requested() {
                    break;
                }
                if tried.insert(hash_of(&smaller))
                    && self.is_wrong(worker, mutant, &smaller).unwrap_or(false)
                {
                    smallest = Some(smaller);
                    continue 'shrinking;
                }
            }
            return smallest;
        }
    }

    fn is_wrong(&self, worker: &mut Worker, mutant: usize, input: &[u8]) -> Result<bool> {
        let input = Content::Memory(input.to_vec());
        if self.harness.objection(worker, &input)?.is_some() {
            return Ok(false);
        }
        let Ok(answer) = self.harness.answer(worker, &input, REFERENCE_TIME)? else {
            return Ok(false);
        };
        let contents = Contents { input, answer };
        let trial = Trial::of(&contents, self.harness.rules());
        let Ok(baseline) = self.mutants.run_original(worker, trial)? else {
            return Ok(false);
        };
        Ok(
            self.mutants.try_on(worker, mutant, trial, &baseline)? == Some(MutantResult::Wrong)
                && self.mutants.really_fails(worker, mutant, trial)?,
        )
    }
}
