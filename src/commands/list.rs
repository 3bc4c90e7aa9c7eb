//! `casecheck list`.

use std::path::PathBuf;

use anyhow::Result;

use super::common::{Selection, Starts, Strictness};
use super::publish;
use crate::cancel::Cancelled;
use crate::exit::ExitStatus;
use crate::omission::{self, Concern};
use crate::plan::Plan;
use crate::report::listing::Listing;
use crate::report::{Destination, Format, json};
use crate::ui::{self, Console};
use crate::{process, schema};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    strictness: Strictness,
    /// Write the list as JSON (- for standard output)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

/// It exits as a run would if every solution passed.
pub fn list(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let destinations = Destination::check_all(&[(Format::Listing, &arguments.json)], &[])?;
    let console = publish::beside(&destinations, console);
    process::catch_interrupts()?;
    let notes = console.notes();
    let mut listing = Listing {
        schema: schema::VERSION,
        ..Listing::default()
    };
    match Plan::make(&arguments.selection.request(Starts::default())?, &notes) {
        Ok(plan) => {
            listing.add(&plan);
            listing.omissions = plan.omissions(&Concern::OF_A_RUN);
            listing.errors = plan.errors;
        }
        Err(error) if error.is::<Cancelled>() => return Err(error),
        Err(error) => listing.errors.push(format!("{error:#}")),
    }
    omission::settle(&mut listing.omissions, arguments.strictness.strict);
    let status = omission::status(&listing.errors, &listing.omissions, false);
    listing.ok = status == ExitStatus::Passed;
    listing.notes = notes.take();
    ui::listing::print(console, &listing);
    for destination in &destinations {
        destination.write(|writer| json::write(writer, &listing))?;
    }
    Ok(status)
}
