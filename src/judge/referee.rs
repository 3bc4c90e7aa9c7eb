//! A problem's checker and interactor, and what their executions mean.

use std::fs::{self, File};
use std::path::{MAIN_SEPARATOR, Path};

use anyhow::{Result, bail};

use super::helper;
use super::protocol::{self, Decision, Protocol, Reply, TrialFiles};
use super::ruling::{Feedback, Ruling};
use super::trial::Trial;
use crate::compare::Likeness;
use crate::content::{Content, Form};
use crate::files::{read, temporary};
use crate::plan::Problem;
use crate::process::{self, Execution, Lane, Status, Worker};
use crate::toolchain::{Profile, Program};
use crate::verdict::Verdict;

const JUNK: &[u8] = b"-7340033 casecheck-junk\n-7340033 ?\n";
const FEEDBACK_FOLDER: &str = "feedback";
/// Only this many bytes of a referee's message are read.
const LONGEST_MESSAGE: usize = 1 << 12;

pub struct Referee {
    pub program: Program,
    pub protocol: &'static dyn Protocol,
    role: Role,
    form: Form,
}

#[derive(Clone, Copy)]
enum Role {
    Checker,
    Interactor,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }
}

impl Referee {
    fn build(problem: &Problem, role: Role, path: &Path, worker: &mut Worker) -> Result<Self> {
        Ok(Self {
            program: helper::build(
                worker,
                &problem.toolchain,
                role.name(),
                path,
                Profile::Judge,
            )?,
            protocol: problem
                .protocol
                .map_or_else(protocol::assumed, protocol::named),
            role,
            form: problem.streams.form,
        })
    }

    /// Writes copies of a trial's files into `folder`, and makes a folder for feedback there.
    pub fn write_files(&self, folder: &Path, trial: Trial) -> Result<TrialFiles> {
        let path = |name| folder.join(name).to_string_lossy().into_owned();
        let files = TrialFiles {
            input: path("input"),
            answer: path("answer"),
            has_answer: trial.answer.is_some(),
            output: path("output"),
            feedback_folder: format!("{}{MAIN_SEPARATOR}", path(FEEDBACK_FOLDER)),
        };
        trial.input.save(files.input.as_ref(), self.form)?;
        let nothing = Content::default();
        trial
            .answer
            .unwrap_or(&nothing)
            .save(files.answer.as_ref(), self.form)?;
        fs::create_dir(folder.join(FEEDBACK_FOLDER)).map_err(temporary::trouble)?;
        Ok(files)
    }

    fn run_as_checker(
        &self,
        worker: &mut Worker,
        folder: &Path,
        trial: Trial,
        output: &Content,
    ) -> Result<Execution> {
        let files = self.write_files(folder, trial)?;
        output.save(files.output.as_ref(), Form::Raw)?;
        let input = if self.protocol.pipes_output() {
            File::open(&files.output)?
        } else {
            process::no_input()?
        };
        let arguments = self.protocol.checker_arguments(&files, trial.rules);
        helper::run(worker, &self.program, &arguments, folder, input)
    }

    /// Reads the ruling from a run that this referee made in `folder`.
    pub fn ruling(&self, run: &Execution, folder: &Path) -> Result<Ruling> {
        let printed = run.output.head(LONGEST_MESSAGE)?;
        let words = first_words(folder, &run.errors, &printed);
        let exits = [
            &[self.protocol.accepting_exit()],
            self.protocol.rejecting_exits(),
        ]
        .concat();
        let has_ended_itself = run.stop.is_none() && run.status != Status::Lost;
        if let Some(mut reason) = helper::breakdown(run, &exits) {
            if has_ended_itself && self.protocol.rejects_by_failing() {
                // A traceback ends with its point.
                let last_line = words.lines().last().map_or(reason, String::from);
                return Ok(Ruling::new(Verdict::Wa, self.feedback(last_line)));
            }
            if let Some(remark) = self
                .protocol
                .remark(run.status)
                .filter(|_| has_ended_itself)
            {
                reason = format!("{reason}; {remark}");
            }
            let account = if run.errors.trim_ascii().is_empty() {
                format!("{reason}\n{words}")
            } else {
                helper::with_last_words(reason, run)
            };
            return Ok(self.failure(&account));
        }
        let reply = Reply {
            status: run.status,
            printed: &printed,
            errors: &run.errors,
            words: &words,
        };
        Ok(match self.protocol.decide(&reply) {
            Ok(Decision {
                is_accepted,
                score,
                message,
            }) => Ruling {
                verdict: if is_accepted {
                    Verdict::Ac
                } else {
                    Verdict::Wa
                },
                score,
                feedback: self.feedback(message),
            },
            Err(reason) => self.failure(reason),
        })
    }

