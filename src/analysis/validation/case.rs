//! What can be learnt from one case alone.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::finding::Finding;
use super::relations::{self, InputDigest};
use super::strength::{Catches, Coverage};
use super::{format, submissions};
use crate::analysis::detail::{self, Evidence, Explanation};
use crate::base::content::{Content, Form};
use crate::base::text::tokens;
use crate::base::verdict::Verdict;
use crate::exec::process::Worker;
use crate::judge::{self, Judge, Referees, Task, Trial, ValidatorProgram, reference};
use crate::model::compare::Mode;
use crate::model::config::Warning;
use crate::model::corpus::{Blob, Case, Contents};
use crate::model::note::Note;
use crate::model::schema::Side;
use crate::problem::roles::{Objection, Validator};
use crate::problem::{Passes, Problem, Solver};

#[derive(Clone, Copy)]
pub struct ValidationOptions {
    pub fixes: bool,
    /// Whether to learn every case that catches each mistake, and not just one.
    pub is_thorough: bool,
}

#[derive(Default)]
pub struct Inspection {
    pub findings: Vec<Finding>,
    pub fixed: Vec<String>,
    pub digest: Option<InputDigest>,
    pub catches: Catches,
}

pub struct Inspector<'a> {
    pub problem: &'a Problem,
    pub referees: &'a Referees,
    reference: Option<Judge<'a>>,
    validators: Vec<Arc<dyn Validator>>,
    answer_validators: Vec<ValidatorProgram>,
    coverage: Option<Coverage<'a>>,
    fixes: bool,
}

impl<'a> Inspector<'a> {
    pub fn new(task: &'a Task, options: ValidationOptions, worker: &mut Worker) -> Result<Self> {
        let problem = task.problem;
        note_missing_checks(task);
        let mistakes = problem.roles.mistakes.as_deref();
        Ok(Self {
            problem,
            referees: task.referees(worker)?,
            reference: match (&problem.roles.reference, accepted(problem)) {
                (None, Some(path)) => {
                    task.notes.add(reference::implicit_reference(path));
                    Some(Judge::for_reference(
                        task,
                        &Solver::File(path.clone()),
                        Default::default(),
                        worker,
                    )?)
                }
                _ => judge::reference(task, Default::default(), worker)?,
            },
            validators: judge::validators(problem, worker, false)?,
            answer_validators: problem
                .roles
                .answer_validators
                .iter()
                .map(|path| ValidatorProgram::build(problem, path, worker))
                .collect::<Result<_>>()?,
            coverage: mistakes.map(|mistakes| Coverage::new(mistakes, options.is_thorough)),
            fixes: options.fixes,
        })
    }

    pub fn inspect(&self, worker: &mut Worker, case: &Case) -> Result<Inspection> {
        let mut inspection = Inspection::default();
        let mut contents = match case.open() {
            Ok(contents) => contents,
            Err(message) => {
                inspection.findings.push(Finding::error(
                    "unusable-case",
                    case.input.name(),
                    message,
                ));
                return Ok(inspection);
            }
        };
        let rules = self.problem.rules.of(case);
        let tidy = self.check_formats(case, &mut contents, &mut inspection)?;
        let input = tidy.as_ref().unwrap_or(&contents.input);
        inspection.digest = Some(relations::digest(input, self.problem.streams.form, rules)?);

        let trial = Trial::of(&contents, rules);
        let mut errors = self.check_input(worker, case, trial)?;
        // A program may do anything with an invalid input, where built-in code only refuses it.
        let is_safe =
            errors.is_empty() || self.reference.as_ref().and_then(Judge::program).is_none();
        if trial.answer.is_none() && self.problem.needs_answers() {
            let message = format!(
                "it has no answer; write {}, or let `casecheck --bless` write it",
                case.answer.name()
            );
            errors.push(Finding::error("missing-answer", case.input.name(), message));
        } else if is_safe {
            errors.extend(self.validate_answer(worker, case, trial)?);
            errors.extend(self.check_answer(worker, case, &contents)?);
            inspection
                .findings
                .extend(self.check_checker(worker, case, trial)?);
        }
        if let Some(coverage) = self.coverage.as_ref().filter(|_| errors.is_empty()) {
            inspection.catches = coverage.try_input(input);
        }
        inspection.findings.splice(..0, errors);
        Ok(inspection)
    }

    /// Mends the files if that was asked for. Returns the input's tidy form, if the problem has one.
    fn check_formats(
        &self,
        case: &Case,
        contents: &mut Contents,
        inspection: &mut Inspection,
    ) -> Result<Option<Content>> {
        let tidy = match &self.problem.roles.formatter {
            Some(formatter) => formatter.tidy(&contents.input)?,
            None => None,
        };
        // Where every byte counts, nothing is harmless to fix.
        let may_fix = self.fixes
            && self.problem.rules.of(case).comparison.mode != Mode::Exact
            && self.problem.streams.form == Form::Plain;
        let mut check = |blob: &Blob, content: &mut Content, tidy: Option<&[u8]>| -> Result<()> {
            if may_fix && blob.maker().is_none() && format::fix(&blob.path(), content, tidy)? {
                inspection.fixed.push(blob.name());
                *content = Content::load(&blob.path())?;
            }
            inspection
                .findings
                .extend(format::check(blob, content, tidy)?);
            Ok(())
        };
        check(&case.input, &mut contents.input, tidy.as_deref())?;
        if let Some(answer) = &mut contents.answer {
            let tidy_answer = tidy.as_ref().and_then(|_| format::lone_token(answer));
            check(&case.answer, answer, tidy_answer.as_deref())?;
        }
        Ok(tidy.map(Content::Memory))
    }

