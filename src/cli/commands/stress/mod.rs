//! `casecheck stress`.

mod arguments;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use arguments::Arguments;

use super::common;
use crate::analysis::stress::{self, StressSession};
use crate::base::cancel::{self, Cancel};
use crate::base::exit::ExitStatus;
use crate::discover::{archive, package, plan, scan};
use crate::exec::process;
use crate::judge::{Task, generated_tests, time_limit};
use crate::model::note::Notes;
use crate::model::omission::{self, Concern};
use crate::problem::Solution;
use crate::report::terminal::{self, Console, StressScreen};

pub fn stress(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    process::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let notes = console.notes();
    let case = arguments.from.as_deref().map(archive::open).transpose()?;
    let save = common::folder_to_save(arguments.save.as_deref())?;
    let mut request = arguments.request();
    let (own_file, a_case) = arguments
        .folder()
        .as_deref()
        .map(problem_in)
        .unwrap_or_default();
    let place = own_file.clone().or(case).or(a_case);
    let find =
        |request: &_, notes| plan::problem_near(place.as_deref(), save.as_deref(), request, notes);
    let unshown = Notes::unshown();
    if own_file.is_some() {
        // The folder's own solutions are meant. Where it names none, all its sources are.
        let folder = request.flags.solution.take();
        let own = find(&request, &unshown)?;
        if own.package_root.is_none() && !own.solutions.iter().any(Solution::is_named) {
            request.flags.solution = folder;
        }
    }
    let stated = find(&request, &unshown)?;
    let found = plan::add_conventions(&mut request.flags, &stated, &notes)?;
    if !found.is_empty() {
        console.aside(&format!("using {}", found.join(", ")));
    }
    let mut problem = find(&request, &notes)?;
    common::announce([&problem], console);
    let mut omissions = problem.omissions.clone();
    // A search makes its own inputs, so it needs no stored ones.
    omissions
        .retain(|omission| omission.concerns(&[Concern::Verdicts]) && !omission.is_about_cases());
    omissions.extend(stress::choose_solutions(&mut problem));
    omission::settle(&mut omissions, false);
    console.print(&terminal::omissions::draw(console, &omissions));
    if problem.refusal.is_some() {
        return Ok(ExitStatus::Broken);
    }
    stress::fill_roles(&mut problem, &request.flags, arguments.largest, &notes)?;
    notes.show_now();
    let mut task = Task::new(&problem, &notes);
    generated_tests::make(&pool, &task, problem.cases.iter())?;
    time_limit::set_time_limit(&pool, &mut task)?;
    let options = arguments.stress_options();
    let mut saved = Vec::new();
    let mut has_failed = false;
    let solutions = problem.solutions.iter().enumerate();
    for (place, solution) in solutions.take_while(|_| !cancel::is_interrupted()) {
        let screen = StressScreen {
            console,
            solution: &solution.name,
            progress: None.into(),
        };
        let (starts, wants_answers) = (arguments.options(), !arguments.largest);
        let session = StressSession {
            harness: stress::build_harness(&pool, &task, &solution.solver, starts, wants_answers)?,
            name: &solution.name,
            options: &options,
            tell: &|event| screen.show(event),
        };
        if place == 0 {
            session.check_description()?;
        }
        has_failed |= !session.run(&mut saved)?;
        notes.show_now();
    }
    Ok(if cancel::is_interrupted() {
        ExitStatus::Interrupted
    } else {
        omission::status(&[], &omissions, has_failed)
    })
}

/// Returns a folder's manifest or settings file, and one of its inputs.
fn problem_in(folder: &Path) -> (Option<PathBuf>, Option<PathBuf>) {
    let manifest = package::manifest_in(folder).map(|manifest| manifest.file);
    let settings = plan::settings_file(folder).filter(|file| file.parent() == Some(folder));
    let input = scan::cases_below(folder)
        .first()
        .map(|case| case.input.path());
    (manifest.or(settings), input)
}
