//! One input and one solution to one verdict.

mod attempt;
mod checker;
mod detail;
pub mod helper;
mod hints;
mod interaction;
mod precedence;
mod protocol;
mod scratch;
mod validator;
mod warm;
mod warmth;

use std::io;
use std::path::Path;

use anyhow::Result;

pub use checker::Referees;
pub use validator::Validator;
use warmth::Warmth;

use crate::content::{Content, Form};
use crate::corpus::{CaseRules, Contents};
use crate::limits::{Limits, Usage};
use crate::plan::{Problem, Solver};
use crate::process::Worker;
use crate::roles::Study;
use crate::schema::Detail;
use crate::snake;
use crate::toolchain::{CompileError, Profile, Program};
use crate::verdict::Verdict;

/// What a solution is tried on.
pub struct Trial<'a> {
    pub input: &'a Content,
    pub answer: Option<&'a Content>,
    pub rules: &'a CaseRules,
}

#[derive(Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub usage: Usage,
    /// For every verdict but AC.
    pub detail: Option<Box<Detail>>,
    /// What the solution printed, if it ended well and within its limits.
    pub output: Option<Content>,
    /// Both streams, where they were asked for.
    pub streams: Option<[Content; 2]>,
    /// Whether it is so close to a limit that the load on the machine may have decided it.
    is_near_miss: bool,
    /// Whether a warm start failed on this input, where a cold one did not.
    pub failed_only_warm: bool,
}

impl Judgement {
    fn new(verdict: Verdict, message: impl Into<Option<String>>) -> Self {
        Self {
            verdict,
            message: message.into(),
            usage: Usage::default(),
            detail: (verdict != Verdict::Ac).then(Box::default),
            output: None,
            streams: None,
            is_near_miss: false,
            failed_only_warm: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub is_cold: bool,
    pub keeps_streams: bool,
}

enum Contestant {
    Builtin,
    Broken(CompileError),
    Built(Box<Program>),
}

/// One solution, built and ready for the cases of one problem.
pub struct Judge<'a> {
    suite: &'a Problem,
    referees: &'a Referees,
    contestant: Contestant,
    pub limits: Limits,
    warmth: Warmth,
    keeps_streams: bool,
}

impl<'a> Judge<'a> {
    pub fn new(
        suite: &'a Problem,
        referees: &'a Referees,
        solution: &Solver,
        limits: Limits,
        options: Options,
        worker: &mut Worker,
    ) -> Result<Self> {
        let contestant = match solution {
            Solver::Builtin(_) => Contestant::Builtin,
            Solver::Command { line, folder } => {
                Contestant::Built(Program::shell_line(line, folder).into())
            }
            Solver::File(path) => suite
                .toolchain
                .build(path, suite.profile, worker)?
                .map_or_else(Contestant::Broken, |program| {
                    Contestant::Built(program.into())
                }),
        };
        let limits = match &contestant {
            Contestant::Built(program) => suite.allowances.apply(limits, program),
            _ => limits,
        };
        let warmth = Warmth::new(options.is_cold || referees.interactor.is_some());
        Ok(Self {
            suite,
            referees,
            contestant,
            limits,
            warmth,
            keeps_streams: options.keeps_streams,
        })
    }

    /// A judge for the reference, whose failure to compile is the job's.
    pub fn for_reference(
        suite: &'a Problem,
        referees: &'a Referees,
        path: &Path,
        options: Options,
        worker: &mut Worker,
    ) -> Result<Self> {
        let mut judge = Self::new(
            suite,
            referees,
            &Solver::File(path.to_owned()),
            suite.limits,
            options,
            worker,
        )?;
        if let Some(error) = judge.compile_error() {
            return Err(helper::does_not_compile("reference", path, error));
        }
        // A reference is often a brute force, so the problem's limits only ever raise its own.
        let (own, helper) = (judge.limits, Limits::HELPER);
        judge.limits = Limits {
            time: own.time.max(helper.time),
            memory: own.memory.max(helper.memory),
            output: own.output.max(helper.output),
        };
        Ok(judge)
    }

