//! One failure, in full.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::compare::{Row, Side};
use crate::report::CaseResult;
use crate::report::console::{BAD, BOLD, FAINT, GOOD, HINT, WARNING, paint};
use crate::text::escape::{self, visible};
use crate::text::phrase;
use crate::verdict::Verdict;

const EXPECTED: Style = AnsiColor::Red.on_default();
const ACTUAL: Style = AnsiColor::Green.on_default();
/// The column at which a result's time and memory start.
const FIGURES: usize = 56;

pub fn badge(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Ac => GOOD,
        Verdict::Bad | Verdict::Je => WARNING,
        _ => BAD,
    };
    format!(" {} ", paint(style, format!("{verdict:<3}")))
}

pub fn label(result: &CaseResult, names_solution: bool) -> String {
    match result.verdict {
        Verdict::Ce => visible(&*result.solution),
        _ if names_solution => visible(format!("{}  ({})", result.case, result.solution)),
        _ => visible(&*result.case),
    }
}

pub fn headline(result: &CaseResult, names_solution: bool) -> String {
    let label = label(result, names_solution);
    let figures: Vec<_> = result
        .time()
        .map(phrase::duration)
        .into_iter()
        .chain(result.memory().map(phrase::mebibytes))
        .collect();
    let gap = if figures.is_empty() {
        0
    } else {
        FIGURES.saturating_sub(label.width()).max(2)
    };
    format!(
        "{}{}{:gap$}{}\n",
        badge(result.verdict),
        paint(BOLD, &label),
        "",
        paint(FAINT, figures.join("  "))
    )
}

pub fn failure(result: &CaseResult, names_solution: bool) -> String {
    format!(
        "{}{}\n",
        headline(result, names_solution),
        explanation(result)
    )
}

/// All that a failure shows below its first line.
pub fn explanation(result: &CaseResult) -> String {
    let Some(detail) = &result.detail else {
        return format!("     {}\n", visible(result.message()));
    };
    let mut text = if result.verdict == Verdict::Ce {
        String::new()
    } else {
        format!("     {}\n", visible(result.message()))
    };
    if let Some(input) = &detail.input {
        text += &quoted(&format!("input  {}", input.title), &input.lines);
    }
    text += &diff(&detail.diff, "expected", &result.solution);
    text.extend(
        detail
            .excerpts
            .iter()
            .map(|excerpt| quoted(&excerpt.title, &excerpt.lines)),
    );
    text.extend(
        detail
            .hints
            .iter()
            .map(|hint| format!("     {}  {}\n", paint(HINT, "hint"), visible(hint))),
    );
    text
}

fn quoted(title: &str, lines: &[String]) -> String {
    let lines: String = lines
        .iter()
        .map(|line| format!("       {} {}\n", paint(FAINT, '│'), visible(line)))
        .collect();
    format!("     {}\n{lines}", paint(FAINT, visible(title)))
}

pub fn diff(rows: &[Row], expected: &str, actual: &str) -> String {
    let width = rows
        .iter()
        .filter_map(|row| row.line)
        .map(|line| line.to_string().len())
        .max()
        .unwrap_or(0)
        .max(6);
    let draw = |row: &Row| {
        let (sign, style) = match row.side {
            Side::Expected => ('-', EXPECTED),
            Side::Actual => ('+', ACTUAL),
            Side::Both => (' ', Style::new()),
            Side::Omitted => (' ', FAINT),
        };
        let styles = [style, style.bold().underline()].into_iter().cycle();
        let parts = row
            .parts
            .iter()
            .zip(styles)
            .filter(|(part, _)| !part.is_empty());
        let parts: String = parts
            .map(|(part, style)| paint(style, visible(part)))
            .collect();
        let number = row.line.map(|line| line.to_string()).unwrap_or_default();
        let note = row
            .note
            .as_ref()
            .map(|note| paint(FAINT, format!("  ({})", visible(note))))
            .unwrap_or_default();
        format!(
            "{}{}{parts}{note}\n",
            paint(FAINT, format!("{number:>width$} │")),
            paint(style, sign)
        )
    };
    let legend = [
        paint(EXPECTED, format!("- {}", visible(expected))),
        paint(ACTUAL, format!("+ {}", escape::shortened(actual, 80))),
    ];
    if rows.is_empty() {
        String::new()
    } else {
        format!(
            "     {}\n{}",
            legend.join("  "),
            rows.iter().map(draw).collect::<String>()
        )
    }
}
