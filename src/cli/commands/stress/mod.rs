//! `casecheck stress`.

mod arguments;

use anyhow::Result;

pub use arguments::Arguments;

use super::common;
use crate::analysis::stress::{self, StressSession};
use crate::base::cancel::{self, Cancel};
use crate::base::exit::ExitStatus;
use crate::discover::{archive, plan};
use crate::exec::process;
use crate::judge::{Task, generated_tests, time_limit};
use crate::model::note::Notes;
use crate::model::omission::{self, Concern};
use crate::report::terminal::{self, Console, StressScreen};

pub fn stress(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    process::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let notes = console.notes();
    let case = arguments.from.as_deref().map(archive::open).transpose()?;
    let save = common::folder_to_save(arguments.save.as_deref())?;
    let mut request = arguments.request();
    let place = arguments.package().or(case);
    let find =
        |request: &_, notes| plan::problem_near(place.as_deref(), save.as_deref(), request, notes);
    let unshown = Notes::unshown();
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
