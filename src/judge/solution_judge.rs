//! One solution, built and ready for the inputs of one problem.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::batch::{self, BatchRun};
use super::multi_pass::MultiPass;
use super::referees::Referees;
use super::repeats::Repeats;
use super::ruling::{Feedback, Judgement, Ruling};
use super::setup::Setup;
use super::task::Task;
use super::trial::Trial;
use super::warm::WarmPolicy;
use super::{helper, notes};
use crate::base::cancel::Cancelled;
use crate::base::content::Content;
use crate::base::files::{paths, read, temporary};
use crate::base::limits::Limits;
use crate::base::verdict::Verdict;
use crate::exec::process::{Execution, KeptErrors, Worker};
use crate::exec::toolchain::{CompileError, Program, WarmStart};
use crate::model::corpus::{Case, CaseRules, Contents};
use crate::model::note::Note;
use crate::problem::roles::{Objection, Reference};
use crate::problem::{Passes, Solver};

#[derive(Clone, Copy, Debug, Default)]
pub struct JudgeOptions {
    /// Whether every run starts afresh.
    pub is_cold: bool,
    pub kept_errors: KeptErrors,
}

#[derive(Clone)]
enum Runnable {
    Builtin(Arc<dyn Reference>),
    Broken(CompileError),
    Built(Box<Program>),
}

pub struct Judge<'a> {
    pub task: &'a Task<'a>,
    pub referees: &'a Referees,
    runnable: Runnable,
    /// The task's limits with this solution's allowance.
    pub limits: Limits,
    pub options: JudgeOptions,
    kept: Option<WarmStart>,
    policy: Mutex<WarmPolicy>,
}

/// A case with what came of it.
pub struct JudgedCase<'a> {
    pub case: &'a Case,
    /// `None` if the case could not be opened, or if its pass was reused.
    pub contents: Option<Contents>,
    pub judgement: Judgement,
}

impl<'a> Judge<'a> {
    pub fn new(
        task: &'a Task<'a>,
        solver: &Solver,
        options: JudgeOptions,
        worker: &mut Worker,
    ) -> Result<Self> {
        let problem = task.problem;
        let runnable = match solver {
            Solver::Builtin(solver) => Runnable::Builtin(solver.clone()),
            Solver::Command { line, folder } => {
                Runnable::Built(Box::new(Program::shell_line(line, folder)))
            }
            Solver::File(path) => {
                if problem.toolchain.lacks_grader(path) {
                    let message = format!(
                        "{} is run alone, since no grader is in its language",
                        paths::name(path)
                    );
                    task.notes.add(Note::new("no-grader", message));
                }
                match problem
                    .toolchain
                    .build_solution(path, problem.profile, worker)?
                {
                    Ok(program) => Runnable::Built(Box::new(program)),
                    Err(error) => Runnable::Broken(error),
                }
            }
        };
        if let Runnable::Built(program) = &runnable {
            notes::note_build(task, program);
        }
        Self::of_runnable(task, runnable, options, worker)
    }

    pub fn of_program(
        task: &'a Task<'a>,
        program: Program,
        options: JudgeOptions,
        worker: &mut Worker,
    ) -> Result<Self> {
        Self::of_runnable(task, Runnable::Built(Box::new(program)), options, worker)
    }

    fn of_runnable(
        task: &'a Task<'a>,
        runnable: Runnable,
        options: JudgeOptions,
        worker: &mut Worker,
    ) -> Result<Self> {
        let mut limits = task.limits;
        if let Runnable::Built(program) = &runnable {
            limits = task.problem.allowances.apply(limits, program);
        }
        Ok(Self {
            task,
            referees: task.referees(worker)?,
            runnable,
            limits,
            options,
            kept: None,
            policy: Mutex::default(),
        })
    }

    /// Makes a judge for a reference, whose failure to compile is the job's.
    pub fn for_reference(
        task: &'a Task<'a>,
        solver: &Solver,
        options: JudgeOptions,
        worker: &mut Worker,
    ) -> Result<Self> {
        let mut judge = Self::new(task, solver, options, worker)?;
        if let (Runnable::Broken(error), Solver::File(path)) = (&judge.runnable, solver) {
            return Err(helper::does_not_compile("reference", path, error));
        }
        // A reference is often a brute force, so the problem's limits only ever raise its own.
        judge.limits = judge.limits.at_least(Limits::HELPER);
        Ok(judge)
    }

    /// Returns a judge of the same program, under another time limit.
    pub fn with_time_limit(&self, time: Duration) -> Self {
        Self {
            runnable: self.runnable.clone(),
            limits: Limits {
                time,
                ..self.limits
            },
            kept: self.kept.clone(),
            policy: Mutex::default(),
            ..*self
        }
    }

