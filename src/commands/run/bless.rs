//! `--bless`: writes answers.

use anyhow::Result;

use crate::content::{Content, Form};
use crate::corpus::Contents;
use crate::files::{atomic, paths, read};
use crate::judge::{Judge, Options, Trial};
use crate::outcome::Record;
use crate::plan::Solver;
use crate::process::Worker;
use crate::roles::Study;
use crate::runner::{Contest, Pool};
use crate::snake;
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Which {
    Missing,
    All,
}

enum Outcome {
    Kept,
    Written,
    Refused(String),
}

/// Writes the answers, and takes their cases out of the selection: they would pass by construction.
pub fn bless(
    pool: &Pool,
    contest: &Contest,
    which: Which,
    report: &mut Record,
) -> Result<Vec<usize>> {
    let suite = contest.suite;
    let author = pool.with_worker(|worker| author(contest, worker))?;
    let outcomes = pool.map(suite.selected.len(), |worker, at| {
        Ok(bless_case(
            contest,
            author.as_ref(),
            which,
            suite.selected[at],
            worker,
        ))
    })?;
    drop(author);
    let mut outcomes = outcomes.into_iter();
    let mut left = suite.selected.clone();
    left.retain(|&index| {
        let case = &suite.cases[index];
        match outcomes.next().transpose() {
            Ok(Some(Outcome::Written)) => report.blessed.push(case.answer.name()),
            Ok(Some(Outcome::Refused(reason))) => report
                .notes
                .push(format!("no answer was written for {}: {reason}", case.id)),
            Ok(_) => {}
            Err(error) => report.errors.push(format!("{error:#}")),
        }
        report.blessed.last() != Some(&case.answer.name())
    });
    Ok(left)
}

/// The program that gives answers where the built-in solver does not.
fn author<'a>(contest: &'a Contest, worker: &mut Worker) -> Result<Option<Judge<'a>>> {
    let (suite, referees) = (contest.suite, contest.referees(worker)?);
    // Nothing confirms an answer once it is written, so no start is warm.
    let options = Options {
        is_cold: true,
        keeps_streams: false,
    };
    match suite.roles.references.last() {
        Some(Solver::File(path))
            if !suite.solutions.iter().any(|solution| {
                solution.expectation.is_none() && solution.solver.files() == [path.clone()]
            }) =>
        {
            Judge::for_reference(suite, referees, path, options, worker).map(Some)
        }
        Some(Solver::Builtin(_)) | None => Ok(None),
        Some(solver) => {
            Judge::new(suite, referees, solver, suite.limits, options, worker).map(Some)
        }
    }
}

fn bless_case(
    contest: &Contest,
    author: Option<&Judge>,
    which: Which,
    index: usize,
    worker: &mut Worker,
) -> Result<Outcome> {
    let (suite, case) = (contest.suite, &contest.suite.cases[index]);
    let is_wanted = which == Which::All || !case.has_answer;
    let Some(Contents { input, answer }) = is_wanted.then(|| case.open().ok()).flatten() else {
        return Ok(Outcome::Kept);
    };
    let path = case.answer.path();
    if read::is_machine_code(&path)
        || read::is_script(&path) && crate::process::is_executable(&path)
    {
        return Ok(Outcome::Refused(format!(
            "{} is a program; rename the case",
            paths::name(&path)
        )));
    }
    let trial = Trial {
        input: &input,
        answer: None,
        rules: suite.rules.of(&suite.cases[index]),
    };
    let uses_builtin = matches!(suite.roles.references.first(), Some(Solver::Builtin(_)));
    let solved = snake::read_content(&input)?.ok().filter(|_| uses_builtin);
    let output = match (solved, author) {
        (Some(instance), _) => Content::Memory(instance.answer()),
        (None, Some(author)) => {
            let judgement = author.judge(worker, &trial)?;
            let reason = || {
                format!(
                    "the run got {} ({})",
                    judgement.verdict,
                    judgement.message.unwrap_or_default()
                )
            };
            let Some(output) = judgement.output else {
                return Ok(Outcome::Refused(reason()));
            };
            output
        }
        (None, None) => return Ok(Outcome::Refused(format!("it is no valid {} game", "Snake"))),
    };
    let write = |file: &mut dyn std::io::Write| output.write(file, Form::Raw);
    let is_written = match &answer {
        None => atomic::create(&path, write)?,
        Some(answer)
            if contest
                .referees(worker)?
                .rule(worker, suite, &trial, answer, &output)?
                .verdict
                == Verdict::Wa =>
        {
            atomic::replace(&path, write).map(|()| true)?
        }
        Some(_) => false,
    };
    Ok(if is_written {
        Outcome::Written
    } else {
        Outcome::Kept
    })
}
