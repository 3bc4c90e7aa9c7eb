//! `casecheck stress`.

mod arguments;
mod keeping;
mod largest;
mod session;
mod showing;

use anyhow::{Result, bail};

pub use arguments::Arguments;
use session::Session;

use super::common;
use crate::cancel::{self, Cancel};
use crate::exit::ExitStatus;
use crate::files::paths;
use crate::judge::Task;
use crate::making;
use crate::plan;
use crate::process;
use crate::stress::Stress;
use crate::ui::Console;

pub fn stress(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    process::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let notes = console.notes();
    let case = arguments.from.as_deref().map(plan::open_path).transpose()?;
    let save = arguments.save.as_deref().map(paths::absolute);
    if let Some(file) = save
        .iter()
        .flat_map(|folder| folder.ancestors())
        .find(|path| path.is_file())
    {
        bail!("--save takes a folder, and {} is a file", paths::name(file));
    }
    let problem = plan::problem_near(
        case.as_deref(),
        save.as_deref(),
        &arguments.request(),
        &notes,
    )?;
    common::announce([&problem], console);
    notes.show_now();
    if problem.solutions.is_empty() {
        bail!("stress needs a solution, as in `casecheck stress main.cpp`");
    }
    let task = Task::new(&problem, &notes);
    making::make(&pool, &task, problem.cases.iter())?;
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
            problem: &problem,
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
        ExitStatus::failed_if(has_failed)
    })
}
