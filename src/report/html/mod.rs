//! One self-contained page. It carries the report as data, and its script makes text nodes of it.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::json;

use super::overview::{self, ChangeList};
use crate::corpus::natural;
use crate::schema::Report;
use crate::snake;
use crate::text::escape::{visible, visible_lines};
use crate::text::phrase;

pub const SIGNATURE: &str = r#"<meta name="generator" content="casecheck">"#;
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn write(writer: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (style, body) = (include_str!("page.css"), include_str!("page.html"));
    write!(
        writer,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{SIGNATURE}\n"
    )?;
    write!(
        writer,
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n<style>\n{style}</style>\n{body}"
    )?;
    write!(writer, "<script type=\"application/json\" id=\"data\">")?;
    super::json::write(writer, &data(report))?;
    write!(
        writer,
        "</script>\n<script>\n{}\n{}</script>\n</html>\n",
        snake::REPLAY_SCRIPT,
        include_str!("page.js")
    )
}

fn data(report: &Report) -> serde_json::Value {
    let mut cases: Vec<_> = report.results.iter().map(|result| &*result.case).collect();
    cases.sort_unstable_by(|left, right| natural(left, right));
    cases.dedup();
    let numbers: HashMap<_, _> = cases.iter().copied().zip(0_usize..).collect();
    let mut replays = serde_json::Map::new();
    let mut solutions = Vec::new();
    for (entry, results) in report
        .solutions
        .iter()
        .zip(overview::by_solution(report))
        .filter(|(_, results)| !results.is_empty())
    {
        let mut rows = Vec::new();
        for result in results {
            let number = numbers[&*result.case];
            let mut detail = result.detail.clone();
            if let Some(game) = detail
                .as_mut()
                .and_then(|detail| detail.replay.take())
                .and_then(|input| snake::read(input.as_bytes()).ok())
            {
                replays
                    .entry(number.to_string())
                    .or_insert_with(|| game.replay());
            }
            let time = result.time().map(|time| time.as_micros() as f64 / 1e3);
            rows.push(match result.message.as_deref() {
                None => json!([number, result.verdict, time, result.expected]),
                Some(message) => json!([
                    number,
                    result.verdict,
                    time,
                    result.expected,
                    visible(message),
                    detail
                ]),
            });
        }
        let (name, problem) = (visible(&*entry.solution), visible(&*entry.problem));
        solutions.push(json!({ "name": name, "problem": problem, "limit": entry.time_limit_ms, "results": rows }));
    }
    let unmet = overview::uncaught(report).map(|uncaught| uncaught.sentence());
    let changes = overview::changes(report)
        .into_iter()
        .map(|ChangeList { heading, names }| format!("{heading}: {}", phrase::listed(names)));
    let diagnoses = report
        .diagnoses
        .iter()
        .map(|diagnosis| diagnosis.message.clone());
    let remarks = report
        .errors
        .iter()
        .cloned()
        .chain(unmet)
        .chain(diagnoses)
        .chain(changes)
        .chain(report.notes.iter().cloned());
    let table: Vec<_> = overview::table(report)
        .into_iter()
        .map(|row| json!([row.is_fine, row.cells]))
        .collect();
    json!({
        "ok": report.ok,
        "subject": overview::subject(report),
        "totals": overview::totals(report),
        "remarks": remarks.map(visible_lines).collect::<Vec<_>>(),
        "headings": overview::TABLE_HEADINGS,
        "table": table,
        "cases": cases.iter().map(visible).collect::<Vec<_>>(),
        "solutions": solutions,
        "replays": replays,
    })
}
