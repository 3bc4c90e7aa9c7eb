//! `casecheck validate`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::common::{self, Selection, Workers};
use super::publish;
use crate::cancel::{self, Cancel};
use crate::config::Warning;
use crate::exit::ExitStatus;
use crate::files::paths;
use crate::judge::Task;
use crate::plan::Purpose;
use crate::report::github::{self, Annotation};
use crate::report::{Destination, Format, failure, json};
use crate::schema;
use crate::text::escape::visible;
use crate::text::phrase::{self, counted};
use crate::toolchain::Profile;
use crate::ui::style::{BAD, BOLD, GOOD, WARNING, paint};
use crate::ui::{Console, draw};
use crate::validation::{self, Finding, Options, Outcome, Strength};
use crate::verdict::Level;

/// Of each rule, this many findings are shown unless `-v` is given.
const SHOWN: usize = 80;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    workers: Workers,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Silence a warning (repeats)
    #[arg(long, value_name = "RULE")]
    allow: Vec<Warning>,
    /// Mend what the rule `format` finds
    #[arg(long)]
    fix: bool,
    /// Write the findings as JSON (- for standard output)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

#[derive(Serialize)]
struct Json<'a> {
    schema: u32,
    ok: bool,
    errors: &'a [String],
    findings: &'a [Finding],
    notes: &'a [String],
}

pub fn validate(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let destinations = Destination::check_all(&[(Format::Json, &arguments.json)], &[])?;
    let console = publish::beside(&destinations, console);
    let (mut outcome, mut errors) = (Outcome::default(), Vec::new());
    let cases = examine(arguments, console, &mut outcome, &mut errors).unwrap_or_else(|error| {
        errors.push(format!("{error:#}"));
        0
    });
    let count = |level| {
        outcome
            .findings
            .iter()
            .filter(|finding| finding.level == level)
            .count()
    };
    let code = match (count(Level::Error), count(Level::Warning)) {
        _ if cancel::is_interrupted() => ExitStatus::Interrupted,
        _ if !errors.is_empty() => ExitStatus::Broken,
        (errors, warnings) => {
            ExitStatus::failed_if(errors > 0 || (arguments.strict && warnings > 0))
        }
    };
    let totals = format!(
        "{}, {}, {}",
        counted(cases, "case"),
        counted(count(Level::Error), "error"),
        counted(count(Level::Warning), "warning")
    );
    show(console, &outcome);
    errors.iter().for_each(|error| console.error(error));
    if cases > 0 {
        console.print(&format!(
            " validated {}\n",
            paint(
                if code == ExitStatus::Passed {
                    GOOD
                } else {
                    BAD
                },
                &totals
            )
        ));
    }
    if github::is_active() {
        annotate(
            console,
            &outcome.findings,
            &errors,
            &format!(
                "{} validated {totals}",
                if code == ExitStatus::Passed {
                    "✅"
                } else {
                    "❌"
                }
            ),
        );
    }
    let json = Json {
        schema: schema::VERSION,
        ok: code == ExitStatus::Passed,
        errors: &errors,
        findings: &outcome.findings,
        notes: &outcome.notes,
    };
    destinations
        .iter()
        .try_for_each(|destination| destination.write(|writer| json::write(writer, &json)))?;
    Ok(code)
}

/// Gives the number of cases that were checked.
fn examine(
    arguments: &Arguments,
    console: Console,
    outcome: &mut Outcome,
    errors: &mut Vec<String>,
) -> Result<usize> {
    cancel::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let mut request = arguments
        .selection
        .request(Purpose::Validate, Profile::Judge)?;
    request.flags.allow = Some(arguments.allow.clone()).filter(|allow| !allow.is_empty());
    let notes = console.notes();
    let mut plan = common::make_plan(&request, &pool, &notes, console)?;
    errors.append(&mut plan.errors);
    outcome.notes = notes.take();
    let orphan = |path| {
        Finding::error(
            "missing-input",
            paths::name(path),
            "this answer has no input; add the input, or remove it".into(),
        )
    };

    outcome
        .findings
        .extend(plan.orphans.iter().map(|path| orphan(path)));
    let mut cases = 0;
    for contest in plan
        .selected_problems()
        .map(|problem| Task::new(problem, &notes))
    {
        match validation::validate(
            &pool,
            &contest,
            Options {
                fixes: arguments.fix,
                is_thorough: console.is_verbose,
            },
            outcome,
        ) {
            Ok(()) => cases += contest.problem.selected.len(),
            Err(error) => errors.push(format!("{error:#}")),
        }
        if cancel::is_interrupted() {
            break;
        }
    }
    outcome.notes.extend(notes.take());
    Ok(cases)
}

