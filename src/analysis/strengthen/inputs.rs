//! Makes the valid inputs, with their answers, from which new cases are chosen.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;

use crate::analysis::harness::Harness;
use crate::analysis::stress::{Budget, Patience, Search, hash_of};
use crate::base::content::Content;
use crate::exec::process::Worker;
use crate::judge::runner::Pool;
use crate::model::corpus::Contents;
use crate::problem::roles::{Description, SizeClass};

/// No ordinary input or its answer has more bytes than this, since every mutant may be run on it.
pub const LARGEST_ORDINARY: usize = 40_000;
const PATIENCE: Patience = Patience {
    short: Duration::from_millis(500),
    long: Duration::from_secs(2),
};
const MOST_SHAPES: usize = 8;

pub struct Candidate {
    pub contents: Contents,
    /// What marks it, if it is of full size.
    pub shape: Option<String>,
}

impl Candidate {
    pub fn input(&self) -> &[u8] {
        self.contents.input.in_memory().unwrap_or_default()
    }

    /// An answer that is too long to be in memory is taken to be like no other.
    pub fn hash_of_answer(&self) -> u64 {
        hash_of(
            self.contents
                .answer
                .as_ref()
                .and_then(Content::in_memory)
                .unwrap_or(self.input()),
        )
    }
}

/// Draws as `stress` does. It fails if too few inputs are valid and answered to show anything.
pub fn ordinary(harness: &Harness, pool: &Pool, seed: u64, draws: usize) -> Result<Vec<Candidate>> {
    let budget = Budget {
        runs: draws,
        duration: None,
        patience: PATIENCE,
        largest: SizeClass::UpTo3000,
    };
    let mut search = Search::new(harness, seed, budget, None)?;
    let found = Mutex::new(BTreeMap::new());
    search.run(pool, |tried| {
        let run = tried.run;
        if run
            .contents
            .answer
            .as_ref()
            .and_then(Content::in_memory)
            .is_some_and(|answer| answer.len().max(run.input().len()) <= LARGEST_ORDINARY)
        {
            found.lock().insert(
                tried.index,
                Candidate {
                    contents: run.contents,
                    shape: None,
                },
            );
        }
        None
    })?;
    search.conclude()?;
    let mut seen = HashSet::new();
    Ok(found
        .into_inner()
        .into_values()
        .filter(|candidate| seen.insert(candidate.input().to_vec()))
        .collect())
}

/// Makes inputs of several shapes, as far as they are valid and the reference answers them in time.
pub fn full_size(
    harness: &Harness,
    pool: &Pool,
    description: &dyn Description,
    seed: u64,
) -> Result<Vec<Candidate>> {
    let mut shapes: Vec<_> = description.shapes().into_iter().enumerate().collect();
    // The first two are plain, and the last are those that are particular to the problem.
    let first_others = 2.min(shapes.len());
    shapes[first_others..].reverse();
    let (found, seen) = (Mutex::new(BTreeMap::new()), Mutex::new(HashSet::new()));
    for batch in shapes
        .chunks(MOST_SHAPES)
        .take_while(|_| seen.lock().len() < MOST_SHAPES / 2)
    {
        let make = |worker: &mut Worker, place: usize| {
            let (index, shape) = &batch[place];
            // A shape that would be over the limit for an input is left out.
            let Ok(Some(input)) = description.largest(*index, seed) else {
                return Ok(None::<()>);
            };
            let input = Content::Memory(input);
            if harness.objection(worker, &input)?.is_none()
                && let Ok(answer @ Some(_)) = harness.answer(worker, &input, Duration::MAX)?
            {
                let candidate = Candidate {
                    contents: Contents { input, answer },
                    shape: Some(shape.clone()),
                };
                seen.lock().insert(candidate.input().to_vec());
                found
                    .lock()
                    .insert(shapes.iter().position(|(own, _)| own == index), candidate);
            }
            Ok(None)
        };
        pool.find_first(0..batch.len(), || false, make)?;
    }
    let mut seen = seen.into_inner();
    Ok(found
        .into_inner()
        .into_values()
        .filter(|candidate| seen.remove(candidate.input()))
        .collect())
}
