//! One solution, built and ready for the inputs of one problem.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use parking_lot::Mutex;
use tracing::debug;

use super::batch::{self, BatchRun};
use super::referee::Referees;
use super::ruling::{Feedback, Judgement, Ruling};
use super::setup::Setup;
use super::task::Task;
use super::trial::Trial;
use super::warm::WarmPolicy;
use super::{helper, interactive, precedence};
use crate::content::Content;
use crate::corpus::{Case, CaseRules, Contents};
use crate::files::{read, temporary};
use crate::limits::Limits;
use crate::note::Note;
use crate::plan::Solver;
use crate::process::{self, Cap, Execution, KeptErrors, Worker};
use crate::roles::{Objection, Reference};
use crate::text::escape;
use crate::toolchain::{CompileError, Profile, Program};
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether every run starts afresh.
    pub is_cold: bool,
    pub kept_errors: KeptErrors,
}

enum Contestant {
    Builtin(Arc<dyn Reference>),
    Broken(CompileError),
    Built(Box<Program>),
}

pub struct Judge<'a> {
    pub task: &'a Task<'a>,
    referees: &'a Referees,
    contestant: Contestant,
    /// These are the task's limits with this solution's allowance.
    pub limits: Limits,
    options: Options,
    policy: Mutex<WarmPolicy>,
}

/// A case with what came of it.
pub struct JudgedCase<'a> {
    pub case: &'a Case,
    /// There are none if the case could not be opened.
    pub contents: Option<Contents>,
    pub judgement: Judgement,
}

impl<'a> Judge<'a> {
    pub fn new(
        task: &'a Task<'a>,
        solver: &Solver,
        options: Options,
        worker: &mut Worker,
    ) -> Result<Self> {
        let problem = task.problem;
        let referees = task.referees(worker)?;
        let contestant = match solver {
            Solver::Builtin(solver) => Contestant::Builtin(solver.clone()),
            Solver::Command { line, folder } => {
                Contestant::Built(Box::new(Program::shell_line(line, folder)))
            }
            Solver::File(path) => match problem.toolchain.build(path, problem.profile, worker)? {
                Ok(program) => Contestant::Built(Box::new(program)),
                Err(error) => Contestant::Broken(error),
            },
        };
        let mut limits = task.limits;
        if let Contestant::Built(program) = &contestant {
            limits = problem.allowances.apply(limits, program);
            note_how_it_was_built(task, program);
        }
        Ok(Self {
            task,
            referees,
            contestant,
            limits,
            options,
            policy: Mutex::default(),
        })
    }

    /// Makes a judge for a reference, whose failure to compile is the job's.
    pub fn for_reference(
        task: &'a Task<'a>,
        solver: &Solver,
        options: Options,
        worker: &mut Worker,
    ) -> Result<Self> {
        let mut judge = Self::new(task, solver, options, worker)?;
        if let (Contestant::Broken(error), Solver::File(path)) = (&judge.contestant, solver) {
            return Err(helper::does_not_compile("reference", path, error));
        }
        // A reference is often a brute force, so the problem's limits only ever raise its own.
        judge.limits = judge.limits.at_least(Limits::HELPER);
        Ok(judge)
    }

