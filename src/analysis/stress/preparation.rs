//! Fills the roles that a search needs and that nothing names.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::analysis::harness::Harness;
use crate::base::files::paths;
use crate::inputs::guessing::{GuessingShrinker, guess_format};
use crate::judge::runner::Pool;
use crate::judge::{Judge, JudgeOptions, Task, reference};
use crate::model::config::Settings;
use crate::model::note::{Note, Notes};
use crate::problem::{Origin, Problem, ProblemKind, Provider, Solver};

/// Fills the roles that a search needs and that nothing names, or says what to name.
pub fn fill_roles(
    problem: &mut Problem,
    flags: &Settings,
    is_measuring: bool,
    notes: &Notes,
) -> Result<()> {
    problem
        .solutions
        .retain(|solution| matches!(solution.origin, Origin::Flags(_) | Origin::Settings));
    if problem.solutions.is_empty() {
        bail!("stress needs a solution, as in `casecheck stress main.cpp`");
    }
    if let (ProblemKind::Unknown(fault), None, None) =
        (&problem.kind, &flags.generator, &flags.input_format)
    {
        bail!(
            "the cases in {} are of a problem that stress knows nothing of; name a right solution with \
             --reference, and describe the input with --input-format, or give --problem snake if that is meant{fault}",
            problem.name
        );
    }
    if problem.roles.reference.is_none() && !is_measuring {
        let accepted = problem.accepted_submission(&problem.solutions).cloned();
        if let Some(path) = &accepted {
            notes.add(reference::implicit_reference(path));
        }
        problem.roles.reference = accepted.map(Solver::File);
    }
    if let Some(Solver::File(reference)) = &problem.roles.reference
        && !is_measuring
        && problem
            .solutions
            .iter()
            .any(|solution| solution.solver.is(reference))
    {
        let message = format!(
            "{} is its own reference, so no wrong answer can be found",
            paths::name(reference)
        );
        notes.add(Note::new("own-reference", message).with_help("name another with --reference"));
    }
    guess_description(problem);
    Ok(())
}

/// `quick_limit` is the reference's time for a large input. Without it, no answers are wanted.
pub fn build_harness<'a>(
    pool: &Pool,
    task: &'a Task,
    solver: &Solver,
    options: JudgeOptions,
    quick_limit: Option<Duration>,
) -> Result<Harness<'a>> {
    let problem = task.problem;
    if quick_limit.is_some() && problem.interactor.is_none() && problem.roles.reference.is_none() {
        bail!(
            "stress needs the right answers: name a solution that is known to be right with --reference"
        );
    }
    pool.with_worker(|worker| {
        let mut harness = Harness::new(pool.clone(), Judge::new(task, solver, options, worker)?);
        if let Some(limit) = quick_limit {
            harness.build_reference(worker, options, limit)?;
        }
        harness.keep_jvms(worker)?;
        harness.build_input_roles(worker)?;
        Ok(harness)
    })
}

/// Where nothing describes the input, guesses a description from the cases.
fn guess_description(problem: &mut Problem) {
    let roles = &mut problem.roles;
    if roles.description.is_some() || problem.kind.is_snake() {
        return;
    }

    let guess = roles
        .generator
        .is_none()
        .then(|| guess_format(&problem.cases))
        .flatten()
        .map(Arc::new);
    if let Some(guess) = &guess {
        roles.generator = Some(Provider::Builtin(guess.clone()));
        roles.description = Some(guess.clone());
    }
    if !roles.validators.is_empty() || guess.is_some() {
        roles.shrinker = Some(Arc::new(GuessingShrinker(guess.into())));
    }
}
