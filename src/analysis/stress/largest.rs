//! Measures a solution on the largest inputs that a description allows.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Result, bail};

use super::seed_inputs::hash_of;
use crate::analysis::harness::{Harness, JudgedInput};
use crate::base::cancel;
use crate::base::content::Content;
use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::model::corpus::Contents;
use crate::model::note::Note;
use crate::problem::roles::Description;

/// This many inputs of one shape are offered to the validators.
const OFFERS: u64 = 4;

pub struct Measurement {
    pub shape: String,
    /// Nothing says whether its output is right, so it is AC if it ended well within the limits.
    pub run: JudgedInput,
}

/// The most demanding of the inputs.
#[derive(Default)]
pub struct Worst {
    /// The first run that failed, or else the slowest.
    pub run: Option<Measurement>,
    /// The peak memory of all runs, with its shape.
    pub memory: Option<(u64, String)>,
}

impl Measurement {
    pub fn time(&self) -> Duration {
        self.run.judgement.usage().time()
    }
}

/// Runs one input at a time, so that nothing else competes with it, and stops at the first failure.
pub fn measure(
    harness: &Harness,
    description: &dyn Description,
    seed: u64,
    on_run: impl Fn(&Measurement),
) -> Result<Worst> {
    let shapes = description.shapes();
    let (mut seen, mut missing, mut worst) = (HashSet::new(), Vec::new(), Worst::default());
    for (index, shape) in shapes
        .iter()
        .enumerate()
        .take_while(|_| !cancel::is_interrupted())
    {
        let run = harness.pool.with_worker(|worker| {
            let Some(input) = valid_input(harness, description, (index, seed), worker)? else {
                missing.push(shape);
                return Ok(None);
            };
            let is_new = seen.insert(hash_of(input.in_memory().unwrap_or_default()));
            is_new
                .then(|| run_alone(harness, input, worker))
                .transpose()
        })?;
        let Some(run) = run else { continue };
        let (memory, has_failed) = (
            run.judgement.usage().memory,
            run.judgement.verdict() != Verdict::Ac,
        );
        let measurement = Measurement {
            shape: shape.clone(),
            run,
        };
        on_run(&measurement);
        worst.memory = worst
            .memory
            .max(memory.map(|memory| (memory, shape.clone())));
        if has_failed
            || worst
                .run
                .as_ref()
                .is_none_or(|worst| worst.time() < measurement.time())
        {
            worst.run = Some(measurement);
        }
        if has_failed {
            break;
        }
    }
    if missing.len() == shapes.len() {
        bail!(
            "no full-size input was found that is valid; give each count its true greatest value \
             in the input format, and add what a validator demands"
        );
    }
    if !missing.is_empty() {
        let message = format!(
            "no valid input was found of these shapes: {}",
            phrase::listed(missing)
        );
        harness.notes().add(Note::new("shapes-not-made", message));
    }
    Ok(worst)
}

fn valid_input(
    harness: &Harness,
    description: &dyn Description,
    (shape, seed): (usize, u64),
    worker: &mut Worker,
) -> Result<Option<Content>> {
    for offer in 0..OFFERS {
        let Some(input) = description.largest(shape, seed.wrapping_add(offer))? else {
            break;
        };
        let input = Content::Memory(input);
        if harness.objection(worker, &input)?.is_none() {
            return Ok(Some(input));
        }
    }
    Ok(None)
}

fn run_alone(harness: &Harness, input: Content, worker: &mut Worker) -> Result<JudgedInput> {
    let run = harness.run(
        worker,
        Contents {
            input,
            answer: None,
        },
    )?;
    harness.refuse_void(&run)?;
    Ok(run)
}
