//! How a run ends: the list of failures, the table of solutions, and one line of totals.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::failure::{badge, label};
use crate::report::console::{BAD, BOLD, Console, FAINT, GOOD, HINT, paint};
use crate::report::{CaseResult, Report, Requirement, plain};
use crate::text::escape::{self, visible};
use crate::text::phrase::{self, grouped};

/// Up to this many failures get a line each, and up to that many are named.
const ONE_A_LINE: usize = 20;
const NAMED: usize = 300;
const WIDTH: usize = 100;

/// `hints` are diagnoses drawn already. Without them, the report's own are shown in words.
pub fn summary(
    console: Console,
    report: &Report,
    hints: Option<String>,
    elapsed: Option<Duration>,
) {
    let mut text = failures(report, console.is_verbose);
    for (heading, names) in plain::changes(report)
        .into_iter()
        .chain([("wrote", report.blessed.iter().map(visible).collect())])
    {
        let most = if console.is_verbose || heading == "wrote" {
            usize::MAX
        } else {
            NAMED
        };
        text += &paragraph(
            &format!(" {} ", paint(BOLD, format!("{heading}:"))),
            &names,
            most,
        );
    }
    for (solution, complaint) in report.unmet() {
        text += &format!(
            " {}  {}: {}\n",
            paint(BAD, "not caught"),
            visible(&*solution.solution),
            visible(complaint)
        );
    }
    if !text.is_empty() {
        text += "\n";
    }
    if !console.is_quiet {
        let in_words = || {
            report
                .diagnoses
                .iter()
                .map(|found| format!(" {}  {}\n", paint(HINT, "hint"), visible(&found.message)))
                .collect()
        };
        text += &hints.unwrap_or_else(in_words);
        text += &table(report);
    }
    console.print(&text);
    let unsettled = report
        .solutions
        .iter()
        .filter(|solution| solution.requirement == Some(Requirement::Unsettled));
    let unsettled = phrase::listed(unsettled.map(|solution| &*solution.solution));
    if !unsettled.is_empty() {
        console.note(&format!(
            "unsettled, since some case must fail and not every case ran: {unsettled}"
        ));
    }
    report.notes.iter().for_each(|note| console.note(note));
    report.errors.iter().for_each(|error| console.error(error));
    if !report.results.is_empty() || report.errors.is_empty() {
        let time = elapsed
            .map(|elapsed| format!(" in {:.2} s", elapsed.as_secs_f64()))
            .unwrap_or_default();
        let totals = paint(if report.ok { GOOD } else { BAD }, plain::totals(report));
        console.print(&format!(" {}: {totals}{time}\n", plain::subject(report)));
    }
}

fn failures(report: &Report, is_verbose: bool) -> String {
    let failures: Vec<_> = plain::distinct_failures(report).collect();
    let names_solutions = report
        .solutions
        .iter()
        .any(|entry| entry.solution != report.solutions[0].solution);
    if failures.len() <= ONE_A_LINE {
        let line = |result: &&CaseResult| {
            let message = paint(FAINT, escape::shortened(result.message(), 120));
            format!(
                "{}{}  {message}\n",
                badge(result.verdict),
                label(result, names_solutions)
            )
        };
        return failures.iter().map(line).collect();
    }
    let mut text = String::new();
    let by_solution: Vec<_> = failures
        .chunk_by(|left, right| left.solution == right.solution)
        .collect();
    let most = if is_verbose {
        usize::MAX
    } else {
        (NAMED / by_solution.len()).max(3)
    };
    for failures in by_solution {
        let mut failures = failures.to_vec();
        failures.sort_by_key(|result| result.verdict);
        for alike in failures.chunk_by(|left, right| left.verdict == right.verdict) {
            let solution = if names_solutions {
                format!("{}: ", visible(&*alike[0].solution))
            } else {
                String::new()
            };
            let names: Vec<_> = alike.iter().map(|result| label(result, false)).collect();
            text += &paragraph(
                &format!("{}{solution}", badge(alike[0].verdict)),
                &names,
                most,
            );
        }
    }
    text
}

/// Up to `most` names after a heading, folded into lines.
fn paragraph(heading: &str, names: &[String], most: usize) -> String {
    let rest = (names.len() > most).then(|| {
        format!(
            "… and {} more, which -v and --json list",
            grouped(names.len() - most)
        )
    });
    let mut lines: Vec<String> = Vec::new();
    for name in names.iter().take(most).chain(&rest) {
        match lines
            .last_mut()
            .filter(|line| line.width() + name.width() < WIDTH)
        {
            Some(line) => line.extend(["  ", name]),
            None => lines.push(name.clone()),
        }
    }
    if lines.is_empty() {
        String::new()
    } else {
        format!("{heading}{}\n", lines.join("\n     "))
    }
}

fn table(report: &Report) -> String {
    let rows = plain::table(report);
    if report.solutions.len() < 2 || rows.is_empty() {
        return String::new();
    }
    let first_column = usize::from(rows.iter().all(|(_, cells)| cells[0] == rows[0].1[0]));
    let headings = plain::TABLE_HEADINGS.map(String::from);
    let width = |column: usize| {
        rows.iter()
            .map(|(_, cells)| cells)
            .chain([&headings])
            .map(|cells| cells[column].width())
            .max()
    };
    let widths: Vec<_> = (0..headings.len())
        .map(|column| width(column).unwrap_or(0))
        .collect();
    let leading = |cells: &[String; 6]| -> String {
        (first_column..5)
            .map(|column| {
                format!(
                    "{}{:2$}",
                    cells[column],
                    "",
                    widths[column] - cells[column].width() + 2
                )
            })
            .collect()
    };
    let lines = rows.iter().map(|(is_fine, cells)| {
        format!(
            " {}{}\n",
            leading(cells),
            paint(if *is_fine { GOOD } else { BAD }, &cells[5])
        )
    });
    format!(
        " {}\n{}\n",
        paint(FAINT, leading(&headings) + &headings[5]),
        lines.collect::<String>()
    )
}
