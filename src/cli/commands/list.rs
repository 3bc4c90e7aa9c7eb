//! `casecheck list`.

use std::path::PathBuf;

use anyhow::Result;

use super::common::{Selection, Starts, Strictness};
use super::publish;
use crate::base::cancel::Cancelled;
use crate::base::exit::ExitStatus;
use crate::base::files::paths;
use crate::cli::flags::GeneratorFlag;
use crate::cli::help;
use crate::discover::plan::Plan;
use crate::exec::process;
use crate::model::omission::{self, Concern};
use crate::model::schema;
use crate::problem::Problem;
use crate::report::listing::Listing;
use crate::report::terminal::{self, Console};
use crate::report::{Destination, ReportFormat, json};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    inputs: GeneratorFlag,
    #[command(flatten)]
    strictness: Strictness,
    /// Write the list as JSON (- for standard output)
    #[arg(long, help_heading = help::REPORTS, value_name = "FILE")]
    json: Option<PathBuf>,
}

/// It exits as a run would if every solution passed.
pub fn list(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let destinations = Destination::check_all(&[(ReportFormat::Listing, &arguments.json)], &[])?;
    let console = publish::beside(&destinations, console);
    process::catch_interrupts()?;
    let notes = console.notes();
    let mut listing = Listing {
        schema: schema::VERSION,
        ..Listing::default()
    };
    let mut request = arguments.selection.request(Starts::default())?;
    request
        .flags
        .generator
        .clone_from(&arguments.inputs.generator);
    match Plan::make(&request, &notes) {
        Ok(plan) => {
            listing.add(&plan);
            listing.omissions = plan.omissions(&Concern::OF_A_RUN);
            let programs = plan.selected_problems().flat_map(Problem::programs);
            let missing = programs.filter(|path| !path.exists());
            listing.errors = missing.map(|path| paths::absence(&path)).collect();
            let has_work = plan
                .selected_problems()
                .any(|problem| !problem.solutions.is_empty());
            if !has_work
                && plan.errors.is_empty()
                && listing.omissions.iter().all(|omission| omission.allowed)
            {
                listing
                    .errors
                    .push("nothing would be judged; name the cases and a solution".to_owned());
            }
            listing.errors.extend(plan.errors);
        }
        Err(error) if error.is::<Cancelled>() => return Err(error),
        Err(error) => listing.errors.push(format!("{error:#}")),
    }
    omission::settle(&mut listing.omissions, arguments.strictness.strict);
    let status = omission::status(&listing.errors, &listing.omissions, false);
    listing.ok = status == ExitStatus::Passed;
    listing.notes = notes.take();
    terminal::listing::print(console, &listing);
    for destination in &destinations {
        destination.write(|writer| json::write(writer, &listing))?;
    }
    Ok(status)
}
