//! Tries a solution on inputs that are made on the spot.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use foldhash::fast::FixedState;

use crate::analysis::detail::Evidence;
use crate::base::content::Content;
use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::runner::Pool;
use crate::judge::{self, Judge, Judgement, Options, Steadiness, Task, Trial};
use crate::model::corpus::{CaseRules, Contents};
use crate::model::note::Note;
use crate::problem::roles::{
    self, Effort, Generator, LARGEST_GENERATED, Objection, Reference, Validator,
};
use crate::problem::{Problem, Solver};

/// A failure must happen again this many times to count as stable.
const REPEATS: usize = 3;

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

/// The solution under test, with the problem's reference, generator and validators ready to run.
pub struct Stress<'a> {
    pub pool: &'a Pool,
    pub judge: Judge<'a>,
    /// There are none where an interactor rules, or no answers are wanted.
    pub(super) references: Option<References<'a>>,
    generator: Option<Arc<dyn Generator>>,
    validators: Vec<Arc<dyn Validator>>,
    pub(super) fails_a_case: AtomicBool,
}

/// The reference, under two time limits.
pub(super) struct References<'a> {
    pub patient: Judge<'a>,
    /// A brute force would spend the whole search on one large input, so it is stopped early there.
    pub hasty: Judge<'a>,
    /// If those two keep a JVM, this one does not, and has the last word on a counterexample's answer.
    strict: Option<Judge<'a>>,
}

impl<'a> Stress<'a> {
    /// `haste` is the reference's time for a large input. Without it, no answers are wanted.
    pub fn new(
        pool: &'a Pool,
        task: &'a Task,
        solver: &Solver,
        options: Options,
        haste: Option<Duration>,
    ) -> Result<Self> {
        let problem = task.problem;
        let needs_answers = problem.interactor.is_none();
        if needs_answers && haste.is_some() && problem.roles.reference.is_none() {
            bail!(
                "stress needs the right answers: name a solution that is known to be right with \
                 --reference"
            );
        }
        pool.with_worker(|worker| {
            // A program could not answer without the interactor to talk to.
            let can_answer =
                |solver: &&Solver| needs_answers || matches!(solver, Solver::Builtin(_));
            let reference = problem.roles.reference.iter().find(can_answer);
            let mut references = None;
            if let Some((solver, haste)) = reference.zip(haste) {
                let mut patient = Judge::for_reference(task, solver, options, worker)?;
                let strict = patient.with_time_limit(patient.limits.time);
                let is_kept = patient.keep_jvm(worker)?;
                references = Some(References {
                    hasty: patient.with_time_limit(haste),
                    patient,
                    strict: is_kept.then_some(strict),
                });
            }
            let mut judge = Judge::new(task, solver, options, worker)?;
            judge.keep_jvm(worker)?;
            Ok(Self {
                pool,
                judge,
                references,
                generator: judge::generator(problem, worker)?,
                validators: judge::validators(problem, worker)?,
                fails_a_case: AtomicBool::new(false),
            })
        })
    }

