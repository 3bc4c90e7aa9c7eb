//! The words that every format shares.

use super::settle::Tally;
use super::{CaseResult, Report};
use crate::text::escape;
use crate::text::phrase::{self, counted, grouped};
use crate::verdict::Verdict;

/// A failure as the terminal shows it, without its first line or colour.
pub fn detail(result: &CaseResult) -> String {
    anstream::adapter::strip_str(&super::terminal::explanation(result)).to_string()
}

/// What was judged: one solution by name, or how many.
pub fn subject(report: &Report) -> String {
    let count = |name: fn(&super::SolutionReport) -> &str| {
        report
            .solutions
            .iter()
            .map(name)
            .collect::<std::collections::HashSet<_>>()
            .len()
    };
    let solutions = match (count(|entry| &entry.solution), report.solutions.first()) {
        (1, Some(only)) => escape::visible(&*only.solution),
        (count, _) => counted(count, "solution"),
    };
    let problems = Some(count(|entry| &entry.problem))
        .filter(|&count| count > 1)
        .map(|count| format!(" in {count} problems"));
    let shard = report
        .shard
        .as_ref()
        .filter(|share| share.shard.count > 1)
        .map(|share| format!(", shard {}", share.shard));
    format!(
        "{solutions}{}{}",
        problems.unwrap_or_default(),
        shard.unwrap_or_default()
    )
}

/// Such as "57 passed, 5 failed (5 WA)".
pub fn totals(report: &Report) -> String {
    let tally = Tally::of(&report.results);
    let failed = tally.total() - tally.passed();
    let foreseen = report
        .results
        .iter()
        .filter(|result| result.expected && result.verdict != Verdict::Ac)
        .count();
    let parts = [
        (true, format!("{} passed", grouped(tally.passed()))),
        (failed == 0, "0 failed".to_owned()),
        (
            failed > 0,
            format!(
                "{} failed ({})",
                grouped(failed),
                tally.counts_from(Verdict::Wa)
            ),
        ),
        (
            foreseen > 0,
            format!("{} unexpected", grouped(tally.unexpected)),
        ),
        (
            !report.blessed.is_empty(),
            format!("{} written", counted(report.blessed.len(), "answer")),
        ),
        (
            report.unmet().next().is_some(),
            format!(
                "{} not caught",
                counted(report.unmet().count(), "wrong solution")
            ),
        ),
        (
            !report.errors.is_empty(),
            counted(report.errors.len(), "error"),
        ),
        (!report.complete, incompleteness(report).to_owned()),
    ];
    parts
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, part)| part)
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn incompleteness(report: &Report) -> &'static str {
    if report.interrupted {
        "incomplete: interrupted"
    } else {
        "incomplete: stopped by --fail-fast"
    }
}

pub const TABLE_HEADINGS: [&str; 6] = [
    "problem",
    "solution",
    "verdicts",
    "slowest case",
    "memory",
    "outcome",
];

/// A row for each solution that ran, with whether all is as it should be.
pub fn table(report: &Report) -> Vec<(bool, [String; 6])> {
    use super::Requirement::{Foreseen, Unmet, Unsettled};
    let ran = report
        .solutions
        .iter()
        .zip(report.tallies())
        .filter(|(_, tally)| tally.total() > 0);
    ran.map(|(entry, tally)| {
        let slowest = tally.slowest.and_then(|result| {
            let case = result
                .case
                .strip_prefix(&format!("{}/", entry.problem))
                .unwrap_or(&result.case);
            Some(format!(
                "{} {}",
                phrase::duration(result.time()?),
                escape::visible(case)
            ))
        });
        let outcome = match (entry.requirement, &entry.expectation) {
            _ if tally.unexpected > 0 => "failed".to_owned(),
            (Some(Unmet), _) => "not caught".to_owned(),
            (Some(Unsettled), _) => "unsettled".to_owned(),
            (Some(Foreseen), _) => "not caught, as before".to_owned(),
            (_, Some(expectation)) if !expectation.must_pass() => {
                format!("ok, as {}", escape::visible(&expectation.name))
            }
            _ if tally.passed() < tally.total() => "ok, as before".to_owned(),
            _ => "ok".to_owned(),
        };
        let memory = tally.peak_memory.map(phrase::mebibytes).unwrap_or_default();
        let (problem, solution) = (
            escape::visible(&*entry.problem),
            escape::visible(&*entry.solution),
        );
        let cells = [
            problem,
            solution,
            tally.counts_from(Verdict::Ac),
            slowest.unwrap_or_default(),
            memory,
            outcome,
        ];
        (
            tally.unexpected == 0 && entry.requirement != Some(Unmet),
            cells,
        )
    })
    .collect()
}

/// The failures to list: all that are unexpected, but one for a source that does not compile.
pub fn distinct_failures(report: &Report) -> impl Iterator<Item = &CaseResult> {
    let mut broken = std::collections::HashSet::new();
    report
        .unexpected()
        .filter(move |result| result.verdict != Verdict::Ce || broken.insert(&result.solution))
}

/// What differs from the baseline, as headings with their names.
pub fn changes(report: &Report) -> Vec<(&'static str, Vec<String>)> {
    let Some(changes) = &report.baseline else {
        return Vec::new();
    };
    let names = |list: &[super::baseline::Change]| {
        let name = |change: &super::baseline::Change| match report.solutions.len() {
            1 => escape::visible(&*change.case),
            _ => escape::visible(format!("{} ({})", change.case, change.solution)),
        };
        list.iter().map(name).collect()
    };
    let vanished = changes
        .vanished
        .iter()
        .map(|case| escape::visible(&**case))
        .collect();
    let lists = [
        ("newly failing", names(&changes.newly_failing)),
        ("fixed", names(&changes.fixed)),
        ("vanished", vanished),
    ];
    lists
        .into_iter()
        .filter(|(_, names): &(_, Vec<_>)| !names.is_empty())
        .collect()
}
