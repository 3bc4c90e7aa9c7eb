//! `casecheck stress`.

mod arguments;
mod largest;
mod session;
mod showing;

use anyhow::{Result, bail};

pub use arguments::Arguments;
use session::Session;

use super::common;
use crate::analysis::stress::{self, Stress};
use crate::base::cancel::{self, Cancel};
use crate::base::exit::ExitStatus;
use crate::base::files::paths;
use crate::discover::{archive, plan};
use crate::exec::process;
use crate::judge::{Task, generated_tests, time_limit};
use crate::model::config::Settings;
use crate::model::note::{Note, Notes};
use crate::model::omission::{self, Concern};
use crate::problem::{Kind, Origin, Problem, Solver};
use crate::report::terminal::{self, Console};

pub fn stress(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    process::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let notes = console.notes();
    let case = arguments.from.as_deref().map(archive::open).transpose()?;
    let save = arguments.save.as_deref().map(paths::absolute);
    if let Some(file) = save
        .iter()
        .flat_map(|folder| folder.ancestors())
        .find(|path| path.is_file())
    {
        bail!("--save takes a folder, and {} is a file", paths::name(file));
    }
    let request = arguments.request();
    let mut problem = plan::problem_near(case.as_deref(), save.as_deref(), &request, &notes)?;
    common::announce([&problem], console);
    let mut omissions = problem.omissions.clone();
    // A search makes its own inputs, so it needs no stored ones.
    omissions
        .retain(|omission| omission.concerns(&[Concern::Verdicts]) && !omission.is_about_cases());
    omission::settle(&mut omissions, false);
    console.print(&terminal::omissions::draw(console, &omissions));
    if problem.refusal.is_some() {
        return Ok(ExitStatus::Broken);
    }
    prepare(&mut problem, &request.flags, arguments.largest, &notes)?;
    notes.show_now();
    let mut task = Task::new(&problem, &notes);
    generated_tests::make(&pool, &task, problem.cases.iter())?;
    time_limit::set_time_limit(&pool, &mut task)?;
    let problem = &problem;
    // The seed is small enough for a generator that reads it into an `int`.
    let seed = arguments
        .seed
        .unwrap_or_else(|| rand::random_range(1..1_000_000_000));
    let mut collected = Vec::new();
    let mut has_failed = false;
    for (place, solution) in problem
        .solutions
        .iter()
        .enumerate()
        .take_while(|_| !cancel::is_interrupted())
    {
        let session = Session {
            arguments,
            console,
            problem,
            name: &solution.name,
            stress: Stress::new(
                &pool,
                &task,
                &solution.solver,
                arguments.options(),
                arguments.haste(),
            )?,
            seed,
        };
        if place == 0 {
            session.check_description()?;
        }
        has_failed |= !session.run(&mut collected)?;
        notes.show_now();
    }
    Ok(if cancel::is_interrupted() {
        ExitStatus::Interrupted
    } else {
        omission::status(&[], &omissions, has_failed)
    })
}

/// Fills the roles that a search needs and that nothing names, or says what to name.
fn prepare(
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
    if let (Kind::Unknown(fault), None, None) =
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
            notes.add(crate::judge::reference::implicit_reference(path));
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
    stress::guess_description(problem);
    Ok(())
}