    pub fn validate_answer(
        &self,
        worker: &mut Worker,
        case: &Case,
        trial: Trial,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for (validator, answer) in self
            .answer_validators
            .iter()
            .filter_map(|validator| Some((validator, trial.answer?)))
        {
            if let Some(objection) =
                validator.objection_to_answer(worker, trial.input, answer, trial.rules)?
            {
                let message = format!("{objection}; correct the answer");
                findings.push(Finding::error(
                    "invalid-answer",
                    case.answer.name(),
                    message,
                ));
            }
        }
        Ok(findings)
    }

    pub fn check_input(
        &self,
        worker: &mut Worker,
        case: &Case,
        trial: Trial,
    ) -> Result<Vec<Finding>> {
        let invalid = |reason: &str| {
            let message = format!("{reason}; correct the input, or remove the case");
            Finding::error("invalid-input", case.input.name(), message)
        };
        let mut findings = Vec::new();
        for validator in &self.validators {
            match validator.objection(worker, trial.input, trial.rules)? {
                Some(Objection::Fault { fault, .. }) => {
                    findings.push(invalid(&fault.message).at(fault.line, fault.column))
                }
                Some(objection) => findings.push(invalid(&objection.to_string())),
                None => {}
            }
        }
        Ok(findings)
    }

    fn check_answer(
        &self,
        worker: &mut Worker,
        case: &Case,
        contents: &Contents,
    ) -> Result<Option<Finding>> {
        let Some(judge) = &self.reference else {
            return Ok(None);
        };
        let judgement = judge.judge(worker, Trial::of(contents, self.problem.rules.of(case)))?;
        let verdict = judgement.verdict();
        // An input that the built-in solver refuses is the validator's to report.
        if matches!(verdict, Verdict::Ac | Verdict::Bad) {
            return Ok(None);
        }
        let evidence = Evidence {
            judge,
            case: Some(case),
            contents: Some(contents),
            judgement: &judgement,
        };
        let Explanation { message, detail } = evidence.explain()?;
        if verdict != Verdict::Wa {
            bail!(
                "the reference got {verdict} on {}: {message}; fix it, or raise the limits",
                case.id
            );
        }
        let blamed = if case.has_answer {
            &case.answer
        } else {
            &case.input
        };
        let message = format!(
            "the reference disagrees ({message}); correct the answer, or let \
             `casecheck --bless=all` replace it"
        );
        let first_expected = detail.diff.iter().find(|row| row.side == Side::Expected);
        Ok(Some(Finding {
            line: first_expected.and_then(|row| row.line),
            diff: detail.diff,
            ..Finding::error("wrong-answer", blamed.name(), message)
        }))
    }

    fn check_checker(
        &self,
        worker: &mut Worker,
        case: &Case,
        trial: Trial,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        let has_plain_checker = self.problem.checker.is_some()
            && self.problem.interactor.is_none()
            && self.problem.judging.passes == Passes::One;
        let Some(answer) = trial.answer.filter(|_| has_plain_checker) else {
            return Ok(findings);
        };
        let own = self
            .referees
            .check(worker, trial, &answer.copy(Form::Plain)?)?;
        if own.verdict != Verdict::Ac {
            let message = format!(
                "the checker does not accept this answer itself ({}); fix one of them",
                detail::referees_headline(&own)
            );
            findings.push(Finding::warning(
                Warning::CheckerRejectsAnswer,
                case.answer.name(),
                message,
            ));
        }
        let is_blank = tokens::split(&answer.head(1 << 12)?).next().is_none();
        if !is_blank
            && self
                .referees
                .check(worker, trial, &Content::default())?
                .verdict
                == Verdict::Ac
        {
            let message = "the checker accepts empty output here; make it read the whole output";
            findings.push(Finding::warning(
                Warning::CheckerAcceptsEmpty,
                case.answer.name(),
                message.to_owned(),
            ));
        }
        Ok(findings)
    }
}

/// Returns the submission against which a package's answers are held.
fn accepted(problem: &Problem) -> Option<&PathBuf> {
    problem
        .accepted_submission(&[])
        .filter(|_| problem.refusal.is_none())
}

fn note_missing_checks(task: &Task) {
    let Problem { name, roles, .. } = task.problem;
    let note = |check| {
        let message = format!("not checked in {name}: {check}");
        task.notes.add(Note::new("not-checked", message))
    };
    if roles.validators.is_empty() && task.problem.package_root.is_none() {
        note("invalid-input needs --input-format or --validator");
    }
    if roles.reference.is_none() && accepted(task.problem).is_none() {
        note("wrong-answer needs --reference");
    }
    if roles.mistakes.is_none() && submissions::tried(task.problem).is_empty() {
        note(
            "uncaught-mistake needs wrong solutions, with -s; `casecheck strengthen` makes its own",
        );
    }
}
