//! The lists at the end of a run: what failed, what changed, and what was written.

use std::collections::BTreeMap;

use super::console::Console;
use super::draw::{self, Naming};
use super::style::{BAD, BOLD, FAINT, paint};
use crate::base::text::escape::{self, visible};
use crate::base::text::{phrase, wrap};
use crate::base::verdict::Verdict;
use crate::model::schema::{CaseResult, Report};
use crate::report::failure::{self, Frame};
use crate::report::overview;

/// Up to this many failures get a line each. More are summed, unless `-v` is given.
const ONE_A_LINE: usize = 10;
/// Up to this many changes are named, unless `-v` is given.
const MOST_NAMES: usize = 300;
/// A list of names is folded at this width, however wide the terminal is.
const WIDEST: usize = 100;

/// Lists the unexpected results. The one that is `shown` in full below gets no line of its own.
pub fn failures(console: Console, report: &Report, shown: Option<&CaseResult>) -> String {
    let failures = overview::distinct_failures(report);
    let naming = Naming::among(&report.solutions);
    let is_shown = |result: &CaseResult| {
        shown.is_some_and(|shown| {
            shown.is_of_same_entry(result)
                && (shown.case == result.case || shown.verdict == Verdict::Ce)
        })
    };
    match failures.len() {
        count if count <= ONE_A_LINE || console.is_verbose => {
            let line = |result| with_reason(console, result, naming);
            failures
                .into_iter()
                .filter(|result| !is_shown(result))
                .map(line)
                .collect()
        }
        _ => summed(console, failures, naming),
    }
}

fn with_reason(console: Console, result: &CaseResult, naming: Naming) -> String {
    let mut reason = failure::message(result);
    if result.verdict == Verdict::Ce {
        // The source is named before it, and a long path would crowd out the reason.
        reason = reason.strip_prefix(&*result.solution).unwrap_or(reason);
    }
    let reason = paint(
        FAINT,
        escape::shortened(reason.trim_start_matches(':'), 160),
    );
    let label = draw::label(result, naming);
    console.paragraph(&draw::badge(result.verdict), &format!("{label}  {reason}"))
}

/// Returns a line for each verdict of each solution.
fn summed(console: Console, mut failures: Vec<&CaseResult>, naming: Naming) -> String {
    let mut text = String::new();
    for failures in failures.chunk_by_mut(|left, right| left.solution == right.solution) {
        failures.sort_by_key(|result| result.verdict);
        for alike in failures.chunk_by(|left, right| left.verdict == right.verdict) {
            if let [only] = alike {
                text += &with_reason(console, only, naming);
                continue;
            }
            let mut line = by_folder(alike);
            if naming == Naming::CaseAndSolution {
                line = format!("{}: {line}", visible(&*alike[0].solution));
            }
            text += &console.paragraph(&draw::badge(alike[0].verdict), &line);
        }
    }
    text + &format!("     {}\n", paint(FAINT, "-v lists them all"))
}

fn by_folder(results: &[&CaseResult]) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for result in results {
        let (folder, _) = result.case.rsplit_once('/').unwrap_or((".", ""));
        *counts.entry(folder).or_default() += 1;
    }
    let count = |(folder, count)| format!("{} in {}", phrase::grouped(count), visible(folder));
    phrase::listed(counts.into_iter().map(count))
}

/// Lists what differs from the baseline, what was written, and the solutions that fall short.
pub fn others(console: Console, report: &Report) -> String {
    let most = console.at_most(MOST_NAMES);
    let mut text = String::new();
    for list in overview::changes(report) {
        text += &names(console, &list.heading, &list.names, most);
    }
    let written: Vec<_> = report.blessed.iter().map(visible).collect();
    text += &names(console, "wrote", &written, usize::MAX);
    for uncaught in overview::uncaught(report) {
        let lead = format!(" {}  ", paint(BAD, uncaught.heading()));
        text += &console.paragraph(&lead, &visible(uncaught.sentence()));
        // Permitted failures are shown here, since they appear nowhere else and may explain the
        // missing verdict.
        let is_other_failure = |result: &&CaseResult| {
            result.verdict != Verdict::Ac
                && result.expected
                && result.entry_names() == uncaught.entry.names()
        };
        if let Some(result) = report
            .results
            .iter()
            .find(is_other_failure)
            .filter(|result| result.detail.is_some())
        {
            text += &draw::failure(result, Naming::Case, Frame::new(console.columns()));
        }
    }
    text
}

/// Puts up to `most` names after a heading, and folds them into lines. A name may hold spaces, and
/// is never broken at one.
fn names(console: Console, heading: &str, names: &[String], most: usize) -> String {
    let Some((first, others)) = names.split_first() else {
        return String::new();
    };
    let rest = (names.len() > most).then(|| {
        let count = phrase::grouped(names.len() - most);
        format!("… and {count} more, which -v and --json list")
    });
    let width = WIDEST.min(console.columns());
    let mut text = String::new();
    let mut line = format!(" {} {first}", paint(BOLD, format!("{heading}:")));
    for name in others.iter().take(most - 1).chain(&rest) {
        if wrap::width(&line) + wrap::width(name) + 2 > width {
            text += &format!("{line}\n");
            line = "   ".to_owned();
        }
        line += &format!("  {name}");
    }
    format!("{text}{line}\n")
}
