//! Lays out one failure in full, the same for every format.

use crate::picture::{self, Picture, Span, Tone};
use crate::schema::{CaseResult, Row, Side};
use crate::text::escape::{self, visible};
use crate::verdict::Verdict;

const INDENT: &str = "     ";

pub fn message(result: &CaseResult) -> &str {
    match &result.message {
        Some(message) => message,
        None if result.verdict == Verdict::Ac => "it was to fail",
        None => "",
    }
}

pub fn as_text(result: &CaseResult) -> String {
    picture::without_colour(&draw(result))
}

/// Draws all that a failure shows below its name.
pub fn draw(result: &CaseResult) -> Picture {
    let mut picture = Picture::new();
    // The message of a CE is a line of the compiler's output, which is quoted below.
    if result.verdict != Verdict::Ce || result.detail.is_none() {
        picture.push(vec![
            Tone::Plain.span(format!("{INDENT}{}", visible(message(result)))),
        ]);
    }
    let Some(detail) = &result.detail else {
        return picture;
    };
    if let Some(input) = &detail.input {
        picture.extend(quotation(&format!("input  {}", input.title), &input.lines));
    }
    picture.extend(draw_diff(&detail.diff, "expected", &result.solution));
    for excerpt in &detail.excerpts {
        picture.extend(quotation(&excerpt.title, &excerpt.lines));
    }
    for hint in &detail.hints {
        picture.push(vec![
            Tone::Plain.span(INDENT),
            Tone::Hint.span("hint"),
            Tone::Plain.span(format!("  {}", visible(hint))),
        ]);
    }
    picture
}

fn quotation(title: &str, lines: &[String]) -> Picture {
    let mut picture = vec![vec![
        Tone::Plain.span(INDENT),
        Tone::Faint.span(visible(title)),
    ]];
    for line in lines {
        picture.push(vec![
            Tone::Faint.span(format!("{INDENT}  │")),
            Tone::Plain.span(format!(" {}", visible(line))),
        ]);
    }
    picture
}

/// `expected` and `actual` name the two sides.
pub fn draw_diff(rows: &[Row], expected: &str, actual: &str) -> Picture {
    if rows.is_empty() {
        return Picture::new();
    }
    let legend = vec![
        Tone::Plain.span(INDENT),
        Tone::Expected.span(format!("- {}", visible(expected))),
        Tone::Plain.span("  "),
        Tone::Actual.span(format!("+ {}", escape::shortened(actual, 80))),
    ];
    let last_line = rows.iter().filter_map(|row| row.line).max().unwrap_or(0);
    let width = last_line.to_string().len().max(6);
    let mut picture = vec![legend];
    picture.extend(rows.iter().map(|row| draw_row(row, width)));
    picture
}

fn draw_row(row: &Row, width: usize) -> Vec<Span> {
    let (sign, tone, changed) = match row.side {
        Side::Expected => ("-", Tone::Expected, Tone::ExpectedChange),
        Side::Actual => ("+", Tone::Actual, Tone::ActualChange),
        Side::Both => (" ", Tone::Plain, Tone::Plain),
        Side::Omitted => (" ", Tone::Faint, Tone::Faint),
    };
    let number = row.line.map(|line| line.to_string()).unwrap_or_default();
    let mut spans = vec![
        Tone::Faint.span(format!("{number:>width$} │")),
        tone.span(sign),
    ];
    for (part, tone) in row.parts.iter().zip([tone, changed].into_iter().cycle()) {
        if !part.is_empty() {
            spans.push(tone.span(visible(part)));
        }
    }
    if let Some(note) = &row.note {
        spans.push(Tone::Faint.span(format!("  ({})", visible(note))));
    }
    spans
}