    /// Lets a program for the JVM be tried in one that is kept, and returns whether it will be.
    /// That is only for a search, in which a pass proves little anyway.
    pub fn keep_jvm(&mut self, worker: &mut Worker) -> Result<bool> {
        if let Some(program) = self.program().filter(|_| !self.options.is_cold) {
            self.kept = self.task.problem.toolchain.keep(program, worker)?;
        }
        Ok(self.kept.is_some())
    }

    /// Says how many cases are to come, so that new hash seeds can be spread over them.
    pub fn expect_runs(&self, count: usize) {
        if self.program().is_some_and(|program| program.has_hash_seed) {
            self.policy.lock().expect(count);
        }
    }

    pub fn compiles(&self) -> bool {
        !matches!(self.runnable, Runnable::Broken(_))
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.runnable {
            Runnable::Built(program) => Some(program),
            _ => None,
        }
    }

    /// An error is the job's, such as a program that cannot start.
    pub fn judge_case<'c>(&self, worker: &mut Worker, case: &'c Case) -> Result<JudgedCase<'c>> {
        let contents = match case.open() {
            Ok(contents) => contents,
            // CE outranks BAD.
            Err(_) if !self.compiles() => Contents::default(),
            Err(reason) => {
                let ruling = Ruling::new(Verdict::Bad, Feedback::BadCase(reason));
                return Ok(JudgedCase {
                    case,
                    contents: None,
                    judgement: Judgement::new(ruling, None),
                });
            }
        };
        let trial = Trial::of(&contents, self.task.problem.rules.of(case));
        let mut judgement = self.judge(worker, trial)?;
        if let Some(program) = self.program() {
            notes::note_comparison(self.task, program, &judgement.ruling);
        }
        let is_excusable = !matches!(
            judgement.verdict(),
            Verdict::Ac | Verdict::Ce | Verdict::Bad
        );
        // A limit is broken whatever the answer is, but a crash may be the input's fault.
        let is_over_limit = matches!(
            judgement.verdict(),
            Verdict::Tle | Verdict::Mle | Verdict::Ole
        );
        match trial.answer {
            None if is_excusable && !is_over_limit && self.task.problem.needs_answers() => {
                let failure = Some(Box::new(judgement.ruling));
                judgement.ruling = Ruling::new(Verdict::Bad, Feedback::NoAnswer(failure));
            }
            Some(answer) if is_excusable && read::starts_as_machine_code(&answer.bytes(4)?) => {
                let reason = format!(
                    "{} is a compiled program, not an answer; rename the case",
                    case.answer.name()
                );
                judgement.ruling = Ruling::new(Verdict::Bad, Feedback::BadCase(reason));
            }
            _ => {}
        }
        Ok(JudgedCase {
            case,
            contents: Some(contents),
            judgement,
        })
    }

    pub fn judge(&self, worker: &mut Worker, trial: Trial) -> Result<Judgement> {
        match self.program_of_series() {
            Some(program) => self.run_series(worker, program, trial, true),
            None => self.run_and_rule(worker, trial, None, |worker, output| {
                self.referees.check(worker, trial, output)
            }),
        }
    }

    /// Returns what a checker would be given of this solution, so that it can serve as the answer.
    pub fn make_answer(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Result<Content, Objection>> {
        let Some(program) = self.program_of_series() else {
            return self.answer(worker, input, rules);
        };
        let trial = Trial::unanswered(input, rules);
        Ok(self
            .run_series(worker, program, trial, false)?
            .into_answer())
    }

    /// Returns the program, if a case takes more than one plain run of it.
    fn program_of_series(&self) -> Option<&Program> {
        let is_plain =
            self.referees.interactor.is_none() && self.task.problem.judging.passes == Passes::One;
        self.program().filter(|_| !is_plain)
    }

    fn run_series(
        &self,
        worker: &mut Worker,
        program: &Program,
        trial: Trial,
        is_checked: bool,
    ) -> Result<Judgement> {
        let series = MultiPass {
            passes: self.task.problem.judging.passes,
            referees: self.referees,
            notes: self.task.notes,
            is_checked,
        };
        let attempt = |worker: &mut Worker, setup: Setup| {
            self.blame_machine(program, series.judge(worker, setup, trial)?)
        };
        self.repeats(program, trial.rules, attempt)
            .settle(worker, trial.input)
    }

    /// Runs the solution on an input. Any output passes.
    pub fn run(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Judgement> {
        self.run_and_rule(worker, Trial::unanswered(input, rules), None, |_, _| {
            Ok(Ruling::ACCEPTED)
        })
    }

    /// Returns its output as an answer, unless that takes longer than `time`.
    pub fn answer_within(
        &self,
        worker: &mut Worker,
        trial: Trial,
        time: Duration,
    ) -> Result<Result<Content, Objection>> {
        let judgement =
            self.run_and_rule(worker, trial, Some(time), |_, _| Ok(Ruling::ACCEPTED))?;
        Ok(judgement.into_answer())
    }

    /// Makes one run, by the quickest start unless `is_cold`, and confirms nothing. That is for trying
    /// many mutants, whose failures say nothing about warm starts.
    pub fn judge_once(
        &self,
        worker: &mut Worker,
        trial: Trial,
        limits: Limits,
        is_cold: bool,
    ) -> Result<Judgement> {
        let program = self
            .program()
            .context("the solution has no built program to run")?;
        let Repeats {
            cold, warm, kept, ..
        } = self.repeats(program, trial.rules, ());
        let warm = kept.or(warm).filter(|_| !is_cold);
        let BatchRun { execution, failure } = match batch::run(
            worker,
            Setup {
                warm,
                limits,
                is_hurried: true,
                ..cold
            },
            trial,
        ) {
            Err(error) if warm.is_some() && !error.is::<Cancelled>() => {
                return self.judge_once(worker, trial, limits, true);
            }
            run => run?,
        };
        let ruling = match failure {
            Some(failure) => failure.into(),
            None => self.referees.check(worker, trial, &execution.output)?,
        };
        Ok(Judgement::new(ruling, Some(execution)))
    }

    /// Runs the solution on a whole input. If it ends well, `rule` says what its output is worth.
    fn run_and_rule(
        &self,
        worker: &mut Worker,
        trial: Trial,
        hurry: Option<Duration>,
        rule: impl Fn(&mut Worker, &Content) -> Result<Ruling>,
    ) -> Result<Judgement> {
        let Trial { input, rules, .. } = trial;
        let program = match &self.runnable {
            Runnable::Built(program) => program,
            Runnable::Builtin(solver) => {
                let started = Instant::now();
                let answer = solver.answer(worker, input, rules)?;
                let wall = started.elapsed();
                let (ruling, output) = match answer {
                    Ok(output) => (rule(worker, &output)?, output),
                    Err(objection) => (
                        Ruling::new(Verdict::Bad, Feedback::Refusal(objection)),
                        Content::default(),
                    ),
                };
                return Ok(Judgement::new(
                    ruling,
                    Some(Execution::in_process(output, wall)),
                ));
            }
            Runnable::Broken(error) => {
                let feedback = Feedback::CompileError(Box::new(error.clone()));
                return Ok(Judgement::new(Ruling::new(Verdict::Ce, feedback), None));
            }
        };
        let attempt = |worker: &mut Worker, setup: Setup| {
            let BatchRun { execution, failure } = batch::run(worker, setup, trial)?;
            let ruling = match failure {
                Some(failure) => failure.into(),
                None => rule(worker, &execution.output)?,
            };
            self.blame_machine(program, Judgement::new(ruling, Some(execution)))
        };
        let mut repeats = self.repeats(program, rules, attempt);
        if let Some(time) = hurry {
            (repeats.cold.limits.time, repeats.cold.is_hurried) = (time, true);
        }
        repeats.settle(worker, input)
    }

    /// Passes a judgement on, unless a full disk may be the cause of its failure.
    fn blame_machine(&self, program: &Program, judgement: Judgement) -> Result<Judgement> {
        if judgement.verdict() != Verdict::Ac {
            temporary::check_room()?;
            notes::note_machine(self.task, program, self.limits, &judgement);
        }
        Ok(judgement)
    }

    /// Describes the runs of one case, of which `attempt` makes each.
    fn repeats<'s, Attempt>(
        &'s self,
        program: &'s Program,
        rules: &'s CaseRules,
        attempt: Attempt,
    ) -> Repeats<'s, Attempt> {
        // A fork server has its arguments already.
        let may_be_warm = !self.options.is_cold
            && rules.solution_arguments.is_empty()
            && self.referees.interactor.is_none();
        Repeats {
            attempt,
            cold: Setup {
                program,
                warm: None,
                limits: self.limits,
                streams: &self.task.problem.streams,
                rules,
                kept_errors: self.options.kept_errors,
                is_hurried: false,
                is_compared: self.task.problem.has_one_answer()
                    && self.task.problem.judging.passes == Passes::One,
            },
            warm: program.warm.as_ref().filter(|_| may_be_warm),
            kept: self.kept.as_ref().filter(|_| may_be_warm),
            policy: &self.policy,
            notes: self.task.notes,
        }
    }
}

/// Any solution can serve as a reference: its output is the answer, if its run ends well.
impl Reference for Judge<'_> {
    fn answer(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Result<Content, Objection>> {
        Ok(self.run(worker, input, rules)?.into_answer())
    }
}