    pub fn compile_error(&self) -> Option<&CompileError> {
        match &self.contestant {
            Contestant::Broken(error) => Some(error),
            _ => None,
        }
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.contestant {
            Contestant::Built(program) => Some(program),
            _ => None,
        }
    }

    /// What the user should know about how the solution was built and run.
    pub fn notes(&self) -> Vec<String> {
        let Some(program) = self.program() else {
            return Vec::new();
        };
        let is_misnamed = program
            .origin
            .as_ref()
            .is_some_and(|origin| origin.is_misnamed);
        let misnamed = is_misnamed
            .then(|| "it is C++ in a .c file, and was built as C++: submit it as C++".to_owned());
        let unsanitized = self.suite.profile == Profile::Sanitized && !program.is_sanitized;
        let unsanitized = unsanitized
            .then(|| "--sanitize has no effect, since it is no C or C++ source".to_owned());
        let notes = misnamed
            .into_iter()
            .chain(unsanitized)
            .chain(self.warmth.note());
        notes
            .map(|note| format!("{}: {note}", program.name))
            .collect()
    }

    /// Judges the suite's case with this index. An error is the job's, such as a program that cannot start.
    pub fn judge_case(&self, worker: &mut Worker, index: usize) -> Result<Judgement> {
        let case = &self.suite.cases[index];
        let Contents { input, answer } = match case.open() {
            Ok(files) => files,
            Err(_) if self.compile_error().is_some() => Default::default(),
            Err(message) => return Ok(Judgement::new(Verdict::Bad, message)),
        };
        let trial = Trial {
            input: &input,
            answer: answer.as_ref(),
            rules: self.suite.rules.of(&self.suite.cases[index]),
        };
        let mut judgement = self.judge(worker, &trial)?;
        if !matches!(judgement.verdict, Verdict::Ac | Verdict::Ce) {
            detail::attribute(
                &mut judgement,
                case,
                &trial,
                self.suite,
                self.referees.interactor.is_some(),
            )?;
        }
        Ok(judgement)
    }

    pub fn judge(&self, worker: &mut Worker, trial: &Trial) -> Result<Judgement> {
        match &self.contestant {
            Contestant::Builtin => self.solve(worker, trial),
            Contestant::Broken(error) => Ok(hints::compile_failure(error)),
            Contestant::Built(program) => {
                let warm = program
                    .warm
                    .as_ref()
                    .filter(|_| trial.rules.solution_arguments.is_empty());
                let mut judgement = self.warmth.judge(warm, self.limits, |warm| {
                    self.attempt(worker, program, trial, warm)
                })?;
                if judgement.is_near_miss && worker.has_neighbours() {
                    judgement =
                        worker.alone(|worker| self.attempt(worker, program, trial, None))?;
                }
                Ok(judgement)
            }
        }
    }

    fn solve(&self, worker: &mut Worker, trial: &Trial) -> Result<Judgement> {
        let started = std::time::Instant::now();
        let mut judgement = match snake::read(&trial.input.bytes(snake::LARGEST_INPUT + 1)?) {
            Ok(instance) => {
                let output = Content::Memory(instance.answer());
                Judgement {
                    streams: self.streams(&output, Content::default)?,
                    ..self.rule_on(worker, trial, output)?
                }
            }
            Err(fault) => detail::refusal(fault),
        };
        judgement.usage.wall = started.elapsed();
        Ok(judgement)
    }

    fn streams(
        &self,
        output: &Content,
        errors: impl FnOnce() -> Content,
    ) -> io::Result<Option<[Content; 2]>> {
        self.keeps_streams
            .then(|| Ok([output.copy(Form::Raw)?, errors()]))
            .transpose()
    }

    /// The verdict on an output, by the checker or else by comparing.
    fn rule_on(&self, worker: &mut Worker, trial: &Trial, output: Content) -> Result<Judgement> {
        let mut judgement = match trial.answer {
            None => Judgement::new(Verdict::Bad, "there is no answer".to_owned()),
            Some(answer) => self
                .referees
                .rule(worker, self.suite, trial, answer, &output)?,
        };
        judgement.output = Some(output);
        Ok(judgement)
    }
}
