//! Puts a judgement into words and excerpts. It runs nothing, and never changes a verdict.

mod excerpt;
mod hint;
mod source;

use std::io;
use std::sync::Arc;

use hint::Hint;
use source::SourceFinding;

use crate::base::content::Content;
use crate::base::files::{mounts, paths};
use crate::base::text::escape;
use crate::base::verdict::Verdict;
use crate::discover::made_links;
use crate::exec::process::Stop;
use crate::exec::toolchain::CompileError;
use crate::judge::{Feedback, Judge, JudgedCase, Judgement, Ruling, Steadiness};
use crate::model::compare::Difference;
use crate::model::corpus::{Case, Contents};
use crate::model::schema::{self, CaseResult, Detail, Excerpt, Place};
use crate::problem::Problem;
use crate::problem::roles::Objection;

const ERROR_LINES: usize = 10;

/// A judgement with all that may help to explain it.
pub struct Evidence<'a> {
    pub judge: &'a Judge<'a>,
    /// There is none for an input that was made on the spot.
    pub case: Option<&'a Case>,
    pub contents: Option<&'a Contents>,
    pub judgement: &'a Judgement,
}

#[derive(Default)]
pub struct Explanation {
    pub message: String,
    pub detail: Detail,
}

impl<'a> Evidence<'a> {
    pub fn of(judge: &'a Judge, judged: &'a JudgedCase) -> Self {
        Self {
            judge,
            case: Some(judged.case),
            contents: judged.contents.as_ref(),
            judgement: &judged.judgement,
        }
    }

    /// Returns the result for a report. Whether it is expected is for `outcome` to say.
    pub fn result(&self, solution: &Arc<str>, case: &Arc<str>) -> io::Result<CaseResult> {
        let verdict = self.judgement.verdict();
        let usage = self.judgement.usage();
        let mut result = CaseResult {
            problem: self.problem().name.clone(),
            solution: solution.clone(),
            case: case.clone(),
            digest: None,
            baseline_score: None,
            verdict,
            expected: false,
            message: None,
            score: self.score(),
            messages: Box::default(),
            reused: self.judgement.is_reused,
            cpu_ms: usage.cpu.map(schema::milliseconds),
            wall_ms: (!usage.wall.is_zero()).then(|| schema::milliseconds(usage.wall)),
            memory_kib: usage.memory.map(|bytes| (bytes >> 10) as u32),
            detail: None,
        };
        if verdict != Verdict::Ac {
            let Explanation { message, detail } = self.explain()?;
            result.message = Some(message.into());
            result.detail = Some(Box::new(detail));
        }
        Ok(result)
    }

    pub fn explain(&self) -> io::Result<Explanation> {
        let mut explanation = self.explain_ruling(&self.judgement.ruling)?;
        if let Some(pass) = self.judgement.pass {
            explanation.message = format!("in pass {pass}: {}", explanation.message);
        }
        let has_run = self.judgement.verdict() != Verdict::Ce;
        if let Some((case, contents)) = self.case.zip(self.contents).filter(|_| has_run) {
            explanation.detail.input = Some(Excerpt {
                title: input_name(case),
                lines: excerpt::opening(&contents.input)?,
            });
            explanation.detail.replay = self.replay(&contents.input);
        }
        Ok(explanation)
    }

    fn score(&self) -> Option<f64> {
        let problem = self.problem();
        if problem.objective.is_some() {
            return self.judgement.ruling.score;
        }
        problem.scheme.as_ref().filter(|scheme| scheme.is_scored)?;
        let points = problem.rules.of(self.case?).points?;
        let ruling = &self.judgement.ruling;
        ruling
            .score
            .or(points.by_verdict(ruling.verdict == Verdict::Ac))
    }

    fn problem(&self) -> &Problem {
        self.judge.task.problem
    }

