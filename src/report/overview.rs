//! What every format says about a run as a whole.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::ranking;
use super::tally::Tally;
use crate::base::text::escape::visible;
use crate::base::text::phrase::{self, counted, grouped};
use crate::base::verdict::Verdict;
use crate::model::expectation;
use crate::model::omission::Omission;
use crate::model::schema::{
    self, CaseResult, Change, Changes, Report, Requirement, Resource, SolutionEntry,
};

pub const TABLE_HEADINGS: [&str; 6] = [
    "problem",
    "solution",
    "verdicts",
    "slowest case",
    "memory",
    "outcome",
];

/// One solution's row in the closing table.
pub struct TableRow {
    pub is_fine: bool,
    /// There is a cell for each of the headings.
    pub cells: [String; 6],
}

/// A solution that had to fail and did not, or that missed a score or a message.
pub struct Uncaught<'a> {
    pub entry: &'a SolutionEntry,
    pub complaint: String,
}

/// One kind of difference from the baseline.
pub struct ChangeList {
    pub heading: String,
    pub names: Vec<String>,
}

/// Returns what was judged: one solution by its name, or else how many.
pub fn subject(report: &Report) -> String {
    let entries = || report.solutions.iter();
    let solutions: HashSet<_> = entries().map(|entry| &entry.solution).collect();
    let problems: HashSet<_> = entries().map(|entry| &entry.problem).collect();
    let mut subject = match solutions.len() {
        0 if !report.blessed.is_empty() => "--bless".to_owned(),
        0 => "no solution".to_owned(),
        1 => visible(&*report.solutions[0].solution),
        count => counted(count, "solution"),
    };
    if problems.len() > 1 {
        subject += &format!(" in {} problems", problems.len());
    }
    if let Some(share) = report.shard.as_ref().filter(|share| share.count > 1) {
        subject += &format!(", shard {}/{}", share.index, share.count);
    }
    subject
}

/// Sums up the run, as in "57 passed, 5 failed (5 WA)".
pub fn totals(report: &Report) -> String {
    let tally = Tally::of(&report.results);
    let mut parts = vec![format!("{} passed", grouped(report.summary.passed))];
    parts.push(match report.summary.failed {
        0 => "0 failed".to_owned(),
        failed => format!(
            "{} failed ({})",
            grouped(failed),
            tally.counts_from(Verdict::Wa)
        ),
    });
    let is_excused = |result: &CaseResult| result.expected && result.verdict != Verdict::Ac;
    if report.results.iter().any(is_excused) {
        parts.push(format!("{} unexpected", grouped(tally.unexpected)));
    }
    if !report.blessed.is_empty() {
        if report.solutions.is_empty() {
            parts.clear();
        }
        parts.push(format!(
            "{} written",
            counted(report.blessed.len(), "answer")
        ));
    }
    let (missed, short): (Vec<_>, Vec<_>) =
        uncaught(report).partition(|unmet| unmet.entry.shortfalls.is_empty());
    let reused = report.results.iter().filter(|result| result.reused).count();
    let skipped: usize = report.solutions.iter().flat_map(|own| own.skipped).sum();
    let mut add = |count: usize, words: String| parts.extend((count > 0).then_some(words));
    add(
        missed.len(),
        counted(missed.len(), "wrong solution") + " not caught",
    );
    add(
        short.len(),
        counted(short.len(), "solution") + " not as expected",
    );
    add(reused, grouped(reused) + " reused");
    add(skipped, grouped(skipped) + " skipped");
    if let [only] = &report.solutions[..] {
        parts.extend(
            only.score
                .map(|own| format!("score {}", phrase::score(own))),
        );
    }
    parts.extend(omitted(&report.omissions));
    if !report.errors.is_empty() {
        parts.push(counted(report.errors.len(), "error"));
    }
    if !report.complete {
        parts.push(incompleteness(report).to_owned());
    }
    parts.join(", ")
}

/// Counts the omissions by reason, as in "3 left out (1 archive, 2 no-cases)". They are sorted.
pub fn omitted(omissions: &[Omission]) -> Option<String> {
    let by_reason = omissions.chunk_by(|left, right| left.reason == right.reason);
    let counts: Vec<_> = by_reason
        .map(|alike| format!("{} {}", grouped(alike.len()), alike[0].reason))
        .collect();
    let total = grouped(omissions.len());
    (!counts.is_empty()).then(|| format!("{total} left out ({})", counts.join(", ")))
}

pub fn incompleteness(report: &Report) -> &'static str {
    if report.interrupted {
        "incomplete: interrupted"
    } else {
        "incomplete: stopped by --fail-fast"
    }
}

/// Returns the results of each of the report's solutions.
pub fn by_solution(report: &Report) -> Vec<Vec<&CaseResult>> {
    schema::group_results(&report.solutions, &report.results)
}

/// Returns a row for each solution that ran.
pub fn table(report: &Report) -> Vec<TableRow> {
    let groups = report.solutions.iter().zip(by_solution(report));
    groups
        .filter(|(_, results)| !results.is_empty())
        .map(|(entry, results)| table_row(entry, &Tally::of(results)))
        .collect()
}

