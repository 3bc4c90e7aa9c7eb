//! What can be learnt from one case alone.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::strength::{Catches, Witness};
use super::{Finding, Options, format};
use crate::compare::Mode;
use crate::config::Warning;
use crate::content::{Content, Form};
use crate::corpus::{Case, Contents};
use crate::explain::{self, Evidence, Explanation};
use crate::files::paths;
use crate::judge::{self, Judge, Referees, Task, Trial};
use crate::plan::{Problem, Provider};
use crate::process::Worker;
use crate::roles::{Objection, Study, Validator};
use crate::schema::Side;
use crate::snake;
use crate::text::{phrase, tokens};
use crate::verdict::Verdict;

#[derive(Default)]
pub struct Inspection {
    pub findings: Vec<Finding>,
    pub fixed: Vec<String>,
    /// The same for inputs that mean the same.
    pub digest: Option<[u8; 32]>,
    /// Nothing unless it is a sound case of the built-in problem.
    pub catches: Option<Catches>,
}

pub struct Inspector<'a> {
    suite: &'a Problem,
    referees: &'a Referees,
    reference: Option<Judge<'a>>,
    validators: Vec<Arc<dyn Validator>>,
    witness: Witness,
    fixes: bool,
}

impl<'a> Inspector<'a> {
    /// The checks that cannot be made go into `notes`.
    pub fn new(
        contest: &'a Task,
        options: Options,
        worker: &mut Worker,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let (suite, referees) = (contest.problem, contest.referees(worker)?);
        let reference = judge::references(contest, Default::default(), worker)?
            .into_iter()
            .next();
        let validators = judge::validators(suite, worker)?;
        let unmade = [
            (validators.is_empty(), "invalid-input needs --validator"),
            (
                reference.is_none() && !suite.is_package,
                "wrong-answer needs --reference",
            ),
            (
                reference.is_none() && suite.is_package,
                "wrong-answer needs --reference; or judge the submissions, with `casecheck run`",
            ),
            (
                suite.solutions.is_empty(),
                "uncaught-mistake needs wrong solutions, with -s",
            ),
        ];
        let unmade = unmade
            .iter()
            .filter(|(is_unmade, _)| *is_unmade && suite.roles.mistakes.is_none());
        notes.extend(unmade.map(|(_, check)| format!("not checked in {}: {check}", suite.name)));
        Ok(Self {
            suite,
            referees,
            reference,
            validators,
            witness: Witness::new(options.is_thorough),
            fixes: options.fixes,
        })
    }

    pub fn inspect(&self, worker: &mut Worker, index: usize) -> Result<Inspection> {
        let (case, rules) = (
            &self.suite.cases[index],
            self.suite.rules.of(&self.suite.cases[index]),
        );
        let mut inspection = Inspection::default();
        let name = || case.input.name();
        let Contents {
            mut input,
            mut answer,
        } = match case.open() {
            Ok(files) => files,
            Err(message) => {
                return Ok(Inspection {
                    findings: vec![Finding::error("unusable-case", name(), message)],
                    ..inspection
                });
            }
        };
        let uses_builtin = self.suite.roles.mistakes.is_some();
        let instance = uses_builtin
            .then(|| {
                input
                    .bytes(snake::LARGEST_INPUT + 1)
                    .map(|input| snake::read(&input))
            })
            .transpose()?;
        let tidy = instance
            .iter()
            .flatten()
            .next()
            .map(|instance| instance.input());

        let may_fix = self.fixes
            && rules.comparison.mode != Mode::Exact
            && self.suite.streams.form == Form::Plain;
        check_format(
            || case.input.path(),
            &mut input,
            tidy.as_deref(),
            may_fix,
            &mut inspection,
        )?;
        if let Some(answer) = &mut answer {
            let tidy = tidy.as_ref().and_then(|_| format::lone_token(answer));
            check_format(
                || case.answer.path(),
                answer,
                tidy.as_deref(),
                may_fix,
                &mut inspection,
            )?;
        }
        let form = self.suite.streams.form;
        inspection.digest = Some(digest(
            tidy.map(Content::Memory).as_ref().unwrap_or(&input),
            form,
            &rules.solution_arguments,
        )?);

        let mut errors = Vec::new();
        let fault = instance.as_ref().and_then(|read| {
            read.as_ref()
                .map_or_else(Some, |instance| instance.violation())
        });
        if let Some(fault) =
            fault.filter(|_| matches!(self.suite.roles.validators[0], Provider::Builtin(_)))
        {
            let message = format!("{}; correct the input, or remove the case", fault.message);
            errors.push(
                Finding::error("invalid-input", name(), message).at(fault.line, fault.column),
            );
        }
        for validator in &self.validators {
            let objection = validator
                .objection(worker, &input, rules)?
                .filter(|objection| !matches!(objection, Objection::Fault { .. }));
            errors.extend(objection.map(|reason| {
                Finding::error(
                    "invalid-input",
                    name(),
                    format!("{reason}; correct the input, or remove the case"),
                )
            }));
        }
        let instance = instance.and_then(Result::ok);
        let trial = Trial {
            input: &input,
            answer: answer.as_ref(),
            rules,
        };
        if answer.is_none() && !self.suite.interactor.is_some() {
            let message = format!(
                "it has no answer; write {}, or let `casecheck --bless` write it",
                case.answer.name()
            );
            errors.push(Finding::error("missing-answer", name(), message));
        } else if errors.is_empty() || self.reference.as_ref().and_then(Judge::program).is_none() {
            errors.extend(self.check_answer(worker, case, trial)?);
            inspection
                .findings
                .extend(self.check_checker(worker, case, trial)?);
        }
        inspection.catches = instance
            .filter(|instance| errors.is_empty() && instance.violation().is_none())
            .map(|instance| self.witness.hear(&instance));
        inspection.findings.splice(..0, errors);
        Ok(inspection)
    }