    fn explain_ruling(&self, ruling: &Ruling) -> io::Result<Explanation> {
        let mut detail = Detail::default();
        let message = match &ruling.feedback {
            // The solution's run has no part in these.
            Feedback::CompileError(error) => return Ok(explain_compile_error(error)),
            Feedback::BadCase(reason) => {
                return Ok(Explanation {
                    message: reason.clone(),
                    detail,
                });
            }
            Feedback::Refusal(objection) => return Ok(self.explain_refusal(objection)),
            Feedback::NoAnswer(failure) => return self.explain_missing_answer(failure.as_deref()),

            Feedback::None | Feedback::LooseMatch => String::new(),
            Feedback::Failure(reason) => reason.clone(),
            Feedback::Difference(difference) => self.explain_difference(difference, &mut detail)?,
            Feedback::Interactor(words) => {
                quote_further_lines(words, &mut detail);
                referees_headline(ruling)
            }
            Feedback::Checker(words) => {
                quote_further_lines(words, &mut detail);
                excerpt::quote(&mut detail, "output", self.judgement.output())?;
                excerpt::quote(&mut detail, "answer", self.answer())?;
                referees_headline(ruling)
            }
        };
        let mut explanation = Explanation { message, detail };
        self.add_what_the_run_shows(ruling.verdict, &mut explanation);
        Ok(explanation)
    }

    fn answer(&self) -> Option<&Content> {
        self.contents?.answer.as_ref()
    }

    fn explain_difference(
        &self,
        difference: &Difference,
        detail: &mut Detail,
    ) -> io::Result<String> {
        let rules = &self.problem().rules;
        let comparison = self
            .case
            .map_or(&rules.general, |case| rules.of(case))
            .comparison;
        let nothing = Content::default();
        let answer = self.answer().unwrap_or(&nothing);
        let output = self.judgement.output().unwrap_or(&nothing);
        let account = comparison.explain(difference, answer, output)?;
        detail.diff = account.diff;
        if account.has_extra_text {
            detail.hints.push(Hint::ExtraText.to_string());
        }
        Ok(account.message)
    }

    fn explain_refusal(&self, objection: &Objection) -> Explanation {
        let mut explanation = Explanation {
            message: objection.to_string(),
            ..Explanation::default()
        };
        if let (Objection::Fault { fault, .. }, Some(case)) = (objection, self.case) {
            let file = case.input.name();
            explanation.message = format!("{file}:{fault}");
            explanation.detail.place = Some(Place {
                file,
                line: fault.line,
            });
        }
        explanation
    }

    /// People use a case without an answer to see what a solution prints, so that is shown.
    fn explain_missing_answer(&self, failure: Option<&Ruling>) -> io::Result<Explanation> {
        let mut explanation = Explanation::default();
        if let Some(failure) = failure {
            explanation = self.explain_ruling(failure)?;
            let title = format!("and it got {}", failure.verdict);
            excerpt::add(&mut explanation.detail, &title, vec![explanation.message]);
        } else {
            self.add_what_the_run_shows(Verdict::Bad, &mut explanation);
            excerpt::quote(&mut explanation.detail, "output", self.judgement.output())?;
        }
        explanation.message = match self.case {
            Some(case) if mounts::mounted_from(case.answer.folder()).is_some() => {
                "no answer; fill it in where the test is kept".to_owned()
            }
            Some(case) => format!(
                "no answer file; write {}, or let --bless write it",
                case.answer.name()
            ),
            None => "there is no answer".to_owned(),
        };
        Ok(explanation)
    }

