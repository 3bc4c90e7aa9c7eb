//! `casecheck validate`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::common::{self, Selection, Starts, Strictness, Workers};
use super::publish;
use crate::analysis::validation::{Finding, Validation, ValidationOptions};
use crate::base::cancel::{self, Cancel};
use crate::base::exit::ExitStatus;
use crate::base::verdict::Level;
use crate::cli::flags::ValidatorFlag;
use crate::cli::help;
use crate::exec::process;
use crate::judge::remade_tests;
use crate::model::note::Notes;
use crate::model::omission::{self, Omission};
use crate::model::schema;
use crate::report::github::{self, Annotation};
use crate::report::terminal::style::{BAD, GOOD, paint};
use crate::report::terminal::{Console, findings, omissions};
use crate::report::{Destination, ReportFormat, json, overview};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    inputs: ValidatorFlag,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    strictness: Strictness,
    /// Mend what the rule `format` finds
    #[arg(long)]
    fix: bool,
    /// Write the findings as JSON (- for standard output)
    #[arg(long, help_heading = help::REPORTS, value_name = "FILE")]
    json: Option<PathBuf>,
}

#[derive(Serialize)]
struct Json<'a> {
    schema: u32,
    ok: bool,
    errors: &'a [String],
    omissions: &'a [Omission],
    findings: &'a [Finding],
    notes: &'a [String],
}

pub fn validate(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let destinations = Destination::check_all(&[(ReportFormat::Findings, &arguments.json)], &[])?;
    let console = publish::beside(&destinations, console);
    let notes = console.notes();
    let mut validation = Validation::default();
    let errors = examine(arguments, console, &notes, &mut validation)
        .unwrap_or_else(|error| vec![format!("{error:#}")]);
    let is_strict = arguments.strictness.strict;
    omission::settle(&mut validation.omissions, is_strict);
    let has_warned = is_strict && validation.count(Level::Warning) > 0;
    let has_failed = has_warned || validation.count(Level::Error) > 0;
    let status = if cancel::is_interrupted() {
        ExitStatus::Interrupted
    } else {
        omission::status(&errors, &validation.omissions, has_failed)
    };
    let json = Json {
        schema: schema::VERSION,
        ok: status == ExitStatus::Passed,
        errors: &errors,
        omissions: &validation.omissions,
        findings: &validation.findings,
        notes: &notes.take(),
    };

    findings::print(console, &validation);
    for note in json.notes {
        console.note(note);
    }
    console.print(&omissions::draw(console, json.omissions));
    for error in &errors {
        console.error(error);
    }
    let mut totals = findings::totals(&validation);
    totals.extend(overview::omitted(json.omissions).map(|counts| format!(", {counts}")));
    if validation.cases > 0 {
        let style = if json.ok { GOOD } else { BAD };
        console.print(&format!(" validated {}\n", paint(style, &totals)));
    }
    if github::is_active() {
        tell_github(console, &json, &totals);
    }
    for destination in &destinations {
        destination.write(|writer| json::write(writer, &json))?;
    }
    Ok(status)
}

/// Returns the errors of the problems that could not be checked.
fn examine(
    arguments: &Arguments,
    console: Console,
    notes: &Notes,
    validation: &mut Validation,
) -> Result<Vec<String>> {
    process::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let mut request = arguments.selection.request(Starts::default())?;
    request
        .flags
        .validator
        .clone_from(&arguments.inputs.validator);
    let mut plan = common::make_plan(&request, &pool, notes, console)?;
    for problem in plan.problems.iter_mut().filter(|_| !arguments.fix) {
        remade_tests::add(&pool, problem, notes);
    }
    validation.add_omissions(&plan, request.flags.names_solutions());
    let options = ValidationOptions {
        fixes: arguments.fix,
        is_thorough: console.is_verbose,
    };
    Ok(validation.check_all(&pool, &plan, notes, options))
}

fn tell_github(console: Console, json: &Json, totals: &str) {
    let errors = json.errors.iter().map(|error| Annotation::of_error(error));
    let findings = json.findings.iter().map(|finding| Annotation {
        level: finding.level,
        file: Some(finding.path.clone()),
        line: finding.line.unwrap_or(1),
        title: finding.rule.clone(),
        message: finding.message.clone(),
    });
    let omissions = Annotation::of_omissions(json.omissions);
    console.print_raw(&github::commands(errors.chain(omissions).chain(findings)));

    let lines = json
        .findings
        .iter()
        .map(|finding| format!("{} {}: {}", finding.rule, finding.place(), finding.message));
    let mut blocks = vec![format!(
        "### {} validated {totals}\n\n",
        github::mark(json.ok)
    )];
    let omitted = json.omissions.iter().map(|omission| &omission.message);
    for line in json
        .errors
        .iter()
        .chain(omitted)
        .cloned()
        .chain(lines)
        .take(200)
    {
        blocks.push(format!("- {}\n", github::code(&line)));
    }
    blocks.push("\n".to_owned());
    github::summarise(blocks);
}
