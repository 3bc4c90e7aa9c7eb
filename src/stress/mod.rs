//! Searches for an input that breaks a solution, and shrinks it.

mod shrink;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::content::Content;
use crate::corpus::CaseRules;
use crate::judge::{Judge, Judgement, Options, Referees, Trial, Validator, helper};
use crate::plan::{Problem, Provider, Solver};
use crate::process::Worker;
use crate::roles::Study;
use crate::runner::Pool;
use crate::snake;
use crate::text::phrase;
use crate::toolchain::Program;
use crate::verdict::Verdict;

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
    generator: Option<Program>,
    validators: Vec<Validator>,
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
        suite: &'a Problem,
        referees: &'a Referees,
        rules: CaseRules,
        solution: &Solver,
        options: Options,
    ) -> Result<Self> {
        if suite.roles.mistakes.is_none()
            && program_reference(suite).is_none()
            && !referees.is_interactive()
        {
            bail!(
                "stress needs the right answers: name a solution that is known to be right with --reference"
            );
        }
        pool.with_worker(|worker| {
            let reference = program_reference(suite).filter(|_| !referees.is_interactive());
            let generator = match &suite.roles.generator {
                Some(Provider::Program(path)) => Some(path),
                _ => None,
            };
            Ok(Self {
                judge: Judge::new(suite, referees, solution, suite.limits, options, worker)?,
                reference: reference
                    .map(|path| Judge::for_reference(suite, referees, path, options, worker))
                    .transpose()?,
                generator: generator
                    .map(|path| helper::build(worker, &suite.toolchain, "generator", path))
                    .transpose()?,
                validators: Validator::build_all(suite, worker)?,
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
    ) -> Result<(Option<(usize, Failure)>, usize)> {
        if self.generator.is_none() && self.suite.roles.mistakes.is_none() {
            bail!(
                "stress needs inputs: name a program that prints one for a seed with --generator, or a case with --from"
            );
        }
        if self.referees.has_checker() {
            self.pool.with_worker(|worker| {
                let input = Content::Memory(self.generate(worker, seed, 0)?);
                let answer = self.answer(worker, &input)?;
                self.referees.try_junk(
                    worker,
                    self.suite,
                    &Trial {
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
        match &self.generator {
            Some(generator) => format!(
                "the input of {} for seed {}",
                generator.name,
                seed.wrapping_add(index as u64)
            ),
            None => format!("game {} of seed {seed}", phrase::grouped(index + 1)),
        }
    }

    fn generate(&self, worker: &mut Worker, seed: u64, index: usize) -> Result<Vec<u8>> {
        let Some(generator) = &self.generator else {
            return Ok(snake::generate(seed, index as u64).to_bytes());
        };
        let input = helper::generate(worker, generator, seed.wrapping_add(index as u64))?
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

    pub fn objection(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        if self.validators.is_empty() && self.suite.roles.mistakes.is_some() {
            let fault =
                snake::read(input).map_or_else(Some, |instance| instance.violation().cloned());
            return Ok(fault.map(|fault| format!("as a {} game, at {fault}", "Snake")));
        }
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
        let Judgement {
            verdict,
            message,
            output,
            detail,
            ..
        } = reference.judge(
            worker,
            &Trial {
                input,
                answer: None,
                rules: &self.rules,
            },
        )?;
        let said = detail
            .iter()
            .flat_map(|detail| &detail.excerpts)
            .flat_map(|excerpt| &excerpt.lines);
        let said: String = said.map(|line| format!("\n{line}")).collect();
        output.map(Some).with_context(|| {
            format!(
                "the reference got {verdict}, so mend it first: {}{said}",
                message.unwrap_or_default()
            )
        })
    }

    /// Runs the solution on one valid input.
    pub fn try_input(&self, worker: &mut Worker, input: Vec<u8>) -> Result<Option<Failure>> {
        let content = Content::Memory(input);
        let answer = self.answer(worker, &content)?;
        let judgement = self.judge.judge(
            worker,
            &Trial {
                input: &content,
                answer: answer.as_ref(),
                rules: &self.rules,
            },
        )?;
        if judgement.verdict.is_void() {
            bail!("{}", judgement.message.unwrap_or_default());
        }
        let has_failed = judgement.verdict != Verdict::Ac || judgement.failed_only_warm;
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
        let repeats = if failure.judgement.verdict == Verdict::Tle {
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
