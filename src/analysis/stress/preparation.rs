//! Fills the roles that a search needs and that nothing names.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use regex::regex;

use crate::analysis::harness::Harness;
use crate::base::files::{paths, read};
use crate::base::limits::Limits;
use crate::discover::scan;
use crate::exec::toolchain::digest;
use crate::inputs::draft::Closeness;
use crate::inputs::guessing::{GuessingShrinker, guess_format};
use crate::judge::runner::Pool;
use crate::judge::{Judge, JudgeOptions, Task, reference};
use crate::model::config::Settings;
use crate::model::note::{Note, Notes};
use crate::model::omission::Omission;
use crate::problem::{Origin, Problem, ProblemKind, Provider, Solution, Solver};

/// Keeps the solutions that the user names. Unless flags name them, a package's accepted submissions
/// are searched too, and its others need not be able to run.
pub fn choose_solutions(problem: &mut Problem, omissions: &mut Vec<Omission>) {
    problem.solutions.retain(Solution::is_named);
    if problem.package_root.is_none() || problem.solutions_from_flags().next().is_some() {
        return;
    }
    omissions.retain(|own| !own.is_obstacle() || !problem.submissions.contains(&own.file));
    for path in &problem.accepted {
        match problem.toolchain.obstacle(path) {
            Some(obstacle) => omissions.push(obstacle),
            None if problem.solutions.iter().any(|own| own.solver.is(path)) => {}
            None => problem
                .solutions
                .push(Solution::new(Solver::File(path.clone()), Origin::Package)),
        }
    }
}

/// Fills the roles that a search needs and that nothing names, or says what to name. Returns the package's
/// submission that gives the answers, which is to be searched last.
pub fn fill_roles(
    problem: &mut Problem,
    flags: &Settings,
    is_measuring: bool,
    notes: &Notes,
) -> Result<Option<Solution>> {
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
    guess_description(problem);
    match is_measuring || problem.interactor.is_some() {
        true => Ok(None),
        false => leave_out_reference(problem, notes),
    }
}

/// Makes `last` the only solution, with the first of those that have been searched as its reference.
pub fn turn_to(problem: &mut Problem, last: Solution) {
    let searched = std::mem::replace(&mut problem.solutions, vec![last]);
    problem.roles.reference = searched.into_iter().next().map(|first| first.solver);
}

/// A program always agrees with itself. Returns it if it is a submission of the package.
fn leave_out_reference(problem: &mut Problem, notes: &Notes) -> Result<Option<Solution>> {
    let Some(Solver::File(reference)) = &problem.roles.reference else {
        return Ok(None);
    };
    let own = code_of(reference);
    let is_reference = |solution: &mut Solution| matches!(&solution.solver, Solver::File(path) if code_of(path) == own);
    let same: Vec<_> = problem.solutions.extract_if(.., is_reference).collect();
    if let ([first, ..], []) = (&same[..], &problem.solutions[..]) {
        let cause = match problem.accepted.contains(reference) && first.solver.is(reference) {
            true => format!(
                "no other accepted submission can be compared with {}",
                first.name
            ),
            false => format!(
                "the reference {} is the same program as {}",
                paths::name(reference),
                first.name
            ),
        };
        bail!("{cause}, so no wrong answer could be found; name another with --reference");
    }
    let last = same
        .first()
        .filter(|own| own.origin == Origin::Package)
        .cloned();
    for solution in &same[usize::from(last.is_some())..] {
        let message = format!(
            "{} is not searched, since it gives the answers",
            solution.name
        );
        notes.add(Note::new("own-reference", message));
    }
    Ok(last)
}

/// Returns the lines of a source that are neither empty nor comments, or the hash of any other program.
fn code_of(program: &Path) -> Vec<String> {
    let is_source = program.is_file() && scan::is_source(program);
    let Some(text) = is_source.then(|| read::text(program).ok()).flatten() else {
        return vec![digest::of_tree(program)];
    };
    let code = text
        .lines()
        .filter(|line| !regex!(r"^\s*(?://|# |$)").is_match(line));
    code.map(|line| line.trim_end().to_owned()).collect()
}

/// `wants_answers` is false where runs are only measured.
pub fn build_harness<'a>(
    pool: &Pool,
    task: &'a Task,
    solver: &Solver,
    options: JudgeOptions,
    wants_answers: bool,
) -> Result<Harness<'a>> {
    pool.with_worker(|worker| {
        let mut harness = Harness::new(pool.clone(), Judge::new(task, solver, options, worker)?);
        if wants_answers {
            harness.build_reference(worker, options, task.limits.time.max(Limits::HELPER.time))?;
            harness.checks_alone = harness.references.is_none()
                && task.problem.checker.is_some()
                && task.problem.interactor.is_none();
        }
        harness.keep_jvms(worker)?;
        harness.build_input_roles(worker)?;
        Ok(harness)
    })
}

/// Where nothing describes the input, guesses a description from the cases.
pub fn guess_description(problem: &mut Problem) {
    let roles = &mut problem.roles;
    if roles.description.is_some() || problem.kind.is_snake() {
        return;
    }

    let is_validated = !roles.validators.is_empty();
    let is_generated = roles.generator.is_some() || !roles.seeded_generators.is_empty();
    let samples = if is_generated {
        &[]
    } else {
        &problem.cases[..]
    };
    let closeness = if is_validated {
        Closeness::Loose
    } else {
        Closeness::Usual
    };
    if let Some(guess) = guess_format(samples, closeness).map(Arc::new) {
        roles.generator = Some(Provider::Builtin(guess.clone()));
        roles.shrinker = Some(guess.clone());
        roles.description = Some(guess);
    }
    if is_validated {
        roles.shrinker = Some(Arc::new(GuessingShrinker::new(samples)));
    }
}
