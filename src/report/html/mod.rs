//! One self-contained page. It carries the report as data, and its script makes text nodes of it.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use serde_json::{Value, json};

use super::overview::{self, ChangeList};
use super::ranking::{self, Rank};
use crate::base::text::escape::{visible, visible_lines};
use crate::base::text::phrase;
use crate::model::corpus::natural;
use crate::model::schema::{CaseResult, Detail, Report};
use crate::snake;

pub const SIGNATURE: &str = r#"<meta name="generator" content="casecheck">"#;
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

const STYLE: &str = include_str!("page.css");
const BODY: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");

pub fn write(writer: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(writer, "<!doctype html>\n<html lang=\"en\">")?;
    writeln!(writer, "<meta charset=\"utf-8\">\n{SIGNATURE}")?;
    writeln!(
        writer,
        r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}">"#
    )?;
    write!(writer, "<style>\n{STYLE}</style>\n{BODY}")?;
    write!(writer, r#"<script type="application/json" id="data">"#)?;
    super::json::write(writer, &data(report))?;
    writeln!(
        writer,
        "</script>\n<script>\n{}\n{SCRIPT}</script>\n</html>",
        snake::REPLAY_SCRIPT
    )
}

fn data(report: &Report) -> Value {
    let mut cases: Vec<_> = report.results.iter().map(|result| &*result.case).collect();
    cases.sort_unstable_by(|left, right| natural(left, right));
    cases.dedup();
    let numbers: HashMap<_, usize> = cases.iter().copied().zip(0..).collect();

    let mut solutions = Vec::new();
    for (entry, results) in report.solutions.iter().zip(overview::by_solution(report)) {
        if results.is_empty() {
            continue;
        }
        let rows: Vec<_> = results
            .iter()
            .map(|result| row(result, numbers[&*result.case]))
            .collect();
        solutions.push(json!({
            "name": visible(&*entry.solution),
            "limit": entry.time_limit_ms,
            "results": rows,
        }));
    }
    let mut replays = BTreeMap::new();
    for result in &report.results {
        let input = result
            .detail
            .as_ref()
            .and_then(|detail| detail.replay.as_ref());
        if let Some(Ok(game)) = input.map(|input| snake::read(input.as_bytes())) {
            replays
                .entry(numbers[&*result.case])
                .or_insert_with(|| game.replay());
        }
    }
    let table: Vec<_> = overview::table(report)
        .into_iter()
        .map(|row| json!([row.is_fine, row.cells]))
        .collect();
    json!({
        "ok": report.ok,
        "subject": overview::subject(report),
        "totals": overview::totals(report),
        "remarks": remarks(report),
        "headings": overview::TABLE_HEADINGS,
        "table": table,
        "scores": super::scores::tables(report),
        "score_plot": score_plot(report, &numbers),
        "cases": cases.iter().map(visible).collect::<Vec<_>>(),
        "solutions": solutions,
        "replays": replays,
    })
}

/// A solution that has no rival shows its own scores, since it is the best on every case.
fn score_plot(report: &Report, numbers: &HashMap<&str, usize>) -> Value {
    let ranks = ranking::of(report);
    let are_shares = ranks.iter().any(Rank::has_rivals);
    let series = |rank: &Rank| {
        let point = |(result, share): (&CaseResult, f64)| {
            Some((
                numbers[&*result.case],
                if are_shares {
                    100.0 * share
                } else {
                    result.score?
                },
            ))
        };
        json!({"name": visible(&*rank.entry.solution), "points": Vec::from_iter(rank.shares().filter_map(point))})
    };
    json!({
        "title": if are_shares { "Share of the best score, in per cent" } else { "Scores" },
        "series": Vec::from_iter(ranks.iter().map(series)),
    })
}

/// A result is a list and not an object, since a page may hold a great many.
fn row(result: &CaseResult, case: usize) -> Value {
    let time = result.time().map(|time| time.as_micros() as f64 / 1e3);
    let Some(message) = &result.message else {
        return json!([case, result.verdict, time, result.expected]);
    };
    // The page has each game once, among the replays.
    let detail = result.detail.clone().map(|detail| Detail {
        replay: None,
        ..*detail
    });
    json!([
        case,
        result.verdict,
        time,
        result.expected,
        visible(&**message),
        detail
    ])
}

fn remarks(report: &Report) -> Vec<String> {
    let mut remarks = report.errors.clone();
    remarks.extend(
        report
            .omissions
            .iter()
            .map(|omission| format!("Left out: {}", omission.message)),
    );
    remarks.extend(overview::uncaught(report).map(|uncaught| uncaught.sentence()));
    remarks.extend(overview::explanations(report).cloned());
    for ChangeList { heading, names } in overview::changes(report) {
        remarks.push(format!("{heading}: {}", phrase::listed(names)));
    }
    remarks.extend_from_slice(&report.notes);
    remarks.iter().map(visible_lines).collect()
}
