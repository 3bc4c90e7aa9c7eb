//! Judges a solution on inputs that are made on the spot: it generates them, validates them, and gets
//! their answers from the reference.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::detail::Evidence;
use crate::base::content::Content;
use crate::base::limits::Limits;
use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::runner::Pool;
use crate::judge::{self, Feedback, Judge, JudgeOptions, Judgement, Ruling, Steadiness, Trial};
use crate::model::corpus::{CaseRules, Contents};
use crate::model::note::Notes;
use crate::problem::roles::{self, Generator, LARGEST_GENERATED, Objection, Reference, Validator};
use crate::problem::{Problem, Solver};

pub struct Harness<'a> {
    pub pool: Pool,
    pub judge: Judge<'a>,
    pub generator: Option<Arc<dyn Generator>>,
    validators: Vec<Arc<dyn Validator>>,
    pub references: Option<References<'a>>,
    /// Whether an output without an answer goes to the checker, as its own answer.
    pub checks_alone: bool,
    /// Whether the solution is the reference, so that it need not be run.
    pub is_own_reference: bool,
}

pub struct References<'a> {
    /// Its time limit is the longest that it ever gets.
    pub warm: Judge<'a>,
    /// If that one keeps a JVM, this one does not, and it confirms the answer to each failing input.
    cold: Option<Judge<'a>>,
}

pub struct JudgedInput {
    pub contents: Contents,
    pub judgement: Judgement,
}

impl JudgedInput {
    /// Returns the input, which a search keeps in memory.
    pub fn input(&self) -> &[u8] {
        self.contents.input.in_memory().unwrap_or_default()
    }

    pub fn is_steady(&self) -> bool {
        self.judgement.steadiness == Steadiness::Steady
    }

    pub fn has_passed(&self) -> bool {
        self.judgement.verdict() == Verdict::Ac && self.is_steady()
    }
}

impl<'a> Harness<'a> {
    /// It has no generator, validator or reference until they are built.
    pub fn new(pool: Pool, judge: Judge<'a>) -> Self {
        Self {
            pool,
            judge,
            generator: None,
            validators: Vec::new(),
            references: None,
            checks_alone: false,
            is_own_reference: false,
        }
    }

    pub fn build_input_roles(&mut self, worker: &mut Worker) -> Result<()> {
        self.generator = judge::generator(self.problem(), worker)?;
        self.validators = judge::validators(self.problem(), worker, true)?;
        Ok(())
    }

    pub fn build_reference(
        &mut self,
        worker: &mut Worker,
        options: JudgeOptions,
        time_limit: Duration,
    ) -> Result<()> {
        let problem = self.problem();
        // A program could not answer without the interactor to talk to.
        let can_answer =
            |solver: &&Solver| problem.interactor.is_none() || matches!(solver, Solver::Builtin(_));
        if let Some(solver) = problem.roles.reference.iter().find(can_answer) {
            let reference = Judge::for_reference(self.judge.task, solver, options, worker)?;
            self.references = Some(References {
                warm: reference.with_time_limit(time_limit),
                cold: None,
            });
        }
        Ok(())
    }

    /// Lets the solution and the reference each run again and again in one JVM.
    pub fn keep_jvms(&mut self, worker: &mut Worker) -> Result<()> {
        if let Some(References { warm, cold }) = &mut self.references {
            let unkept = warm.with_time_limit(Limits::HELPER.time);
            *cold = warm.keep_jvm(worker)?.then_some(unkept);
        }
        self.judge.keep_jvm(worker).map(drop)
    }

