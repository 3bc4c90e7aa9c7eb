//! One checker or interactor, and what its execution means.

use std::borrow::Cow;
use std::fs::{self, File};
use std::path::{MAIN_SEPARATOR, Path};
use std::time::Duration;

use anyhow::Result;

use super::helper;
use super::protocol::{self, Decision, Protocol, Reply, TrialFiles, score_line};
use super::ruling::{Feedback, Ruling};
use super::trial::Trial;
use crate::base::content::{Content, Form};
use crate::base::files::{read, temporary};
use crate::base::limits::Limits;
use crate::base::verdict::Verdict;
use crate::exec::process::{self, Execution, Lane, Status, Worker};
use crate::exec::toolchain::{Profile, Program};
use crate::model::scoring::{self, Award, Points};
use crate::problem::Problem;

const FEEDBACK_FOLDER: &str = "feedback";
/// A validator of Kattis leaves this file to ask for another pass.
pub const NEXT_PASS: &str = "nextpass.in";
/// Only this many bytes of a referee's message are read.
const LONGEST_MESSAGE: usize = 1 << 12;

pub struct Referee {
    pub program: Program,
    pub protocol: &'static dyn Protocol,
    pub limits: Limits,
    role: RefereeRole,
    form: Form,
    /// Whether it may give a score in a line of what it prints.
    prints_score: bool,
}

#[derive(Clone, Copy)]
pub enum RefereeRole {
    Checker,
    Interactor,
}

impl RefereeRole {
    fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }
}

