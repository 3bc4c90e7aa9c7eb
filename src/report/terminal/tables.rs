//! The table of solutions, and those of their scores.

use comfy_table::{Table, presets};

use super::style::{BAD, FAINT, GOOD, paint};
use crate::base::text::wrap;
use crate::model::schema::Report;
use crate::report::overview::{self, TableRow};
use crate::report::scores;

/// This many columns before the outcome hold time and memory. A narrow terminal goes without them.
const FIGURES: usize = 2;

pub fn draw(report: &Report, width: usize) -> String {
    let mut text = solutions(report, width);
    text.extend(scores::tables(report).into_iter().map(groups));
    text
}

fn solutions(report: &Report, width: usize) -> String {
    let rows = overview::table(report);
    if report.solutions.len() < 2 || rows.is_empty() {
        return String::new();
    }
    // The problem's column is left out where there is only one, and the outcome is painted apart.
    let has_one_problem = rows.iter().all(|row| row.cells[0] == rows[0].cells[0]);
    let outcome = overview::TABLE_HEADINGS.len() - 1;
    let up_to = |end: usize| {
        let columns = usize::from(has_one_problem)..end;
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(&overview::TABLE_HEADINGS[columns.clone()]);
        table.add_rows(rows.iter().map(|row| &row.cells[columns.clone()]));
        Vec::from_iter(table.lines())
    };
    let mut lines = up_to(outcome);
    let fits = |row: &TableRow| wrap::width(&lines[0]) + wrap::width(&row.cells[outcome]) < width;
    if !rows.iter().all(fits) {
        lines = up_to(outcome - FIGURES);
    }

    let mut lines = lines.into_iter();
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

fn groups(rows: Vec<Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(rows);
    let mut lines = table.lines().map(|line| line.trim_end().to_owned());
    let headings = paint(FAINT, lines.next().unwrap_or_default());
    lines.fold(headings, |text, line| text + "\n" + &line) + "\n\n"
}