    fn check_answer(
        &self,
        worker: &mut Worker,
        case: &Case,
        trial: Trial,
    ) -> Result<Option<Finding>> {
        let Some(judge) = &self.reference else {
            return Ok(None);
        };
        let judgement = judge.judge(worker, trial)?;
        let verdict = judgement.verdict();
        let contents = Contents {
            input: Content::default(),
            answer: trial
                .answer
                .map(|answer| answer.copy(Form::Raw))
                .transpose()?,
        };
        let Explanation { message, detail } = Evidence {
            judge,
            case: Some(case),
            contents: Some(&contents),
            judgement: &judgement,
        }
        .explain()?;
        match verdict {
            Verdict::Ac | Verdict::Bad => Ok(None),
            Verdict::Wa => {
                let diff = detail.diff;
                let line = diff
                    .iter()
                    .find(|row| row.side == Side::Expected)
                    .and_then(|row| row.line);
                let path = paths::name(&if case.has_answer {
                    case.answer.path()
                } else {
                    case.input.path()
                });
                let message = format!(
                    "the reference disagrees ({message}); correct the answer, or let `casecheck --bless=all` replace it"
                );
                Ok(Some(Finding {
                    diff,
                    line,
                    ..Finding::error("wrong-answer", path, message)
                }))
            }
            _ => anyhow::bail!(
                "the reference got {verdict} on {}: {message}; mend it, or raise the limits",
                case.id
            ),
        }
    }

    fn check_checker(
        &self,
        worker: &mut Worker,
        case: &Case,
        trial: Trial,
    ) -> Result<Vec<Finding>> {
        let has_plain_checker = self.suite.checker.is_some() && !self.suite.interactor.is_some();
        let Some(answer) = trial.answer.filter(|_| has_plain_checker) else {
            return Ok(Vec::new());
        };
        let mut findings = Vec::new();
        let mut warn = |warning, message| {
            findings.push(Finding::warning(warning, case.answer.name(), message))
        };
        let own = self
            .referees
            .check(worker, trial, &answer.copy(Form::Plain)?)?;
        if own.verdict != Verdict::Ac {
            let message = explain::referees_headline(&own);
            warn(
                Warning::CheckerRejectsAnswer,
                format!(
                    "the checker does not accept this answer itself ({message}); mend one of them"
                ),
            );
        }
        let is_blank = tokens::split(&answer.head(1 << 12)?).next().is_none();
        if !is_blank
            && self
                .referees
                .check(worker, trial, &Content::default())?
                .verdict
                == Verdict::Ac
        {
            warn(
                Warning::CheckerAcceptsEmpty,
                "the checker accepts empty output here; make it read the whole output".to_owned(),
            );
        }
        Ok(findings)
    }
}

/// `tidy` is the built-in problem's form of the file, if it has one.
fn check_format(
    path: impl Fn() -> std::path::PathBuf,
    content: &mut Content,
    tidy: Option<&[u8]>,
    may_fix: bool,
    inspection: &mut Inspection,
) -> Result<()> {
    if tidy.is_some() && tidy == content.in_memory() {
        return Ok(());
    }
    let mut flaws = format::flaws(content, tidy)?;
    if may_fix && !flaws.is_empty() && format::mend(&path(), content, tidy)? {
        inspection.fixed.push(paths::name(&path()));
        *content = Content::load(Path::new(&path()))?;
        flaws = format::flaws(content, tidy)?;
    }
    if let Some(first) = flaws.iter().min_by_key(|flaw| (flaw.line, flaw.column)) {
        let remedy = if tidy.is_some() || flaws.iter().all(|flaw| flaw.is_harmless_to_mend) {
            "`casecheck validate --fix` mends it"
        } else {
            "edit the file, or give --allow format"
        };
        let message = format!(
            "it has {}; {remedy}",
            phrase::listed(flaws.iter().map(|flaw| flaw.name))
        );
        inspection.findings.push(
            Finding::warning(Warning::Format, paths::name(&path()), message)
                .at(first.line, first.column),
        );
    }
    Ok(())
}

fn digest(input: &Content, form: Form, arguments: &[String]) -> io::Result<[u8; 32]> {
    /// Hashes all but the last line break, so that a missing one makes no difference.
    struct Hasher(Sha256, bool);

    impl io::Write for Hasher {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if !bytes.is_empty() {
                self.0.update(if self.1 { "\n" } else { "" });
                self.1 = bytes.ends_with(b"\n");
                self.0.update(&bytes[..bytes.len() - usize::from(self.1)]);
            }
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut hasher = Hasher(Sha256::new(), false);
    arguments
        .iter()
        .for_each(|argument| hasher.0.update(format!("{argument:?}")));
    input.write(&mut hasher, form)?;
    Ok(hasher.0.finalize().into())
}