    pub fn problem(&self) -> &'a Problem {
        self.judge.task.problem
    }

    pub fn notes(&self) -> &'a Notes {
        self.judge.task.notes
    }

    pub fn rules(&self) -> &'a CaseRules {
        &self.problem().rules.general
    }

    /// Returns why the input is invalid, if it is.
    pub fn objection(&self, worker: &mut Worker, input: &Content) -> Result<Option<Objection>> {
        roles::first_objection(&self.validators, worker, input, self.rules())
    }

    /// Returns `Ok(None)` if there is no reference. It gets `time`, or its own limit if that is less.
    pub fn answer(
        &self,
        worker: &mut Worker,
        input: &Content,
        time: Duration,
    ) -> Result<Result<Option<Content>, Objection>> {
        let Some(References { warm, .. }) = &self.references else {
            return Ok(Ok(None));
        };
        let trial = Trial::unanswered(input, self.rules());
        Ok(warm
            .answer_within(worker, trial, time.min(warm.limits.time))?
            .map(Some))
    }

    /// Without an answer, any run that ends well is AC.
    pub fn run(&self, worker: &mut Worker, contents: Contents) -> Result<JudgedInput> {
        if self.is_own_reference {
            return Ok(JudgedInput {
                contents,
                judgement: Judgement::new(Ruling::ACCEPTED, None),
            });
        }
        let mut judgement = self
            .judge
            .judge(worker, Trial::of(&contents, self.rules()))?;
        if let Feedback::NoAnswer(None) = judgement.ruling.feedback {
            judgement.ruling = match judgement.output().filter(|_| self.checks_alone) {
                Some(output) => self.check_alone(worker, &contents.input, output)?,
                None => Ruling::ACCEPTED,
            };
        }
        Ok(JudgedInput {
            contents,
            judgement,
        })
    }

    /// Rules on an output by the checker, which gets it as the answer too.
    pub fn check_alone(
        &self,
        worker: &mut Worker,
        input: &Content,
        output: &Content,
    ) -> Result<Ruling> {
        let trial = Trial {
            answer: Some(output),
            ..Trial::unanswered(input, self.rules())
        };
        self.judge.referees.check(worker, trial, output)
    }

    /// Returns the run if the solution fails.
    pub fn find_failure(
        &self,
        worker: &mut Worker,
        contents: Contents,
    ) -> Result<Option<JudgedInput>> {
        Ok(Some(self.judge_input(worker, contents)?).filter(|run| !run.has_passed()))
    }

    /// Like `run`, but a failure is one that can be blamed on the solution.
    pub fn judge_input(&self, worker: &mut Worker, contents: Contents) -> Result<JudgedInput> {
        let mut run = self.run(worker, contents)?;
        let cold = self
            .references
            .as_ref()
            .and_then(|references| references.cold.as_ref());
        if let Some(cold) = cold.filter(|_| !run.has_passed() && run.contents.answer.is_some()) {
            let Contents { input, answer } = &mut run.contents;
            let confirmed = cold
                .answer(worker, input, self.rules())?
                .map_err(blame_reference)?;
            if !answer
                .as_ref()
                .is_some_and(|kept| kept.is_known_to_be(&confirmed))
            {
                *answer = Some(confirmed);
                run = self.run(worker, run.contents)?;
            }
        }
        self.refuse_void(&run)?;
        Ok(run)
    }

    /// Like `find_failure`, for a valid input that has no answer yet.
    pub fn try_input(&self, worker: &mut Worker, input: Content) -> Result<Option<JudgedInput>> {
        let answer = self
            .answer(worker, &input, Duration::MAX)?
            .map_err(blame_reference)?;
        self.find_failure(worker, Contents { input, answer })
    }

    /// Fails if the verdict is the fault of the case or of a referee.
    pub fn refuse_void(&self, run: &JudgedInput) -> Result<()> {
        if run.judgement.verdict().is_void() {
            let help = match self.checks_alone {
                true => {
                    "\nwith no --reference, the checker gets the solution's output as the answer too"
                }
                false => "",
            };
            bail!("{}{help}", self.evidence(run).explain()?.message);
        }
        Ok(())
    }

    pub fn evidence<'e>(&'e self, run: &'e JudgedInput) -> Evidence<'e> {
        Evidence {
            judge: &self.judge,
            case: None,
            contents: Some(&run.contents),
            judgement: &run.judgement,
        }
    }
}

/// Fails if an input is too large to be held.
pub fn in_memory(input: Content) -> Result<Content> {
    let bytes = match input {
        Content::Memory(bytes) => bytes,
        stored => stored.head(LARGEST_GENERATED + 1)?,
    };
    if bytes.len() > LARGEST_GENERATED {
        bail!(
            "it is over the limit of {}; use a smaller one",
            phrase::mebibytes(LARGEST_GENERATED as u64)
        );
    }
    Ok(Content::Memory(bytes))
}

pub fn blame_reference(objection: Objection) -> anyhow::Error {
    match objection {
        Objection::Failure {
            verdict,
            reason,
            mut last_words,
        } => {
            last_words.insert(0, reason);
            anyhow!(
                "the reference got {verdict}, so fix it first, or keep out inputs that the statement \
                 forbids: {}",
                last_words.join("\n")
            )
        }
        objection => anyhow!("it has no answer: {objection}; name a --reference"),
    }
}