    fn failure(&self, reason: &str) -> Ruling {
        let message = format!("the {} failed: {reason}", self.role.name());
        Ruling::new(Verdict::Je, self.feedback(message))
    }

    fn feedback(&self, message: String) -> Feedback {
        match self.role {
            Role::Checker => Feedback::Checker(message),
            Role::Interactor => Feedback::Interactor(message),
        }
    }
}

fn first_words(folder: &Path, errors: &[u8], printed: &[u8]) -> String {
    let file = |name| {
        read::head(
            &folder.join(FEEDBACK_FOLDER).join(name),
            LONGEST_MESSAGE as u64,
        )
    };
    let messages = [
        &file("judgemessage.txt"),
        &file("teammessage.txt"),
        errors,
        printed,
    ];
    let first = messages
        .into_iter()
        .map(<[u8]>::trim_ascii)
        .find(|words| !words.is_empty());
    String::from_utf8_lossy(first.unwrap_or_default()).into_owned()
}

pub struct Referees {
    pub checker: Option<Referee>,
    pub interactor: Option<Referee>,
    /// Whether the checker alone gives the verdict, in a protocol that nobody named.
    needs_junk_test: bool,
}

impl Referees {
    pub fn build(problem: &Problem, worker: &mut Worker) -> Result<Self> {
        let mut build = |role, path: Option<&Path>| {
            path.map(|path| Referee::build(problem, role, path, worker))
                .transpose()
        };
        let referees = Self {
            checker: build(Role::Checker, problem.checker.as_deref())?,
            interactor: build(Role::Interactor, problem.interactor.as_deref())?,
            needs_junk_test: problem.checker.is_some()
                && problem.interactor.is_none()
                && problem.protocol.is_none(),
        };
        if referees.needs_junk_test {
            let mut answered = problem.cases.iter().filter(|case| case.has_answer);
            if let Some((case, contents)) =
                answered.find_map(|case| Some((case, case.open().ok()?)))
            {
                referees.try_junk(worker, Trial::of(&contents, problem.rules.of(case)))?;
            }
        }
        Ok(referees)
    }

    /// Fails if a checker whose protocol is only assumed accepts junk. A CMS checker would, since
    /// it always exits with 0.
    pub fn try_junk(&self, worker: &mut Worker, trial: Trial) -> Result<()> {
        let Some(checker) = self.checker.as_ref().filter(|_| self.needs_junk_test) else {
            return Ok(());
        };
        let folder = worker.clean_folder(Lane::Helper)?;
        let run = checker.run_as_checker(worker, &folder, trial, &Content::Memory(JUNK.into()))?;
        if run.status == Status::SUCCESS {
            bail!(
                "the checker {} accepts junk when it is read as testlib's, so it would pass \
                 everything; name its protocol with --protocol cms, kattis, oj or testlib",
                checker.program.name
            );
        }
        Ok(())
    }

    /// Rules on an output, by the checker or else by comparing it with the answer.
    pub fn check(&self, worker: &mut Worker, trial: Trial, output: &Content) -> Result<Ruling> {
        match (&self.checker, trial.answer) {
            (Some(checker), answer) if answer.is_some() || self.interactor.is_some() => {
                let folder = worker.clean_folder(Lane::Helper)?;
                let run = checker.run_as_checker(worker, &folder, trial, output)?;
                checker.ruling(&run, &folder)
            }
            (_, Some(answer)) => Ok(match trial.rules.comparison.compare(answer, output)? {
                Likeness::Matches => Ruling::ACCEPTED,
                Likeness::MatchesLoosely => Ruling::new(Verdict::Ac, Feedback::LooseMatch),
                Likeness::Differs(difference) => {
                    Ruling::new(Verdict::Wa, Feedback::Difference(Box::new(difference)))
                }
            }),
            (_, None) => Ok(Ruling::new(Verdict::Bad, Feedback::NoAnswer(None))),
        }
    }
}