    pub fn compiles(&self) -> bool {
        !matches!(self.contestant, Contestant::Broken(_))
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.contestant {
            Contestant::Built(program) => Some(program),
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
        let is_excusable = !matches!(
            judgement.verdict(),
            Verdict::Ac | Verdict::Ce | Verdict::Bad
        );
        match trial.answer {
            None if is_excusable && self.referees.interactor.is_none() => {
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
        let Some((interactor, program)) = self.referees.interactor.as_ref().zip(self.program())
        else {
            return self.run_and_rule(worker, trial.input, trial.rules, |worker, output| {
                self.referees.check(worker, trial, output)
            });
        };
        let setup = self.cold_setup(program, trial.rules);
        let attempt = |worker: &mut Worker, setup: Setup| {
            self.blame_machine(interactive::judge(
                worker,
                setup,
                self.referees,
                interactor,
                trial,
            )?)
        };
        let judgement = attempt(worker, setup)?;
        settle_near_miss(worker, judgement, setup, attempt)
    }

    /// Runs the solution on a whole input. If it ends well, `rule` says what its output is worth.
    fn run_and_rule(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
        rule: impl Fn(&mut Worker, &Content) -> Result<Ruling>,
    ) -> Result<Judgement> {
        let program = match &self.contestant {
            Contestant::Built(program) => program,
            Contestant::Builtin(solver) => {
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
            Contestant::Broken(error) => {
                let feedback = Feedback::CompileError(Box::new(error.clone()));
                return Ok(Judgement::new(Ruling::new(Verdict::Ce, feedback), None));
            }
        };
        let attempt = |worker: &mut Worker, setup: Setup| {
            let BatchRun { execution, failure } = batch::run(worker, setup, input)?;
            let ruling = match failure {
                Some(failure) => failure.into(),
                None => rule(worker, &execution.output)?,
            };
            self.blame_machine(Judgement::new(ruling, Some(execution)))
        };
        let cold = self.cold_setup(program, rules);
        let judgement = self.warm_if_trusted(worker, cold, attempt)?;
        settle_near_miss(worker, judgement, cold, attempt)
    }

    /// Passes a judgement on, unless the state of the machine may be the cause of its failure.
    fn blame_machine(&self, judgement: Judgement) -> Result<Judgement> {
        if judgement.verdict() == Verdict::Ac {
            return Ok(judgement);
        }
        temporary::check_room()?;
        if judgement.verdict() != Verdict::Wa {
            for Cap { command, resource } in process::caps_below(self.limits) {
                self.task.notes.add(Note::Capped { command, resource });
            }
        }
        Ok(judgement)
    }

    fn cold_setup<'s>(&'s self, program: &'s Program, rules: &'s CaseRules) -> Setup<'s> {
        Setup {
            program,
            warm: None,
            limits: self.limits,
            streams: &self.task.problem.streams,
            rules,
            kept_errors: self.options.kept_errors,
        }
    }

    /// Makes the attempt warm where the policy allows it, and again cold where the policy doubts
    /// it.
    fn warm_if_trusted(
        &self,
        worker: &mut Worker,
        cold: Setup,
        attempt: impl Attempt,
    ) -> Result<Judgement> {
        // A fork server has its arguments already.
        let may_be_warm = !self.options.is_cold && cold.rules.solution_arguments.is_empty();
        let start = cold
            .program
            .warm
            .as_ref()
            .filter(|start| may_be_warm && self.policy.lock().starts_warm(start.forks));
        if start.is_none() {
            return attempt(worker, cold);
        }
        let name = &cold.program.name;
        let warm = match attempt(
            worker,
            Setup {
                warm: start,
                ..cold
            },
        ) {
            Ok(warm) if warm.usage().cpu.is_some() => warm,
            // A server that cannot start, or that died, says nothing about the solution.
            lost => {
                let error = lost.err().map(|error| format!("{error:#}"));
                debug!(
                    ?error,
                    "running {name} again cold, since its server was lost"
                );
                self.policy.lock().lose_server();
                return attempt(worker, cold);
            }
        };
        let doubt = self
            .policy
            .lock()
            .doubt(warm.verdict(), warm.usage(), self.limits);
        let Some(doubt) = doubt else { return Ok(warm) };
        debug!(?doubt, warm = %warm.verdict(), "running {name} again cold");
        let mut repeat = attempt(worker, cold)?;
        if self
            .policy
            .lock()
            .disagrees(doubt, warm.verdict(), repeat.verdict())
        {
            debug!("{name} now starts cold, since the two starts disagree");
            repeat.failed_only_warm = repeat.verdict() == Verdict::Ac;
            self.task.notes.add(Note::WarmDisagreed {
                program: name.clone(),
                warm: warm.verdict(),
                cold: repeat.verdict(),
            });
        }
        Ok(repeat)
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
        let Judgement {
            ruling, execution, ..
        } = self.run_and_rule(worker, input, rules, |_, _| Ok(Ruling::ACCEPTED))?;
        let (output, errors) = execution
            .map(|run| (run.output, run.errors))
            .unwrap_or_default();
        let reason = match ruling.feedback {
            Feedback::None => return Ok(Ok(output)),
            Feedback::Refusal(objection) => return Ok(Err(objection)),
            Feedback::Failure(reason) => reason,
            Feedback::CompileError(error) => error.headline(),
            _ => "it gave no answer".to_owned(),
        };
        Ok(Err(Objection::Failure {
            verdict: ruling.verdict,
            reason,
            last_words: escape::last_lines(&errors, 10),
        }))
    }
}

/// One run of the solution, with its ruling. It may have to be made more than once.
trait Attempt: Fn(&mut Worker, Setup) -> Result<Judgement> {}

impl<F: Fn(&mut Worker, Setup) -> Result<Judgement>> Attempt for F {}

/// Repeats a narrow time-out while nothing else runs, so that a verdict does not depend on
/// `--jobs`.
fn settle_near_miss(
    worker: &mut Worker,
    judgement: Judgement,
    cold: Setup,
    attempt: impl Attempt,
) -> Result<Judgement> {
    if !worker.has_neighbours() || !precedence::is_near_miss(&judgement) {
        return Ok(judgement);
    }
    debug!(
        "running {} again alone, since it only just timed out",
        cold.program.name
    );
    worker.alone(|worker| attempt(worker, cold))
}

fn note_how_it_was_built(task: &Task, program: &Program) {
    if program
        .origin
        .as_ref()
        .is_some_and(|origin| origin.is_misnamed)
    {
        task.notes.add(Note::CppInCFile {
            program: program.name.clone(),
        });
    }
    if task.problem.profile == Profile::Sanitized && !program.is_sanitized {
        task.notes.add(Note::NotSanitized {
            program: program.name.clone(),
        });
    }
}
