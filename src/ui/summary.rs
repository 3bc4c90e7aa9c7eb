//! How a run ends: the list of failures, the table of solutions, and one line of totals.

use std::time::Duration;

use comfy_table::{Table, presets};
use unicode_width::UnicodeWidthStr;

use super::console::Console;
use super::draw::{self, Naming};
use super::style::{BAD, BOLD, FAINT, GOOD, paint};
use crate::note::Note;
use crate::report::{failure, overview, scores};
use crate::schema::{Report, Requirement};
use crate::text::escape::{self, visible};
use crate::text::phrase;

/// Up to this many failures get a line each.
const ONE_A_LINE: usize = 20;
/// Up to this many failures are named, unless `-v` is given.
const MOST_NAMES: usize = 300;
const WIDTH: usize = 100;

/// What the terminal shows of a run beyond its report. The texts are drawn already.
#[derive(Default)]
pub struct Closing {
    pub hints: String,
    /// This says how near the run came to its limits.
    pub margins: String,
    pub elapsed: Option<Duration>,
}

pub fn print(console: Console, report: &Report, closing: &Closing) {
    let most_names = if console.is_verbose {
        usize::MAX
    } else {
        MOST_NAMES
    };
    let heading = |words| format!(" {} ", paint(BOLD, format!("{words}:")));
    let mut text = failures(report, most_names);
    for list in overview::changes(report) {
        text += &paragraph(&heading(list.heading), &list.names, most_names);
    }
    let written: Vec<_> = report.blessed.iter().map(visible).collect();
    text += &paragraph(&heading("wrote"), &written, usize::MAX);
    for uncaught in overview::uncaught(report) {
        text += &format!(
            " {}  {}\n",
            paint(BAD, uncaught.heading()),
            visible(uncaught.sentence())
        );
    }
    if !text.is_empty() {
        text += "\n";
    }
    if !console.is_quiet {
        text += &closing.hints;
        text += &table(report);
        text.extend(scores::tables(report).into_iter().map(score_table));
    }
    console.print(&text);
    print_notes(console, report);
    for error in &report.errors {
        console.error(error);
    }
    if report.ok && !console.is_quiet {
        console.print(&closing.margins);
    }
    if !report.results.is_empty() || report.errors.is_empty() {
        let time = closing
            .elapsed
            .map(|elapsed| format!(" in {:.2} s", elapsed.as_secs_f64()));
        let totals = paint(if report.ok { GOOD } else { BAD }, overview::totals(report));
        console.print(&format!(
            " {}: {totals}{}\n",
            overview::subject(report),
            time.unwrap_or_default()
        ));
    }
}

fn print_notes(console: Console, report: &Report) {
    let unsettled: Vec<_> = report
        .solutions
        .iter()
        .filter(|entry| entry.requirement == Some(Requirement::Unsettled))
        .map(|entry| entry.solution.to_string())
        .collect();
    if !unsettled.is_empty() {
        console.note(&Note::Unsettled(unsettled));
    }
    if report.solutions.iter().any(|entry| entry.skipped.is_some()) {
        console.note(&Note::Lazy);
    }
    for note in &report.notes {
        console.note(&Note::Stored(note.clone()));
    }
}

fn failures(report: &Report, most_names: usize) -> String {
    let mut failures = overview::distinct_failures(report);
    let naming = Naming::among(&report.solutions);
    let mut text = String::new();
    if failures.len() <= ONE_A_LINE {
        for result in failures {
            let message = paint(FAINT, escape::shortened(failure::message(result), 120));
            text += &format!(
                "{}{}  {message}\n",
                draw::badge(result.verdict),
                draw::label(result, naming)
            );
        }
        return text;
    }
    let by_solution: Vec<_> = failures
        .chunk_by_mut(|left, right| left.solution == right.solution)
        .collect();
    let most_for_each = (most_names / by_solution.len()).max(3);
    for failures in by_solution {
        failures.sort_by_key(|result| result.verdict);
        for alike in failures.chunk_by(|left, right| left.verdict == right.verdict) {
            let mut heading = draw::badge(alike[0].verdict);
            if naming == Naming::CaseAndSolution {
                heading += &format!("{}: ", visible(&*alike[0].solution));
            }
            let names: Vec<_> = alike
                .iter()
                .map(|result| draw::label(result, Naming::Case))
                .collect();
            text += &paragraph(&heading, &names, most_for_each);
        }
    }
    text
}

/// Puts up to `most` names after a heading, and folds them into lines. A name may hold spaces, and
/// is never broken at one.
fn paragraph(heading: &str, names: &[String], most: usize) -> String {
    if names.is_empty() {
        return String::new();
    }
    let rest = (names.len() > most).then(|| {
        let count = phrase::grouped(names.len() - most);
        format!("… and {count} more, which -v and --json list")
    });
    let mut lines: Vec<String> = Vec::new();
    for name in names.iter().take(most).chain(&rest) {
        match lines.last_mut() {
            Some(line) if line.width() + name.width() < WIDTH => line.extend(["  ", name]),
            _ => lines.push(name.clone()),
        }
    }
    format!("{heading}{}\n", lines.join("\n     "))
}

fn table(report: &Report) -> String {
    let rows = overview::table(report);
    if report.solutions.len() < 2 || rows.is_empty() {
        return String::new();
    }
    // The problem's column is left out where there is only one, and the outcome is painted apart.
    let has_one_problem = rows.iter().all(|row| row.cells[0] == rows[0].cells[0]);
    let outcome = overview::TABLE_HEADINGS.len() - 1;
    let columns = usize::from(has_one_problem)..outcome;
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(&overview::TABLE_HEADINGS[columns.clone()]);
    table.add_rows(rows.iter().map(|row| &row.cells[columns.clone()]));

    let mut lines = table.lines();
    let headings = format!(
        "{} {}",
        lines.next().unwrap_or_default(),
        overview::TABLE_HEADINGS[outcome]
    );
    let mut text = paint(FAINT, headings) + "\n";
    for (line, row) in lines.zip(&rows) {
        let style = if row.is_fine { GOOD } else { BAD };
        text += &format!("{line} {}\n", paint(style, &row.cells[outcome]));
    }
    text + "\n"
}

fn score_table(rows: Vec<Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(rows);
    let mut lines = table.lines().map(|line| line.trim_end().to_owned());
    let headings = paint(FAINT, lines.next().unwrap_or_default());
    lines.fold(headings, |text, line| text + "\n" + &line) + "\n\n"
}
