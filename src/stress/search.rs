//! Tries a solution on inputs that are made on the spot.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::content::Content;
use crate::corpus::{CaseRules, Contents};
use crate::explain::Evidence;
use crate::judge::{self, Judge, Judgement, Options, Steadiness, Task, Trial};
use crate::plan::Solver;
use crate::process::Worker;
use crate::roles::{Generator, Objection, Reference, Validator};
use crate::runner::{Pool, SearchEnd};
use crate::text::phrase;
use crate::verdict::Verdict;

/// Inputs are held in memory.
const LARGEST_INPUT: usize = 64 << 20;
/// A failure must happen again this many times to count as stable.
const REPEATS: usize = 3;

pub struct Budget {
    pub runs: usize,
    pub duration: Option<Duration>,
}

pub struct Counterexample {
    /// The input is always in memory.
    pub contents: Contents,
    pub judgement: Judgement,
}

impl Counterexample {
    pub fn input(&self) -> &[u8] {
        self.contents.input.in_memory().unwrap_or_default()
    }
}

/// Whoever fills the problem's roles, built, with the solution under test.
pub struct Stress<'a> {
    pub pool: &'a Pool,
    pub judge: Judge<'a>,
    /// There is none where an interactor rules.
    reference: Option<Box<dyn Reference + 'a>>,
    generator: Option<Arc<dyn Generator>>,
    validators: Vec<Arc<dyn Validator>>,
}

impl<'a> Stress<'a> {
    pub fn new(pool: &'a Pool, task: &'a Task, solver: &Solver, options: Options) -> Result<Self> {
        let problem = task.problem;
        let needs_answers = problem.interactor.is_none();
        if needs_answers && problem.roles.references.is_empty() {
            bail!(
                "stress needs the right answers: name a solution that is known to be right with \
                 --reference"
            );
        }
        pool.with_worker(|worker| {
            // A program could not answer without the interactor to talk to.
            let can_answer =
                |solver: &&Solver| needs_answers || matches!(solver, Solver::Builtin(_));
            let reference = problem.roles.references.iter().find(can_answer);
            Ok(Self {
                pool,
                judge: Judge::new(task, solver, options, worker)?,
                reference: match reference {
                    Some(solver) => Some(Box::new(Judge::for_reference(
                        task, solver, options, worker,
                    )?)),
                    None => None,
                },
                generator: judge::generator(problem, worker)?,
                validators: judge::validators(problem, worker)?,
            })
        })
    }

    fn rules(&self) -> &CaseRules {
        &self.judge.task.problem.rules.general
    }

    fn generator(&self) -> Result<&dyn Generator> {
        self.generator.as_deref().context(
            "stress needs inputs: name a program that prints one for a seed with --generator, \
             or a case with --from",
        )
    }

    /// Finds the first failure in the seed's series.
    pub fn search(
        &self,
        seed: u64,
        budget: &Budget,
        on_try: impl Fn() + Sync,
    ) -> Result<SearchEnd<Counterexample>> {
        self.generator()?;
        if self.judge.task.problem.checker.is_some() {
            self.pool
                .with_worker(|worker| self.try_junk(worker, seed))?;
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

    /// There may be no case on which the checker could be tested, so the first input serves.
    fn try_junk(&self, worker: &mut Worker, seed: u64) -> Result<()> {
        let input = self.generate(worker, seed, 0)?;
        let contents = self.with_answer(worker, input)?;
        let referees = self.judge.task.referees(worker)?;
        referees.try_junk(worker, Trial::of(&contents, self.rules()))
    }

    /// Says where an input came from.
    pub fn origin(&self, seed: u64, index: usize) -> String {
        self.generator
            .as_ref()
            .map(|generator| generator.origin(seed, index as u64))
            .unwrap_or_default()
    }

    /// Makes an input, and fails if it is not valid.
    pub(super) fn generate(&self, worker: &mut Worker, seed: u64, index: usize) -> Result<Content> {
        let generator = self.generator()?;
        let generated = generator.generate(worker, seed, index as u64)?;
        let bytes = generated.head(LARGEST_INPUT + 1)?;
        if bytes.len() > LARGEST_INPUT {
            let limit = phrase::mebibytes(LARGEST_INPUT as u64);
            bail!(
                "{} is over the limit of {limit}; generate less",
                self.origin(seed, index)
            );
        }
        let input = Content::Memory(bytes);
        if generator.is_trusted() {
            return Ok(input);
        }
        match self.objection(worker, &input)? {
            Some(objection) => bail!(
                "{} is invalid: {objection}; mend the generator",
                self.origin(seed, index)
            ),
            None => Ok(input),
        }
    }

    pub fn objection(&self, worker: &mut Worker, input: &Content) -> Result<Option<Objection>> {
        for validator in &self.validators {
            if let Some(objection) = validator.objection(worker, input, self.rules())? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }

    fn with_answer(&self, worker: &mut Worker, input: Content) -> Result<Contents> {
        let Some(reference) = &self.reference else {
            return Ok(Contents {
                input,
                answer: None,
            });
        };
        match reference.answer(worker, &input, self.rules())? {
            Ok(answer) => Ok(Contents {
                input,
                answer: Some(answer),
            }),
            Err(Objection::Failure {
                verdict,
                reason,
                mut last_words,
            }) => {
                last_words.insert(0, reason);
                bail!(
                    "the reference got {verdict}, so mend it first: {}",
                    last_words.join("\n")
                )
            }
            Err(objection) => bail!("it has no answer: {objection}; name a --reference"),
        }
    }

    /// Runs the solution on one valid input that is in memory.
    pub fn try_input(&self, worker: &mut Worker, input: Content) -> Result<Option<Counterexample>> {
        let contents = self.with_answer(worker, input)?;
        let judgement = self
            .judge
            .judge(worker, Trial::of(&contents, self.rules()))?;
        if judgement.verdict() == Verdict::Ac && judgement.steadiness == Steadiness::Steady {
            return Ok(None);
        }
        let found = Counterexample {
            contents,
            judgement,
        };
        if found.judgement.verdict().is_void() {
            bail!(self.evidence(&found).explain()?.message);
        }
        Ok(Some(found))
    }

    pub fn is_stable(&self, found: &Counterexample) -> Result<bool> {
        // Each repeat of a time-out costs a whole time limit.
        let repeats = if found.judgement.verdict() == Verdict::Tle {
            1
        } else {
            REPEATS
        };
        let fails_again = self.pool.map(repeats, |worker, _| {
            let again = self.try_input(worker, Content::Memory(found.input().to_vec()))?;
            Ok(again.is_some_and(|again| again.judgement.steadiness == Steadiness::Steady))
        })?;
        Ok(found.judgement.steadiness == Steadiness::Steady && !fails_again.contains(&false))
    }

    pub fn evidence<'e>(&'e self, found: &'e Counterexample) -> Evidence<'e> {
        Evidence {
            judge: &self.judge,
            case: None,
            contents: Some(&found.contents),
            judgement: &found.judgement,
        }
    }
}