    fn add_what_the_run_shows(&self, verdict: Verdict, explanation: &mut Explanation) {
        let detail = &mut explanation.detail;
        let Judgement {
            execution,
            conversation,
            steadiness,
            ..
        } = self.judgement;
        if *steadiness == Steadiness::Unstable {
            detail.hints.push(Hint::Unstable.to_string());
        }
        if let Some(lines) = conversation {
            excerpt::add(detail, "conversation", lines.clone());
            if execution
                .as_ref()
                .is_some_and(|run| matches!(run.stop, Some(Stop::Wall { .. })))
            {
                detail.hints.push(Hint::Flush.to_string());
            }
        }
        let Some((run, program)) = execution.as_ref().zip(self.judge.program()) else {
            return;
        };
        let errors = String::from_utf8_lossy(&run.errors);
        let Some(origin) = &program.origin else {
            quote_errors(verdict, &errors, None, explanation);
            return;
        };

        let errors = origin.renamed(&errors);
        let finding = source::sanitizer_finding(&errors).filter(|_| program.is_sanitized);
        let start = quote_errors(verdict, &errors, finding, explanation);
        let Explanation { message, detail } = explanation;
        if verdict == Verdict::Re {
            detail.place = source::place(&paths::name(&origin.path), &errors[start..]);
        }
        if let Some(SourceFinding { words, .. }) = finding {
            *message = format!("sanitizer: {}", escape::shortened(words, 160));
            if let Some(Place { file, line }) = detail.place.clone() {
                *message += &format!(" at {file}:{line}");
                excerpt::add(
                    detail,
                    "source",
                    source::numbered_line(&origin.text, line)
                        .into_iter()
                        .collect(),
                );
            }
        }
        if verdict != Verdict::Bad {
            excerpt::add(
                detail,
                "compiler warnings",
                source::warnings(&origin.compiler_output),
            );
        }
        let hints = hint::for_failure(verdict, &errors, program, &self.problem().streams);
        detail.hints.extend(hints.iter().map(Hint::to_string));
    }

    fn replay(&self, input: &Content) -> Option<String> {
        let parsed = self
            .problem()
            .roles
            .mistakes
            .as_ref()?
            .parse(input.in_memory()?)?;
        String::from_utf8(parsed.input()).ok()
    }
}

/// Returns a path at which the input can be opened.
fn input_name(case: &Case) -> String {
    let link = case
        .input
        .maker()
        .and_then(|_| made_links::link_to(case).ok());
    link.map_or_else(|| case.input.name(), |link| paths::name(&link))
}

/// Quotes the end of standard error, unless a long stack follows the cause there. Returns the place
/// from which the text is about the crash.
fn quote_errors(
    verdict: Verdict,
    errors: &str,
    of_sanitizer: Option<SourceFinding>,
    explanation: &mut Explanation,
) -> usize {
    let error = source::last_error(errors);
    if let Some(error) = error.filter(|_| verdict == Verdict::Re) {
        explanation.message += &format!(": {}", escape::shortened(error.words, 160));
    }
    let has_stack_below = |error: &SourceFinding| errors[error.start..].lines().count() > 3;
    let cause = of_sanitizer.or(error.filter(has_stack_below));
    let lines = match cause {
        Some(cause) => escape::first_lines(&errors.as_bytes()[cause.start..], 6),
        None => escape::last_lines(errors.as_bytes(), ERROR_LINES),
    };
    excerpt::add(&mut explanation.detail, "stderr", lines);
    cause.map_or(0, |cause| cause.start)
}

/// Returns the first line of what a referee said, or else says what it did.
pub fn referees_headline(ruling: &Ruling) -> String {
    let (role, words) = match &ruling.feedback {
        Feedback::Checker(words) => ("checker", words),
        Feedback::Interactor(words) => ("interactor", words),
        _ => return String::new(),
    };
    let first_line = escape::first_lines(words.as_bytes(), 1).into_iter().next();
    first_line.unwrap_or_else(|| match ruling.score {
        Some(score) => format!("the {role} gave the score {score}"),
        None => format!("the {role} rejected the output"),
    })
}

fn quote_further_lines(words: &str, detail: &mut Detail) {
    let lines = escape::first_lines(words.as_bytes(), 12);
    excerpt::add(detail, "message", lines.into_iter().skip(1).collect());
}

fn explain_compile_error(error: &CompileError) -> Explanation {
    let output = &error.output;
    let headline = error.headline();
    let mut detail = Detail::default();
    excerpt::add(
        &mut detail,
        "compiler",
        escape::first_lines(output.as_bytes(), 30),
    );
    detail.hints.extend(error.hint.clone());
    if let Some(name) = &error.source {
        detail.place = source::place(name, &headline).or_else(|| source::place(name, output));
    }
    Explanation {
        message: headline,
        detail,
    }
}