impl Referee {
    pub(super) fn build(
        problem: &Problem,
        role: RefereeRole,
        path: &Path,
        worker: &mut Worker,
    ) -> Result<Self> {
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
            limits: problem.judging.helper_limits,
            role,
            form: problem.streams.form,
            prints_score: problem.objective.is_some(),
        })
    }

    /// Writes copies of a trial's files into `folder`, and makes a folder for feedback there.
    pub fn write_files(&self, folder: &Path, trial: Trial) -> Result<TrialFiles> {
        let path = |name| folder.join(name).to_string_lossy().into_owned();
        let feedback = trial
            .kept_feedback
            .map_or_else(|| folder.join(FEEDBACK_FOLDER), Path::to_owned);
        let files = TrialFiles {
            input: path("input"),
            answer: path("answer"),
            has_answer: trial.answer.is_some(),
            output: path("output"),
            feedback_folder: format!("{}{MAIN_SEPARATOR}", feedback.display()),
        };
        trial.input.save(files.input.as_ref(), self.form)?;
        let nothing = Content::default();
        trial
            .answer
            .unwrap_or(&nothing)
            .save(files.answer.as_ref(), self.form)?;
        fs::create_dir_all(feedback).map_err(temporary::trouble)?;
        Ok(files)
    }

    /// Between passes, the folder for feedback lies outside the one that it runs in.
    pub fn program_for(&self, trial: Trial) -> Cow<'_, Program> {
        match trial.kept_feedback {
            Some(folder) => Cow::Owned(self.program.writing_in(folder)),
            None => Cow::Borrowed(&self.program),
        }
    }

    /// Returns its ruling on an output, and its run.
    pub(super) fn check(
        &self,
        worker: &mut Worker,
        trial: Trial,
        output: &Content,
    ) -> Result<(Ruling, Execution)> {
        let folder = worker.clean_folder(Lane::Helper)?;
        let files = self.write_files(&folder, trial)?;
        output.save(files.output.as_ref(), Form::Raw)?;
        let mut run_with = |arguments: &[String]| {
            let input = match self.protocol.pipes_output() {
                true => File::open(&files.output)?,
                false => process::no_input()?,
            };
            helper::run_under(
                worker,
                &self.program_for(trial),
                arguments,
                &folder,
                input,
                self.limits,
            )
        };
        let mut run = run_with(&self.protocol.checker_arguments(&files, trial.rules))?;
        if self.prints_score && score_line::is_usage(&all_said(&run)?) {
            run = run_with(&[files.input.clone(), files.output.clone()])?;
        }
        Ok((self.ruling(&run, &files, trial)?, run))
    }

    /// Runs an interactor against a solution that says `words` and ends.
    pub(super) fn listen_to(
        &self,
        worker: &mut Worker,
        trial: Trial,
        words: &Content,
    ) -> Result<Execution> {
        let folder = worker.clean_folder(Lane::Helper)?;
        let files = self.write_files(&folder, trial)?;
        let said = folder.join("said");
        words.save(&said, Form::Raw)?;
        let arguments = self.protocol.interactor_arguments(&files, trial.rules);
        // One that reads on past the end has not accepted, and is not waited for.
        let limits = Limits {
            time: Duration::from_secs(1),
            ..self.limits
        };
        helper::run_under(
            worker,
            &self.program,
            &arguments,
            &folder,
            File::open(said)?,
            limits,
        )
    }

    /// Where a test has no points of its own, an output must earn as many as the answer does.
    pub(super) fn check_against_jury(
        &self,
        worker: &mut Worker,
        trial: Trial,
        output: &Content,
    ) -> Result<Ruling> {
        let (mut ruling, _) = self.check(worker, trial, output)?;
        let is_open = trial.has_unknown_worth();
        if let Some((score, answer)) = ruling.score.zip(trial.answer).filter(|_| is_open) {
            let (of_jury, _) = self.check(worker, trial, answer)?;
            if of_jury.verdict == Verdict::Je {
                return Ok(of_jury);
            }
            if of_jury
                .score
                .is_none_or(|best| score < best && !scoring::is_same(score, best))
            {
                ruling.verdict = Verdict::Wa;
            }
        }
        Ok(ruling)
    }

    /// Reads the ruling from a run that this referee made on these files.
    pub fn ruling(&self, run: &Execution, files: &TrialFiles, trial: Trial) -> Result<Ruling> {
        let feedback = Path::new(&files.feedback_folder);
        let printed = run.output.head(LONGEST_MESSAGE)?;
        let words = first_words(feedback, &run.errors, &printed);
        let asks_for_pass = feedback.join(NEXT_PASS).exists();
        let points = trial.rules.points.filter(|_| !asks_for_pass);
        let exits = [
            &[self.protocol.accepting_exit()],
            self.protocol.rejecting_exits(),
            &self.protocol.scoring_exits(&run.errors, points.is_some()),
        ]
        .concat();
        let has_ended_itself = run.stop.is_none() && run.status != Status::Lost;
        if let Some(mut reason) = helper::breakdown(run, &exits, self.limits) {
            if has_ended_itself && self.protocol.rejects_by_failing() && !run.shows_refusal() {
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
            feedback_folder: points.map(|_| feedback),
        };
        Ok(match self.protocol.decide(&reply) {
            Ok(decision) if asks_for_pass && !decision.is_accepted => {
                self.failure("it rejects the output, and asks for another pass")
            }
            Ok(_) if asks_for_pass && trial.kept_feedback.is_none() => {
                self.failure("it asks for another pass; add multi-pass to the problem's `type`")
            }
            Ok(mut decision)
                if self.prints_score && decision.is_accepted && decision.claim.is_none() =>
            {
                score_line::apply(&mut decision, &all_said(run)?);
                match decision.is_accepted && decision.claim.is_none() {
                    true => {
                        self.failure("it gave no score; make it print a line such as `Score = 123`")
                    }
                    false => self.scored(decision, points),
                }
            }
            Ok(decision) => self.scored(decision, points),
            Err(reason) => self.failure(reason),
        })
    }

    fn scored(
        &self,
        Decision {
            is_accepted,
            claim,
            message,
        }: Decision,
        points: Option<Points>,
    ) -> Ruling {
        // Outside a package, a share is one of a single point.
        let points = points.unwrap_or(Points::new(1.0, Award::Partial));
        match points.settle(is_accepted, claim) {
            Ok((is_accepted, score)) => Ruling {
                verdict: if is_accepted {
                    Verdict::Ac
                } else {
                    Verdict::Wa
                },
                score,
                feedback: self.feedback(message),
            },
            Err(reason) => self.failure(&reason),
        }
    }

    fn failure(&self, reason: &str) -> Ruling {
        let message = format!("the {} failed: {reason}", self.role.name());
        Ruling::new(Verdict::Je, self.feedback(message))
    }

    fn feedback(&self, message: String) -> Feedback {
        match self.role {
            RefereeRole::Checker => Feedback::Checker(message),
            RefereeRole::Interactor => Feedback::Interactor(message),
        }
    }
}

fn all_said(run: &Execution) -> Result<Vec<u8>> {
    Ok([&run.output.head(16 << 20)?[..], b"\n", &run.errors].concat())
}

fn first_words(feedback: &Path, errors: &[u8], printed: &[u8]) -> String {
    let file = |name| read::head(&feedback.join(name), LONGEST_MESSAGE as u64);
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
