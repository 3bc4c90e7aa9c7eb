//! `casecheck strengthen`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Serialize;

use super::common::{self, Workers};
use super::publish;
use crate::analysis::strengthen::{self, Status, StrengthReport, StrengthenOptions};
use crate::base::cancel::Cancel;
use crate::base::exit::ExitStatus;
use crate::base::verdict::Level;
use crate::cli::flags::{GeneratorFlag, JudgeFlags, RunFlags, ValidatorFlag};
use crate::cli::help;
use crate::discover::plan::{Plan, Request};
use crate::discover::scan;
use crate::exec::process;
use crate::exec::toolchain::Profile;
use crate::judge::{Task, generated_tests, time_limit};
use crate::model::config::Time;
use crate::model::corpus::Filter;
use crate::model::note::Notes;
use crate::model::omission::{self, Concern, Omission};
use crate::model::schema;
use crate::report::github::{self, Annotation};
use crate::report::terminal::strength::{self, StrengthScreen};
use crate::report::terminal::{Console, omissions};
use crate::report::{Destination, ReportFormat, json};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A folder of cases, which may have none yet, or a package
    #[arg(value_name = "PATH")]
    path: Option<PathBuf>,
    /// Add cases that catch the mutants to this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Add at most this many cases
    #[arg(long, value_name = "N", default_value_t = 30)]
    cases: usize,
    /// Stop after about this long [default: 60s]
    #[arg(long, value_name = "TIME")]
    duration: Option<Time>,
    /// Another seed gives other inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write the mutants as JSON (- for standard output)
    #[arg(long, help_heading = help::REPORTS, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    generator: GeneratorFlag,
    #[command(flatten)]
    validator: ValidatorFlag,
    #[command(flatten)]
    workers: Workers,
}

#[derive(Serialize)]
struct Json<'a> {
    schema: u32,
    ok: bool,
    errors: &'a [String],
    omissions: &'a [Omission],
    #[serde(flatten)]
    report: &'a StrengthReport,
}

impl Arguments {
    fn request(&self) -> Result<Request> {
        let mut flags = self
            .judge
            .clone()
            .added_to(self.run.clone().into_settings());
        flags.generator.clone_from(&self.generator.generator);
        flags.validator.clone_from(&self.validator.validator);
        if flags.names_solutions()
            || self
                .path
                .iter()
                .any(|path| path.is_file() && scan::is_source(path))
        {
            bail!(
                "strengthen makes mutants of a right solution; name that with --reference, and a folder of cases as PATH"
            );
        }
        // The reference gets the cases, and the conventions, that it would as a solution.
        flags.solution = flags.reference.clone().map(|reference| vec![reference]);
        Ok(Request {
            paths: Vec::from_iter(self.path.clone()),
            flags,
            filter: Filter::default(),
            profile: Profile::Judge,
            is_cold: false,
        })
    }
}

pub fn strengthen(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let destinations = Destination::check_all(&[(ReportFormat::Mutants, &arguments.json)], &[])?;
    let console = publish::beside(&destinations, console);
    let (notes, mut left_out) = (console.notes(), Vec::new());
    let examined = examine(arguments, console, &notes, &mut left_out);
    omission::settle(&mut left_out, false);
    console.print(&omissions::draw(console, &left_out));
    notes.show_now();
    let errors = Vec::from_iter(examined.as_ref().err().map(|error| format!("{error:#}")));
    let none = StrengthReport::default();
    let report = examined.as_ref().unwrap_or(&none);
    let status = omission::status(&errors, &left_out, report.count(Status::Uncaught) > 0);
    let json = Json {
        schema: schema::VERSION,
        ok: status == ExitStatus::Passed,
        errors: &errors,
        omissions: &left_out,
        report,
    };
    if examined.is_ok() {
        strength::print(console, report, arguments.save.is_some());
    }
    if github::is_active() {
        tell_github(console, &json);
    }
    for destination in &destinations {
        destination.write(|writer| json::write(writer, &json))?;
    }
    examined.map(|_| status)
}

fn examine(
    arguments: &Arguments,
    console: Console,
    notes: &Notes,
    left_out: &mut Vec<Omission>,
) -> Result<StrengthReport> {
    process::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let save = common::folder_to_save(arguments.save.as_deref())?;
    let mut request = arguments.request()?;
    let find = |request: &Request, notes: &Notes| {
        Plan::of_folder(request, save.as_deref(), notes)?.into_only(&Concern::OF_A_SEARCH)
    };
    let mut problem;
    (problem, *left_out) = common::with_conventions(&mut request, find, true, console, notes)?;
    common::announce([&problem], console);
    if problem.refusal.is_some() {
        bail!("{} cannot be judged", problem.name);
    }
    strengthen::fill_roles(&mut problem, notes)?;
    let mut task = Task::new(&problem, notes);
    generated_tests::make(&pool, &task, problem.selected_cases())?;
    time_limit::set_time_limit(&pool, &mut task)?;
    let options = StrengthenOptions {
        duration: arguments
            .duration
            .map_or(Duration::from_secs(60), |time| time.0),
        seed: arguments.seed,
        save,
        most_cases: arguments.cases,
    };
    let screen = StrengthScreen {
        console,
        progress: None.into(),
    };
    strengthen::strengthen(&pool, &task, &options, &|progress| screen.show(progress))
}

fn tell_github(console: Console, json: &Json) {
    let report = json.report;
    let annotation = |alike: Vec<_>| Annotation {
        level: Level::Error,
        file: report.source.clone(),
        message: strength::complaint(&alike),
        line: alike[0].line.max(1),
        title: "uncaught mutant".to_owned(),
    };
    let errors = json.errors.iter().map(|error| Annotation::of_error(error));
    let uncaught = report.uncaught_by_line().into_iter().map(annotation);
    console.print_raw(&github::commands(
        errors
            .chain(Annotation::of_omissions(json.omissions))
            .chain(uncaught),
    ));
    github::summarise([format!(
        "### {} {}\n\n",
        github::mark(json.ok),
        strength::totals(report)
    )]);
}
