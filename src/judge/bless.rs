//! `--bless`: writes answers.

use std::io;
use std::sync::OnceLock;

use anyhow::{Result, bail};

use super::reference;
use crate::base::content::{Content, Form};
use crate::base::files::{atomic, read};
use crate::base::verdict::Verdict;
use crate::exec::process::{self, Worker};
use crate::judge::outcome::RunRecord;
use crate::judge::runner::Pool;
use crate::judge::{Judge, JudgeOptions, Task, Trial};
use crate::model::corpus::Case;
use crate::model::note::Note;
use crate::problem::roles::Reference;
use crate::problem::{Problem, ProblemKind, Solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Which {
    Missing,
    All,
}

enum Blessing {
    Kept,
    Written,
    Refused(String),
}

/// Writes the answers, and returns the selected cases that are left. A case whose answer was just
/// written would pass by construction, so it is not to be judged.
pub fn bless(pool: &Pool, task: &Task, which: Which, record: &mut RunRecord) -> Result<Vec<usize>> {
    let problem = task.problem;
    let authors = pool.with_worker(|worker| authors(task, worker))?;
    let prints_for_some_case = OnceLock::new();
    let blessings = pool.map(problem.selected.len(), |worker, position| {
        let case = &problem.cases[problem.selected[position]];
        // One case's error must not hide which other files were written.
        Ok(bless_case(
            task,
            &authors,
            &prints_for_some_case,
            which,
            case,
            worker,
        ))
    })?;
    let mut left = Vec::new();
    for (&index, blessing) in problem.selected.iter().zip(blessings) {
        let case = &problem.cases[index];
        match blessing {
            Ok(Blessing::Written) => {
                record.blessed.push(case.answer.name());
                continue;
            }
            Ok(Blessing::Refused(reason)) => task.notes.add(Note::new(
                "answer-not-written",
                format!("no answer was written for {}: {reason}", case.id),
            )),
            Ok(Blessing::Kept) => {}
            Err(error) => record.errors.push(format!("{error:#}")),
        }
        left.push(index);
    }
    Ok(left)
}

fn authors<'a>(task: &'a Task, worker: &mut Worker) -> Result<Vec<Judge<'a>>> {
    // Nothing confirms an answer once it is written, so no start is warm.
    let options = JudgeOptions {
        is_cold: true,
        ..JudgeOptions::default()
    };
    let problem = task.problem;
    if problem.interactor.is_some() {
        bail!(
            "--bless cannot work with an interactor, since a conversation is no answer; drop one of them"
        );
    }
    let accepted = problem
        .accepted_submission(&[])
        .filter(|_| !matches!(problem.roles.reference, Some(Solver::File(_))));
    if let Some(path) = accepted {
        task.notes.add(reference::implicit_reference(path));
    }
    let references: Vec<_> = problem
        .cautious_reference()
        .into_iter()
        .chain(accepted.cloned().map(Solver::File))
        .collect();
    let mut authors = Vec::new();
    for solver in &references {
        authors.push(Judge::for_reference(task, solver, options, worker)?);
    }
    if matches!(problem.kind, ProblemKind::Snake)
        || references
            .iter()
            .any(|solver| matches!(solver, Solver::File(_)))
    {
        return Ok(authors);
    }
    // Only a solution that the user has named may answer what no reference does.
    match problem
        .solutions
        .iter()
        .filter(|solution| solution.is_named())
        .collect::<Vec<_>>()[..]
    {
        [only]
            if only
                .expectation
                .as_ref()
                .is_some_and(|expected| !expected.must_pass()) =>
        {
            bail!(
                "--bless will not write the answers of {}, which is meant to fail; name a --reference",
                only.name
            )
        }
        [only] => authors.push(Judge::new(task, &only.solver, options, worker)?),
        _ if authors.is_empty() => bail!(
            "--bless needs to know whose answers to write in {}; name exactly one solution, or a --reference{}",
            problem.name,
            problem.kind.fault_as_game()
        ),
        _ => {}
    }
    Ok(authors)
}

/// `--bless` is asked to store the answers that would otherwise be made.
pub fn forget_made_answers(problem: &mut Problem) {
    let stored = problem
        .cases
        .iter_mut()
        .filter(|case| case.input.maker().is_none());
    stored.for_each(Case::forget_made_answer);
}

fn bless_case(
    task: &Task,
    authors: &[Judge],
    prints_for_some_case: &OnceLock<bool>,
    which: Which,
    case: &Case,
    worker: &mut Worker,
) -> Result<Blessing> {
    if (which == Which::Missing && case.has_answer) || case.input.maker().is_some() {
        return Ok(Blessing::Kept);
    }
    // A case that cannot be opened is left to the run, which says why it is BAD.
    let Ok(contents) = case.open() else {
        return Ok(Blessing::Kept);
    };
    let path = case.answer.path();
    if read::is_machine_code(&path) || (read::is_script(&path) && process::is_executable(&path)) {
        return Ok(Blessing::Refused(format!(
            "{} is a program; rename the case",
            case.answer.name()
        )));
    }
    let trial = Trial::of(&contents, task.problem.rules.of(case));
    let output = match first_answer(authors, trial, worker)? {
        Ok(output) => output,
        Err(reason) => return Ok(Blessing::Refused(reason)),
    };
    if output.is_blank() && !prints_for_some_case.get_or_init(|| prints(task, authors, worker)) {
        let reason =
            "nothing is printed for any case; fix the program, or write the empty answers yourself";
        return Ok(Blessing::Refused(reason.to_owned()));
    }
    let write = |file: &mut dyn io::Write| output.write(file, Form::Raw);
    if trial.answer.is_none() {
        let is_new = atomic::create(&path, write)?;
        return Ok(if is_new {
            Blessing::Written
        } else {
            Blessing::Kept
        });
    }
    let referees = task.referees(worker)?;
    if referees.check(worker, trial, &output)?.verdict != Verdict::Wa {
        return Ok(Blessing::Kept);
    }
    let with_new_answer = Trial {
        answer: Some(&output),
        ..trial
    };
    if referees.check(worker, with_new_answer, &output)?.verdict != Verdict::Ac {
        return Ok(Blessing::Refused(
            "the checker rejects the new one".to_owned(),
        ));
    }
    if output.is_blank() {
        let reason = "the new one is empty; if that is right, remove the old one first";
        return Ok(Blessing::Refused(reason.to_owned()));
    }
    atomic::replace(&path, write)?;
    Ok(Blessing::Written)
}

/// Whether some case gets an answer that is not empty.
fn prints(task: &Task, authors: &[Judge], worker: &mut Worker) -> bool {
    task.problem.cases.iter().any(|case| {
        case.open().is_ok_and(|contents| {
            let trial = Trial::of(&contents, task.problem.rules.of(case));
            matches!(first_answer(authors, trial, worker), Ok(Ok(answer)) if !answer.is_blank())
        })
    })
}

/// If no author has an answer, the error is the reason of the last.
fn first_answer(
    authors: &[Judge],
    trial: Trial,
    worker: &mut Worker,
) -> Result<Result<Content, String>> {
    let mut reason = String::new();
    for author in authors {
        match author.answer(worker, trial.input, trial.rules)? {
            Ok(output) => return Ok(Ok(output)),
            Err(objection) => reason = objection.to_string(),
        }
    }
    Ok(Err(reason))
}
