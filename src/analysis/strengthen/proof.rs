//! Finds a small input on which a mutant really fails.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::inputs::Candidate;
use super::mutants::{MutantResult, Mutants};
use super::table::MutantRecord;
use crate::analysis::harness::Harness;
use crate::analysis::stress::hash_of;
use crate::base::content::Content;
use crate::exec::process::Worker;
use crate::judge::Trial;
use crate::model::corpus::Contents;

/// Shrinking one input tries at most this many others.
const MOST_TRIES: usize = 300;
const REFERENCE_TIME: Duration = Duration::from_secs(2);

pub struct Prover<'a> {
    pub harness: &'a Harness<'a>,
    pub mutants: &'a Mutants<'a>,
    pub candidates: &'a [Candidate],
}

impl Prover<'_> {
    /// Returns the shortest candidate that caught a mutant, if the mutant also fails it in a cold run under the
    /// problem's limits.
    pub fn confirm(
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
    pub fn shrink(&self, worker: &mut Worker, mutant: usize, input: &[u8]) -> Option<Vec<u8>> {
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
