//! Tests conditions on inputs that are made for it, on both sides of each.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::condition::FailureCondition;
use super::extraction::{FeatureSet, LARGEST_INPUT};
use super::output_mismatch::Mismatch;
use super::table::{Observed, Row, Table, Values};
use crate::analysis::harness::{Harness, JudgedInput};
use crate::base::content::{Content, Form};
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::runner::Pool;
use crate::judge::{Judge, JudgeOptions};
use crate::model::corpus::{Case, Contents};
use crate::problem::Passes;
use crate::problem::roles::{Draw, Feature, Generator, SizeClass};

/// No run on a fresh input takes longer than this.
pub const LONGEST_RUN: Duration = Duration::from_secs(1);
/// In each round, this many inputs of each size are made, if the generator has sizes.
const DRAWS: [(SizeClass, usize); 7] = [
    (SizeClass::UpTo6, 14),
    (SizeClass::UpTo14, 10),
    (SizeClass::UpTo60, 2),
    (SizeClass::UpTo300, 1),
    (SizeClass::UpTo3000, 1),
    (SizeClass::UpTo30000, 1),
    (SizeClass::Full, 2),
];
/// A generator's indices are searched this far for an input of some size.
const LAST_INDEX: u64 = 50_000;
/// Of those inputs, this many are tried on each side of a condition.
const TRIED_ON_EACH_SIDE: usize = 4;

pub struct FreshInputs<'a> {
    harness: Harness<'a>,
    terms: FeatureSet<'a>,
    generator: Arc<dyn Generator>,
    /// Whether its time limit is less than the problem's.
    is_hurried: bool,
    /// The reference has failed on an input of this size, as a brute force does on a large one.
    too_large: usize,
}

struct Candidate {
    input: Content,
    size: usize,
    values: Values,
}

impl<'a> FreshInputs<'a> {
    /// Returns `None` if the problem has no generator whose inputs can be put in these terms, or if
    /// none of the failures could be seen on them.
    pub fn new(
        pool: &'a Pool,
        judge: &Judge<'a>,
        terms: FeatureSet<'a>,
        cases: &[(&Case, Observed)],
        time: Duration,
    ) -> Result<Option<Self>> {
        let problem = judge.task.problem;
        let is_plain_task = problem.interactor.is_none() && problem.judging.passes == Passes::One;
        // If the cases do not fit the description, neither does what is made of it.
        let is_of_other_terms =
            problem.roles.extractor.is_some() && !matches!(terms, FeatureSet::Described(_));
        if problem.roles.generator.is_none() || !is_plain_task || is_of_other_terms {
            return Ok(None);
        }
        pool.with_worker(|worker| {
            let hurried = judge.with_time_limit(judge.limits.time.min(LONGEST_RUN));
            let mut harness = Harness::new(pool.clone(), hurried);
            harness.build_reference(worker, JudgeOptions::default(), LONGEST_RUN)?;
            if let Some(references) = &harness.references
                && is_refuted(worker, &references.warm, cases)?
            {
                harness.references = None;
            }
            let needs_answer = |(_, observed): &(&Case, Observed)| {
                matches!(observed.verdict, Some(Verdict::Ac | Verdict::Wa))
            };
            if harness.references.is_none() && cases.iter().all(needs_answer) {
                return Ok(None);
            }
            harness.build_input_roles(worker)?;
            // The time starts only now, or a slow build would never be finished and kept.
            harness.pool = pool.for_at_most(time);
            Ok(harness.generator.clone().map(|generator| Self {
                harness,
                terms,
                generator,
                is_hurried: judge.limits.time > LONGEST_RUN,
                too_large: usize::MAX,
            }))
        })
    }

    /// Adds rows to the table. Where there is no condition yet, any inputs will do.
    pub fn try_round(
        &mut self,
        round: usize,
        table: &mut Table,
        conditions: &[Option<FailureCondition>],
    ) -> Result<()> {
        let mut candidates = self.draw(round, table)?;
        let mut chosen = Vec::new();
        for condition in conditions {
            for is_inside in [true, false] {
                chosen.extend(choose(
                    &mut candidates,
                    table,
                    condition.as_ref(),
                    is_inside,
                ));
            }
        }
        chosen.sort_by_key(|candidate| candidate.size);
        let failures = table.failures();
        let wants_answers = failures.contains(&Verdict::Wa);
        // What the smaller inputs show is of use even if the time runs out on a larger one.
        let attempt = |candidate| {
            self.harness
                .pool
                .with_worker(|worker| self.try_input(worker, candidate, wants_answers))
                .unwrap_or(None)
        };
        let outcomes: Vec<_> = self
            .harness
            .pool
            .install(|| chosen.par_iter().map(attempt).collect());
        for (candidate, outcome) in chosen.into_iter().zip(outcomes) {
            let Some((mut observed, of_answer)) = outcome else {
                continue;
            };
            if wants_answers && observed.verdict.is_none() && self.harness.references.is_some() {
                self.too_large = self.too_large.min(candidate.size);
            }
            // Under a shorter limit, a time-out says only that it is slow.
            if self.is_hurried
                && observed.verdict == Some(Verdict::Tle)
                && !failures.contains(&Verdict::Tle)
            {
                observed.verdict = None;
            }
            let mut values = candidate.values;
            table.add_values(&mut values, of_answer);
            table.rows.push(Row {
                values,
                observed,
                is_fresh: true,
            });
        }
        Ok(())
    }