fn place(finding: &Finding) -> String {
    let numbers = finding
        .line
        .into_iter()
        .chain(finding.column)
        .map(|number| format!(":{number}"));
    visible(&finding.path) + &numbers.collect::<String>()
}

fn show(console: Console, outcome: &Outcome) {
    let mut counts = std::collections::BTreeMap::new();
    for finding in outcome
        .findings
        .iter()
        .filter(|finding| !console.is_quiet || finding.level == Level::Error)
    {
        let count = counts.entry(&finding.rule).or_insert(0);
        *count += 1;
        if *count <= SHOWN || console.is_verbose {
            let (style, level) = if finding.level == Level::Error {
                (BAD, "error")
            } else {
                (WARNING, "warning")
            };
            let (rule, diff) = (
                paint(style, format!("{level}[{}]", finding.rule)),
                draw::picture(
                    &failure::draw_diff(&finding.diff, &finding.path, "reference"),
                    0,
                ),
            );
            console.print(&format!(
                " {rule} {}: {}\n{diff}",
                paint(BOLD, place(finding)),
                visible(&finding.message)
            ));
        }
    }
    for (rule, count) in counts
        .into_iter()
        .filter(|&(_, count)| count > SHOWN && !console.is_verbose)
    {
        console.say(&format!(
            " … and {} more of {rule}, which -v and --json list",
            phrase::grouped(count - SHOWN)
        ));
    }
    outcome
        .fixed
        .iter()
        .for_each(|path| console.say(&format!(" fixed {path}")));
    outcome
        .strengths
        .iter()
        .for_each(|strength| show_strength(console, strength));
    outcome.notes.iter().for_each(|note| console.note(note));
}

fn show_strength(
    console: Console,
    Strength {
        scope,
        noun,
        mistakes,
        unreached_bounds,
    }: &Strength,
) {
    let caught = || {
        mistakes
            .iter()
            .filter(|mistake| !mistake.caught_by.is_empty())
    };
    for mistake in caught().filter(|_| console.is_verbose) {
        console.say(&format!(
            " {} is caught by {}",
            mistake.name,
            phrase::listed(&mistake.caught_by)
        ));
    }
    let verdict = if caught().count() < mistakes.len() {
        ": it is weak"
    } else {
        ""
    };
    console.say(&format!(
        " {scope} catches {} of {}{verdict}",
        caught().count(),
        counted(mistakes.len(), noun)
    ));
    if !unreached_bounds.is_empty() {
        console.note(&format!(
            "no case in {scope} reaches these bounds: {}",
            unreached_bounds.join("; ")
        ));
    }
}

fn annotate(console: Console, findings: &[Finding], errors: &[String], heading: &str) {
    let specific = |finding: &Finding| Annotation {
        level: finding.level,
        file: Some(finding.path.clone()),
        line: finding.line.unwrap_or(1),
        title: finding.rule.clone(),
        message: finding.message.clone(),
    };
    console.print_raw(&github::commands(
        errors
            .iter()
            .map(|error| Annotation::of_error(error))
            .chain(findings.iter().map(specific)),
    ));
    let lines = findings
        .iter()
        .map(|finding| format!("{} {}: {}", finding.rule, place(finding), finding.message));
    let items = errors
        .iter()
        .cloned()
        .chain(lines)
        .take(200)
        .map(|line| format!("- {}\n", github::code(&line)));
    github::summarise(
        [format!("### {heading}\n\n")]
            .into_iter()
            .chain(items)
            .chain(["\n".to_owned()]),
    );
}
