//! `casecheck stress`.

mod arguments;

use std::path::Path;

use anyhow::Result;

pub use arguments::Arguments;

use super::common;
use crate::analysis::stress::{self, StressOptions, StressSession};
use crate::base::cancel::{self, Cancel};
use crate::base::exit::ExitStatus;
use crate::discover::plan::{self, Plan, Request};
use crate::discover::{archive, package, scan};
use crate::exec::process;
use crate::judge::runner::Pool;
use crate::judge::{Task, drop_idle_generators, generated_tests, time_limit};
use crate::model::config::Allowed;
use crate::model::note::Notes;
use crate::model::omission::{self, Concern, Omission, Reason};
use crate::problem::{Origin, Problem};
use crate::report::terminal::{self, Console, StressScreen};

pub fn stress(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    process::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let notes = console.notes();
    let case = arguments.from.as_deref().map(archive::open).transpose()?;
    let save = common::folder_to_save(arguments.save.as_deref())?;
    let mut request = arguments.request();
    let folder = arguments.folder();
    let manifest = folder
        .as_deref()
        .and_then(package::manifest_in)
        .map(|manifest| manifest.file);
    let problems_folder = folder.filter(|folder| manifest.is_none() && holds_problem(folder));
    if manifest.is_some() || problems_folder.is_some() {
        request.flags.solution = None;
    }
    request.paths.extend(problems_folder);
    let mut work = Concern::OF_A_SEARCH.to_vec();
    work.extend(manifest.is_some().then_some(Concern::Solutions));
    let place = manifest.or(case);
    let find = |request: &Request, notes: &Notes| match request.paths.is_empty() {
        true => Plan::near(place.as_deref(), save.as_deref(), request, notes)?.into_only(&work),
        false => problem_in_folder(request, save.as_deref(), notes),
    };
    let wants_answers = !arguments.largest;
    let (mut problem, mut omissions) =
        common::with_conventions(&mut request, find, wants_answers, console, &notes)?;
    common::announce([&problem], console);
    // Other problems' solutions do not count, but all that are offered for this one do.
    let of_solutions = problem.omissions.iter();
    omissions.extend(
        of_solutions
            .filter(|own| own.concern == Concern::Solutions)
            .cloned(),
    );
    stress::choose_solutions(&mut problem, &mut omissions);
    let options = arguments.stress_options();
    if problem.refusal.is_none() {
        let drop_idle = |worker: &mut _| drop_idle_generators(&mut problem, worker, options.seed);
        omissions.extend(pool.with_worker(drop_idle)?);
    }
    Allowed::apply(&problem.allowed, &mut omissions);
    omission::settle(&mut omissions, false);
    console.print(&terminal::omissions::draw(console, &omissions));
    if problem.refusal.is_some() {
        return Ok(ExitStatus::Broken);
    }
    let last = stress::fill_roles(&mut problem, &request.flags, arguments.largest, &notes)?;
    notes.show_now();
    let mut task = Task::new(&problem, &notes);
    generated_tests::make(&pool, &task, problem.cases.iter())?;
    time_limit::set_time_limit(&pool, &mut task)?;
    problem.limits = task.limits;
    let mut has_failed = search(arguments, &options, console, &pool, &problem, &notes)?;
    // An input on which the reference crashes has only been dropped so far.
    if let Some(last) = last.filter(|_| !has_failed && !cancel::is_interrupted()) {
        stress::turn_to(&mut problem, last);
        has_failed = search(arguments, &options, console, &pool, &problem, &notes)?;
    }
    Ok(if cancel::is_interrupted() {
        ExitStatus::Interrupted
    } else {
        omission::status(&[], &omissions, has_failed)
    })
}

/// Searches each solution of the problem. Returns whether any has failed.
fn search(
    arguments: &Arguments,
    options: &StressOptions,
    console: Console,
    pool: &Pool,
    problem: &Problem,
    notes: &Notes,
) -> Result<bool> {
    let wants_answers = !arguments.largest;
    let task = Task::new(problem, notes);
    let mut saved = Vec::new();
    let mut has_failed = false;
    let solutions = problem.solutions.iter().enumerate();
    for (place, solution) in solutions.take_while(|_| !cancel::is_interrupted()) {
        let screen = StressScreen {
            console,
            solution: &solution.name,
            progress: None.into(),
        };
        let starts = arguments.options();
        let session = StressSession {
            harness: stress::build_harness(pool, &task, &solution.solver, starts, wants_answers)?,
            name: &solution.name,
            options,
            tell: &|event| screen.show(event),
        };
        if place == 0 {
            session.check_description()?;
        }
        has_failed |= !session.run(&mut saved)?;
        notes.show_now();
    }
    Ok(has_failed)
}

/// A folder with neither cases nor settings is only a folder of solutions.
fn holds_problem(folder: &Path) -> bool {
    plan::settings_file(folder).is_some_and(|file| file.parent() == Some(folder))
        || !scan::cases_below(folder).is_empty()
}

/// Returns the problem as a run over the folder would judge it.
fn problem_in_folder(
    request: &Request,
    save: Option<&Path>,
    notes: &Notes,
) -> Result<(Problem, Vec<Omission>)> {
    let work = [&Concern::OF_A_RUN[..], &[Concern::Helpers]].concat();
    let (mut problem, mut omissions) = Plan::of_folder(request, save, notes)?.into_only(&work)?;
    // A source needs no cases to be searched.
    for omission in omissions
        .iter_mut()
        .filter(|own| own.reason == Reason::NoCases && own.unless_strict)
    {
        let fault = "is not searched, since it has no cases and may be for another problem";
        *omission = Omission {
            allowed: false,
            unless_strict: false,
            ..Omission::new(
                Reason::NoCases,
                &omission.file,
                fault,
                "name the source to search",
            )
        };
    }
    for solution in &mut problem.solutions {
        if let Origin::Found(rule) = solution.origin {
            solution.origin = Origin::Flags(Some(rule));
        }
    }
    Ok((problem, omissions))
}