    pub fn problem(&self) -> &'a Problem {
        self.judge.task.problem
    }

    pub fn rules(&self) -> &CaseRules {
        &self.problem().rules.general
    }

    pub(super) fn generator(&self) -> Result<&dyn Generator> {
        self.generator.as_deref().context(
            "stress needs inputs, and there are no samples whose shape it can tell: describe them \
             with --input-format, name a program that prints one for a seed with --generator, or \
             a case with --from",
        )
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

    pub fn objection(&self, worker: &mut Worker, input: &Content) -> Result<Option<Objection>> {
        roles::first_objection(&self.validators, worker, input, self.rules())
    }

    pub(super) fn with_answer(
        &self,
        worker: &mut Worker,
        input: Content,
        effort: Effort,
    ) -> Result<Result<Contents, Objection>> {
        let Some(References { patient, hasty, .. }) = &self.references else {
            return Ok(Ok(Contents {
                input,
                answer: None,
            }));
        };
        let reference = if effort == Effort::LEAST {
            patient
        } else {
            hasty
        };
        let answer = reference.answer(worker, &input, self.rules())?;
        Ok(answer.map(|answer| Contents {
            input,
            answer: Some(answer),
        }))
    }

    /// Runs the solution on one valid input that is in memory.
    pub fn try_input(&self, worker: &mut Worker, input: Content) -> Result<Option<Counterexample>> {
        let contents = self.with_answer(worker, input, Effort::LEAST)?;
        self.try_contents(worker, contents.map_err(blame_reference)?)
    }

    pub(super) fn try_contents(
        &self,
        worker: &mut Worker,
        mut contents: Contents,
    ) -> Result<Option<Counterexample>> {
        let has_passed = |judgement: &Judgement| {
            judgement.verdict() == Verdict::Ac && judgement.steadiness == Steadiness::Steady
        };
        let mut judgement = self
            .judge
            .judge(worker, Trial::of(&contents, self.rules()))?;
        let strict = self
            .references
            .as_ref()
            .and_then(|references| references.strict.as_ref());
        if let Some(strict) = strict.filter(|_| !has_passed(&judgement)) {
            let answer = strict
                .answer(worker, &contents.input, self.rules())?
                .map_err(blame_reference)?;
            if !contents
                .answer
                .as_ref()
                .is_some_and(|kept| kept.is_known_to_be(&answer))
            {
                contents.answer = Some(answer);
                judgement = self
                    .judge
                    .judge(worker, Trial::of(&contents, self.rules()))?;
            }
        }
        if has_passed(&judgement) {
            return Ok(None);
        }
        let found = Counterexample {
            contents,
            judgement,
        };
        self.refuse_void(&found)?;
        Ok(Some(found))
    }

    /// Fails if the verdict is not the solution's doing.
    pub(super) fn refuse_void(&self, run: &Counterexample) -> Result<()> {
        if run.judgement.verdict().is_void() {
            bail!(self.evidence(run).explain()?.message);
        }
        Ok(())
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

    /// Fails if the reference does not keep to the answer that it gave, which must then not be saved.
    pub fn check_answer(&self, found: &Counterexample) -> Result<()> {
        let (Some(references), Some(answer)) = (&self.references, &found.contents.answer) else {
            return Ok(());
        };
        let task = self.judge.task;
        if answer
            .in_memory()
            .is_some_and(|answer| answer.trim_ascii().is_empty())
        {
            let message = "the reference printed nothing for the counterexample";
            task.notes
                .add(Note::new("empty-answer", message).with_help("check that this is its answer"));
        }
        let trial = Trial::of(&found.contents, self.rules());
        let are_refused = self.pool.map(REPEATS, |worker, _| {
            let Ok(again) = references.hasty.answer(worker, trial.input, trial.rules)? else {
                return Ok(false);
            };
            Ok(task.referees(worker)?.check(worker, trial, &again)?.verdict == Verdict::Wa)
        })?;
        match (are_refused.contains(&true), self.problem().has_one_answer()) {
            (true, true) => bail!(
                "the reference gives different answers to one input, so mend it first; if several \
                 answers are right, name a --checker"
            ),
            // A checker may take an answer in another form than an output.
            (true, false) => task.notes.add(Note::new(
                "checker-rejects-reference",
                "the checker rejects the reference's own output for the counterexample, so \
                 one of those two may be what is wrong",
            )),
            (false, _) => {}
        }
        Ok(())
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

/// Tells inputs apart without keeping them.
pub(super) fn hash_of(input: &[u8]) -> u64 {
    FixedState::default().hash_one(input)
}

pub(super) fn blame_reference(objection: Objection) -> anyhow::Error {
    match objection {
        Objection::Failure {
            verdict,
            reason,
            mut last_words,
        } => {
            last_words.insert(0, reason);
            anyhow!(
                "the reference got {verdict}, so mend it first, or keep out inputs that the statement \
                 forbids: {}",
                last_words.join("\n")
            )
        }
        objection => anyhow!("it has no answer: {objection}; name a --reference"),
    }
}