fn table_row(entry: &SolutionEntry, tally: &Tally) -> TableRow {
    let slowest = tally.slowest.and_then(|result| {
        let inside = result.case.strip_prefix(&format!("{}/", entry.problem));
        let time = phrase::duration(result.time()?);
        Some(format!(
            "{time} {}",
            visible(inside.unwrap_or(&result.case))
        ))
    });
    let outcome = match (entry.requirement, &entry.expectation) {
        _ if tally.unexpected > 0 => "failed".to_owned(),
        (Some(Requirement::Unmet), _) if !entry.shortfalls.is_empty() => "failed".to_owned(),
        (Some(Requirement::Unmet), _) => "not caught".to_owned(),
        (Some(Requirement::Unsettled), _) => "unsettled".to_owned(),
        (Some(Requirement::Foreseen), _) => "not caught, as before".to_owned(),
        (_, Some(expectation)) if !expectation.must_pass() => {
            format!("ok, as {}", visible(&expectation.name))
        }
        _ if tally.passed() < tally.total() => "ok, as before".to_owned(),
        _ => "ok".to_owned(),
    };
    TableRow {
        is_fine: tally.unexpected == 0 && entry.requirement != Some(Requirement::Unmet),
        cells: [
            visible(&*entry.problem),
            visible(&*entry.solution),
            tally.counts_from(Verdict::Ac),
            slowest.unwrap_or_default(),
            tally.peak_memory.map(phrase::mebibytes).unwrap_or_default(),
            outcome,
        ],
    }
}

/// Lists the unexpected results, but only one for a source that does not compile.
pub fn distinct_failures(report: &Report) -> Vec<&CaseResult> {
    let mut broken = HashSet::new();
    let unexpected = report.results.iter().filter(|result| !result.expected);
    unexpected
        .filter(|result| result.verdict != Verdict::Ce || broken.insert(&result.solution))
        .collect()
}

/// Lists the sentences that explain failures.
pub fn explanations(report: &Report) -> impl Iterator<Item = &String> {
    let diagnoses = report.diagnoses.iter().map(|diagnosis| &diagnosis.message);
    diagnoses.chain(report.patterns.iter().map(|pattern| &pattern.message))
}

pub fn uncaught(report: &Report) -> impl Iterator<Item = Uncaught<'_>> {
    report.solutions.iter().filter_map(Uncaught::of)
}

impl<'a> Uncaught<'a> {
    pub fn of(entry: &'a SolutionEntry) -> Option<Self> {
        let is_unmet = entry.requirement == Some(Requirement::Unmet);
        if is_unmet && !entry.shortfalls.is_empty() {
            let complaint = entry.shortfalls.join("; ");
            return Some(Self { entry, complaint });
        }
        let expectation = entry.expectation.as_ref().filter(|_| is_unmet)?;
        let demands: Vec<_> = expectation.demands().map(expectation::either).collect();
        let complaint = format!(
            "as {}, some case must get {}, and {}; add a case that catches it",
            expectation.name,
            demands.join(" and some "),
            if demands.len() == 1 {
                "none does"
            } else {
                "that is not so"
            }
        );
        Some(Self { entry, complaint })
    }

    pub fn heading(&self) -> &'static str {
        if self.entry.shortfalls.is_empty() {
            "not caught"
        } else {
            "not as expected"
        }
    }

    pub fn sentence(&self) -> String {
        format!("{}: {}", self.entry.solution, self.complaint)
    }
}

pub fn changes(report: &Report) -> Vec<ChangeList> {
    let mut lists = Vec::from_iter(
        report
            .baseline
            .iter()
            .flat_map(|changes| of_baseline(report, changes)),
    );
    lists.extend(ranking::extremes(report));
    lists.retain(|list| !list.names.is_empty());
    lists
}

fn of_baseline(report: &Report, changes: &Changes) -> [ChangeList; 6] {
    let name = |case: &str, solution: &str| match report.solutions.len() {
        1 => visible(case),
        _ => visible(format!("{case} ({solution})")),
    };
    let of_cases = |cases: &[Change]| {
        cases
            .iter()
            .map(|one| name(&one.case, &one.solution))
            .collect()
    };
    let plain = |names: &[Arc<str>]| names.iter().map(|name| visible(&**name)).collect();
    let grown = |resource, figure: fn(f64) -> String| {
        let own = changes
            .grown
            .iter()
            .filter(|growth| growth.resource == resource);
        own.map(|growth| {
            format!(
                "{} ({} to {})",
                name(&growth.case, &growth.solution),
                figure(growth.before),
                figure(growth.now)
            )
        })
        .collect()
    };
    let time = |ms| phrase::duration(Duration::from_micros((ms * 1e3) as u64));
    let lists = [
        ("newly failing", of_cases(&changes.newly_failing)),
        ("fixed", of_cases(&changes.fixed)),
        ("vanished", plain(&changes.vanished)),
        (
            "solutions no longer judged",
            plain(&changes.vanished_solutions),
        ),
        ("slower", grown(Resource::TimeMs, time)),
        (
            "more memory",
            grown(Resource::MemoryKib, |kib| {
                phrase::mebibytes((kib * 1024.0) as u64)
            }),
        ),
    ];
    lists.map(|(heading, names)| ChangeList {
        heading: heading.to_owned(),
        names,
    })
}
