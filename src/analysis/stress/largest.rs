//! Measures a solution on the largest inputs that a description allows.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::trial::{Counterexample, Stress, hash_of};
use crate::base::content::Content;
use crate::exec::process::Worker;
use crate::judge::{Feedback, Ruling, Trial};
use crate::model::corpus::Contents;
use crate::problem::roles::Description;

/// So many inputs of one shape are offered to the validators.
const OFFERS: u64 = 4;

pub struct Measurement {
    pub shape: String,
    /// Nothing says whether its output is right, so it is AC if it ended well within the limits.
    pub run: Counterexample,
}

/// Runs one input at a time, so that nothing else competes with it. It goes on while `on_run` says so,
/// and gives the shapes of which no valid input was found.
pub fn measure_largest(
    stress: &Stress,
    description: &dyn Description,
    seed: u64,
    mut on_run: impl FnMut(Measurement) -> Result<bool>,
) -> Result<Vec<String>> {
    let shapes = description.shapes();
    let mut seen = HashSet::new();
    let mut missing = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        let run = stress.pool.with_worker(|worker| {
            let Some(input) = valid_input(stress, description, (index, seed), worker)? else {
                missing.push(shape.clone());
                return Ok(None);
            };
            let is_new = seen.insert(hash_of(input.in_memory().unwrap_or_default()));
            is_new.then(|| measure(stress, input, worker)).transpose()
        })?;
        if let Some(run) = run
            && !on_run(Measurement {
                shape: shape.clone(),
                run,
            })?
        {
            break;
        }
    }
    if missing.len() == shapes.len() {
        bail!(
            "no full-size input was found that is valid; give each count its true greatest value \
             in the input format, and add what a validator demands"
        );
    }
    Ok(missing)
}

fn valid_input(
    stress: &Stress,
    description: &dyn Description,
    (shape, seed): (usize, u64),
    worker: &mut Worker,
) -> Result<Option<Content>> {
    for offer in 0..OFFERS {
        let Some(input) = description.largest(shape, seed.wrapping_add(offer))? else {
            break;
        };
        let input = Content::Memory(input);
        if stress.objection(worker, &input)?.is_none() {
            return Ok(Some(input));
        }
    }
    Ok(None)
}

fn measure(stress: &Stress, input: Content, worker: &mut Worker) -> Result<Counterexample> {
    let contents = Contents {
        input,
        answer: None,
    };
    let mut judgement = stress
        .judge
        .judge(worker, Trial::of(&contents, stress.rules()))?;
    if let Feedback::NoAnswer(None) = judgement.ruling.feedback {
        judgement.ruling = Ruling::ACCEPTED;
    }
    let run = Counterexample {
        contents,
        judgement,
    };
    stress.refuse_void(&run)?;
    Ok(run)
}
