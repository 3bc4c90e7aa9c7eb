//! How a run ends. Its last screen holds the smallest failure, what explains it, and the totals.

use std::sync::Arc;
use std::time::Duration;

use super::console::Console;
use super::draw::{self, Naming};
use super::style::{BAD, GOOD, paint};
use super::{lists, omissions, tables};
use crate::base::styled::Picture;
use crate::base::text::{phrase, wrap};
use crate::model::note::Note;
use crate::model::schema::{CaseResult, Report, Requirement};
use crate::report::failure::Frame;
use crate::report::overview;

/// A screen has one line more, which the shell's prompt takes.
const SCREEN_LINES: usize = 29;
/// Text that is not wrapped is taken to be read at this width.
const SCREEN_COLUMNS: usize = 80;
/// The diff and the excerpts give up lines to fit the screen, down to the least of these.
const LINES_EACH: std::ops::RangeInclusive<usize> = 3..=SCREEN_LINES;

/// What the terminal shows of a run beyond its report.
#[derive(Default)]
pub struct Closing {
    pub smallest: Option<CaseResult>,
    /// How the smallest failure should have ended.
    pub drawing: Option<Picture>,
    pub hints: Vec<Hint>,
    /// How near the run came to its limits. It is drawn already.
    pub margins: String,
    pub elapsed: Option<Duration>,
}

/// A sentence that explains a solution's failures.
pub struct Hint {
    pub solution: Arc<str>,
    pub text: String,
}

pub fn print(console: Console, report: &Report, closing: &Closing) {
    let mut text = lists::failures(console, report, closing.smallest.as_ref());
    text += &lists::others(console, report);
    if !text.is_empty() {
        text += "\n";
    }
    if !console.is_quiet {
        let hints = hints(console, closing, false);
        text += &hints;
        text.extend((!hints.is_empty()).then_some('\n'));
        text += &tables::draw(report, console.columns());
    }
    console.print(&text);

    let mut notes: String = notes(report)
        .map(|note| console.drawn_note(&note))
        .collect();
    notes += &omissions::draw(console, &report.omissions);
    let totals = totals(console, report, closing);
    if let Some(result) = &closing.smallest {
        let hints = hints(console, closing, true);
        let below = height(console, &[&*hints, &notes, &totals].concat());
        let room = SCREEN_LINES.saturating_sub(below);
        let naming = Naming::among(&report.solutions);
        console.print(&fitted(console, result, naming, closing, room));
        console.print(&hints);
    }
    console.print(&notes);
    for error in &report.errors {
        console.error(error);
    }
    console.print(&totals);
}

/// Draws the hints on the solution with the smallest failure, or else all the others.
fn hints(console: Console, closing: &Closing, are_of_smallest: bool) -> String {
    let solution = closing.smallest.as_ref().map(|result| &result.solution);
    let is_wanted = |hint: &&Hint| (Some(&hint.solution) == solution) == are_of_smallest;
    let texts = closing
        .hints
        .iter()
        .filter(is_wanted)
        .map(|hint| &hint.text);
    draw::hints(texts, console.columns())
}

fn fitted(
    console: Console,
    result: &CaseResult,
    naming: Naming,
    closing: &Closing,
    room: usize,
) -> String {
    let mut text = String::new();
    for lines_each in LINES_EACH.rev() {
        let frame = Frame {
            columns: console.columns(),
            lines_each,
            drawing: closing.drawing.as_ref(),
        };
        text = draw::failure(result, naming, frame);
        if height(console, &text) < room {
            return text + "\n";
        }
    }
    text
}

fn height(console: Console, text: &str) -> usize {
    let columns = match console.columns() {
        wrap::UNLIMITED => SCREEN_COLUMNS,
        columns => columns,
    };
    let rows = |line| wrap::width(line).div_ceil(columns).max(1);
    text.lines().map(rows).sum()
}

fn notes(report: &Report) -> impl Iterator<Item = String> {
    let unsettled: Vec<_> = report
        .solutions
        .iter()
        .filter(|entry| entry.requirement == Some(Requirement::Unsettled))
        .map(|entry| entry.solution.to_string())
        .collect();
    let is_lazy = report.solutions.iter().any(|entry| entry.skipped.is_some());
    let own = [
        (!unsettled.is_empty()).then_some(Note::new(
            "unsettled",
            format!(
                "unsettled, since what is expected of it depends on cases that did not run: {}",
                phrase::listed(&unsettled)
            ),
        )),
        is_lazy.then_some(Note::new(
            "lazy",
            "--lazy skipped some cases, so a verdict that is not permitted may be unseen",
        )),
    ];
    let own = own.into_iter().flatten().map(|note| note.to_string());
    own.chain(report.notes.iter().cloned())
}

fn totals(console: Console, report: &Report, closing: &Closing) -> String {
    let mut text = String::new();
    if report.ok && !console.is_quiet && !closing.margins.is_empty() {
        text += &console.paragraph(" ", &closing.margins);
    }
    if !report.results.is_empty() || report.errors.is_empty() {
        let time = closing
            .elapsed
            .map(|elapsed| format!(" in {:.2} s", elapsed.as_secs_f64()));
        let totals = paint(if report.ok { GOOD } else { BAD }, overview::totals(report));
        let subject = overview::subject(report);
        let line = format!("{subject}: {totals}{}", time.unwrap_or_default());
        text += &console.paragraph(" ", &line);
    }
    text
}