    fn draw(&self, round: usize, table: &mut Table) -> Result<Vec<Candidate>> {
        let mut indices = Vec::new();
        for (size, count) in DRAWS {
            let of_size =
                (0..LAST_INDEX).filter(|&index| self.generator.effort(index).size == size);
            // The first inputs of a series are all tiny, so each round spreads out.
            let step = if size.is_small() { 17 } else { 1 };
            indices.extend(of_size.skip(round).step_by(step).take(count));
        }
        let drawn = self.harness.pool.map(indices.len(), |worker, place| {
            let draw = Draw {
                seed: 1 + 1000 * round as u64,
                index: indices[place],
                model: None,
                stays_near: false,
            };
            let Some(input) = self.generator.generate(worker, draw)? else {
                return Ok(None);
            };
            let size = input.bytes(LARGEST_INPUT + 1)?.len();
            let features = self.terms.of_input(&input, size as u64);
            Ok(features.map(|features| (input, size, features)))
        })?;
        let candidate = |(input, size, features)| Candidate {
            input,
            size,
            values: table.values(features),
        };
        Ok(drawn.into_iter().flatten().map(candidate).collect())
    }

    /// Returns its verdict and the features of its answer, unless it is not valid.
    fn try_input(
        &self,
        worker: &mut Worker,
        candidate: &Candidate,
        wants_answer: bool,
    ) -> Result<Option<(Observed, Vec<Feature>)>> {
        let Candidate { input, size, .. } = candidate;
        if self.harness.objection(worker, input)?.is_some() {
            return Ok(None);
        }
        let mut answer = None;
        if wants_answer && *size < self.too_large {
            answer = self
                .harness
                .answer(worker, input, LONGEST_RUN)?
                .unwrap_or(None);
        }
        let features = self.terms.of_answer(answer.as_ref());
        let input = input.copy(Form::Raw)?;
        let JudgedInput {
            contents,
            judgement,
        } = self.harness.run(worker, Contents { input, answer })?;
        let answer = contents.answer.as_ref();
        let verdict = judgement.verdict();
        let observed = Observed {
            verdict: (answer.is_some() || verdict != Verdict::Ac).then_some(verdict),
            mismatch: Mismatch::of(&judgement, answer),
        };
        Ok((!verdict.is_void()).then_some((observed, features)))
    }
}

/// Whether the reference is wrong on the smallest case that the solution passes. It would then make
/// failures of right answers.
fn is_refuted(worker: &mut Worker, reference: &Judge, cases: &[(&Case, Observed)]) -> Result<bool> {
    let passes = cases
        .iter()
        .filter(|(_, observed)| observed.verdict == Some(Verdict::Ac));
    let Some((case, _)) = passes.min_by_key(|(case, _)| case.input.size()) else {
        return Ok(false);
    };
    Ok(reference.judge_case(worker, case)?.judgement.verdict() == Verdict::Wa)
}

/// Takes some inputs from one side of a condition: half of them near its edge, to find where that is,
/// and half from anywhere.
fn choose(
    candidates: &mut Vec<Candidate>,
    table: &Table,
    condition: Option<&FailureCondition>,
    is_inside: bool,
) -> Vec<Candidate> {
    let mut chosen = Vec::new();
    for pick in 0..TRIED_ON_EACH_SIDE {
        let is_on_side = |candidate: &Candidate| {
            condition
                .is_none_or(|condition| condition.admits(table, &candidate.values) == is_inside)
        };
        let places: Vec<_> = (0..candidates.len())
            .filter(|&place| is_on_side(&candidates[place]))
            .collect();
        let place = match condition.filter(|_| pick % 2 == 0) {
            Some(condition) => {
                let distance =
                    |place: &usize| condition.distance(table, &candidates[*place].values);
                places
                    .into_iter()
                    .min_by(|left, right| distance(left).total_cmp(&distance(right)))
            }
            None => places
                .get(places.len() * (pick + 1) / TRIED_ON_EACH_SIDE)
                .or(places.last())
                .copied(),
        };
        chosen.extend(place.map(|place| candidates.remove(place)));
    }
    chosen
}
