//! Searches for an input that breaks a solution, and shrinks it.

mod shrink;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::content::Content;
use crate::corpus::CaseRules;
use crate::judge::{self, Judge, Judgement, Options, Referees, Task, Trial};
use crate::plan::{Problem, Solver};
use crate::process::Worker;
use crate::roles::{Generator, Objection, Reference, Study, Validator};
use crate::runner::{Pool, SearchEnd};
use crate::text::phrase;
use crate::verdict::Verdict;
use crate::{explain, snake};

/// Inputs are held in memory.
pub const LARGEST_INPUT: usize = 64 << 20;
/// A failure must happen again this many times to count as stable.
const REPEATS: usize = 3;

pub struct Budget {
    pub runs: usize,
    pub duration: Option<Duration>,
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Content>,
    pub judgement: Judgement,
}

/// A problem's programs, built, with the solution under test.
pub struct Stress<'a> {
    pool: &'a Pool,
    suite: &'a Problem,
    referees: &'a Referees,
    pub rules: CaseRules,
    pub judge: Judge<'a>,
    reference: Option<Judge<'a>>,
    generator: Option<Arc<dyn Generator>>,
    validators: Vec<Arc<dyn Validator>>,
}

pub fn program_reference(problem: &Problem) -> Option<&PathBuf> {
    match problem.roles.references.first() {
        Some(Solver::File(path)) => Some(path),
        _ => None,
    }
}

impl<'a> Stress<'a> {
    pub fn new(
        pool: &'a Pool,
        task: &'a Task,
        referees: &'a Referees,
        rules: CaseRules,
        solution: &Solver,
        options: Options,
    ) -> Result<Self> {
        let suite = task.problem;
        if suite.roles.mistakes.is_none()
            && program_reference(suite).is_none()
            && !referees.interactor.is_some()
        {
            bail!(
                "stress needs the right answers: name a solution that is known to be right with --reference"
            );
        }
        pool.with_worker(|worker| {
            let reference = program_reference(suite).filter(|_| !referees.interactor.is_some());
            Ok(Self {
                judge: Judge::new(task, solution, options, worker)?,
                reference: reference
                    .map(|path| {
                        Judge::for_reference(task, &Solver::File(path.clone()), options, worker)
                    })
                    .transpose()?,
                generator: judge::generator(suite, worker)?,
                validators: judge::validators(suite, worker)?,
                pool,
                suite,
                referees,
                rules,
            })
        })
    }

    /// The first failure of the seed's series with its index, and the number of inputs that were tried.
    pub fn search(
        &self,
        seed: u64,
        budget: &Budget,
        on_try: impl Fn() + Sync,
    ) -> Result<SearchEnd<Failure>> {
        if self.generator.is_none() && self.suite.roles.mistakes.is_none() {
            bail!(
                "stress needs inputs: name a program that prints one for a seed with --generator, or a case with --from"
            );
        }
        if self.referees.checker.is_some() {
            self.pool.with_worker(|worker| {
                let input = Content::Memory(self.generate(worker, seed, 0)?);
                let answer = self.answer(worker, &input)?;
                self.referees.try_junk(
                    worker,
                    Trial {
                        input: &input,
                        answer: answer.as_ref(),
                        rules: &self.rules,
                    },
                )
            })?;
        }
        let started = Instant::now();
        let is_over = || {
            budget
                .duration
                .is_some_and(|duration| started.elapsed() > duration)
        };
        self.pool
            .find_first(0..budget.runs, is_over, |worker, index| {
                on_try();
                let input = self.generate(worker, seed, index)?;
                self.try_input(worker, input)
                    .with_context(|| self.origin(seed, index))
            })
    }

    /// Where an input came from.
    pub fn origin(&self, seed: u64, index: usize) -> String {
        self.generator
            .as_ref()
            .map(|generator| generator.origin(seed, index as u64))
            .unwrap_or_default()
    }

    fn generate(&self, worker: &mut Worker, seed: u64, index: usize) -> Result<Vec<u8>> {
        let generator = self.generator.as_ref().context("there is no generator")?;
        let input = generator
            .generate(worker, seed, index as u64)?
            .head(LARGEST_INPUT + 1)?;
        if input.len() > LARGEST_INPUT {
            bail!(
                "{} is over the limit of {}; generate less",
                self.origin(seed, index),
                phrase::mebibytes(LARGEST_INPUT as u64)
            );
        }
        match self.objection(worker, &input)? {
            Some(reason) => bail!(
                "{} is invalid: {reason}; mend the generator",
                self.origin(seed, index)
            ),
            None => Ok(input),
        }
    }

    pub fn objection(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Objection>> {
        let input = Content::Memory(input.to_vec());
        self.validators
            .iter()
            .find_map(|validator| validator.objection(worker, &input, &self.rules).transpose())
            .transpose()
    }

    /// Nothing where an interactor rules.
    fn answer(&self, worker: &mut Worker, input: &Content) -> Result<Option<Content>> {
        let Some(reference) = &self.reference else {
            let instance = snake::read(&input.bytes(LARGEST_INPUT)?)
                .ok()
                .filter(|_| self.suite.roles.mistakes.is_some());
            return Ok(instance.map(|instance| Content::Memory(instance.answer())));
        };
        match reference.answer(worker, input, &self.rules)? {
            Ok(answer) => Ok(Some(answer)),
            Err(Objection::Failure {
                verdict,
                reason,
                last_words,
            }) => bail!(
                "the reference got {verdict}, so mend it first: {reason}\n{}",
                last_words.join("\n")
            ),
            Err(objection) => bail!("{objection}"),
        }
    }

    /// Runs the solution on one valid input.
    pub fn try_input(&self, worker: &mut Worker, input: Vec<u8>) -> Result<Option<Failure>> {
        let content = Content::Memory(input);
        let answer = self.answer(worker, &content)?;
        let judgement = self.judge.judge(
            worker,
            Trial {
                input: &content,
                answer: answer.as_ref(),
                rules: &self.rules,
            },
        )?;
        if judgement.verdict().is_void() {
            bail!("{}", explain::referees_headline(&judgement.ruling));
        }
        let has_failed = judgement.verdict() != Verdict::Ac || judgement.failed_only_warm;
        has_failed
            .then(|| {
                Ok(Failure {
                    input: content.head(LARGEST_INPUT)?,
                    answer,
                    judgement,
                })
            })
            .transpose()
    }

    pub fn is_stable(&self, failure: &Failure) -> Result<bool> {
        let repeats = if failure.judgement.verdict() == Verdict::Tle {
            1
        } else {
            REPEATS
        };
        let again = self.pool.map(repeats, |worker, _| {
            self.try_input(worker, failure.input.clone())
        })?;
        let has_failed = |failure: &Failure| !failure.judgement.failed_only_warm;
        Ok(has_failed(failure)
            && again
                .iter()
                .all(|again| again.as_ref().is_some_and(has_failed)))
    }
}
