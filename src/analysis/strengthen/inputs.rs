//! Makes the valid inputs, with their answers, from which new cases are chosen.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use crate::analysis::harness::Harness;
use crate::analysis::stress::{Budget, Patience, Search, hash_of};
use crate::base::content::Content;
use crate::base::text::tokens;
use crate::exec::process::Worker;
use crate::judge::runner::Pool;
use crate::model::corpus::Contents;
use crate::problem::Problem;
use crate::problem::roles::{Description, SizeClass};

/// No ordinary input or its answer has more bytes than this, since every mutant may be run on it.
pub const LARGEST_ORDINARY: usize = 40_000;
const PATIENCE: Patience = Patience {
    short: Duration::from_millis(500),
    long: Duration::from_secs(2),
};
/// Many draws are repeats, or are dropped by a validator.
const DRAWS_FOR_EACH: usize = 8;
const FEW_INPUTS: usize = 60;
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

/// Draws as `stress` does. After `time` it stops once it has a few inputs, and at the latest when the
/// pool does. It fails if too few are valid and answered to show anything.
pub fn ordinary(
    harness: &Harness,
    pool: &Pool,
    time: Duration,
    seed: u64,
    wanted: usize,
) -> Result<Vec<Candidate>> {
    let started = Instant::now();
    let budget = Budget {
        runs: DRAWS_FOR_EACH * wanted,
        duration: None,
        patience: PATIENCE,
        largest: SizeClass::UpTo3000,
    };
    let mut search = Search::new(harness, seed, budget, None)?;
    let found = Mutex::new(BTreeMap::new());
    search.run(pool, |tried| {
        let mut found = found.lock();
        let is_over =
            found.len() >= wanted || (found.len() >= FEW_INPUTS && started.elapsed() > time);
        let answer = tried
            .run
            .contents
            .answer
            .as_ref()
            .and_then(Content::in_memory);
        if answer
            .is_some_and(|answer| answer.len().max(tried.run.input().len()) <= LARGEST_ORDINARY)
        {
            let copy = |content: &Content| {
                Content::Memory(content.in_memory().unwrap_or_default().to_vec())
            };
            let Contents { input, answer } = &tried.run.contents;
            found.insert(
                tried.index,
                Candidate {
                    contents: Contents {
                        input: copy(input),
                        answer: answer.as_ref().map(copy),
                    },
                    shape: None,
                },
            );
        }
        is_over.then_some(tried)
    })?;
    search.conclude()?;
    // The first inputs of a series are all tiny, and the time may not reach the last.
    let mut found: Vec<_> = found.into_inner().into_values().take(wanted).collect();
    found.sort_by_cached_key(|candidate| hash_of(candidate.input()));
    Ok(found)
}

/// Drops the candidates whose input is that of a stored case, or of an earlier candidate.
pub fn only_new(
    mut candidates: Vec<Candidate>,
    earlier: &[Candidate],
    problem: &Problem,
) -> Result<Vec<Candidate>> {
    let key = |input: &[u8]| hash_of(&Vec::from_iter(tokens::split(input)).join(&b' '));
    let longest = candidates
        .iter()
        .map(|candidate| candidate.input().len())
        .max()
        .unwrap_or(0);
    let mut seen: HashSet<_> = earlier
        .iter()
        .map(|candidate| key(candidate.input()))
        .collect();
    for contents in problem.selected_cases().flat_map(|case| case.open()) {
        seen.insert(key(&contents.input.head(2 * longest + 2)?));
    }
    candidates.retain(|candidate| seen.insert(key(candidate.input())));
    Ok(candidates)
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
                seen.lock().insert(hash_of(candidate.input()));
                found
                    .lock()
                    .insert(shapes.iter().position(|(own, _)| own == index), candidate);
            }
            Ok(None)
        };
        pool.find_first(0..batch.len(), || false, make)?;
    }
    Ok(found.into_inner().into_values().collect())
}
