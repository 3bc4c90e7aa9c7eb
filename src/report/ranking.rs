//! Under `--score`, how each solution stands against the others and the baseline, case by case.

use std::collections::HashMap;

use super::overview::{self, ChangeList};
use crate::base::text::escape::visible;
use crate::base::text::phrase;
use crate::model::schema::{self, CaseResult, Report, SolutionEntry};
use crate::model::scoring::Objective;

/// This many cases are named that gained most, and as many that lost most.
const MOST_NAMED: usize = 3;

pub struct Rank<'a> {
    pub entry: &'a SolutionEntry,
    objective: Objective,
    results: Vec<&'a CaseResult>,
    /// For each result, the best score of the other solutions and the baseline.
    rivals: Vec<Option<f64>>,
}

pub fn of(report: &Report) -> Vec<Rank<'_>> {
    let entries = report.solutions.iter().zip(overview::by_solution(report));
    let scored: Vec<_> = entries
        .filter_map(|(entry, results)| Some((entry, entry.objective?, results)))
        .collect();
    let mut by_case: HashMap<_, Vec<_>> = HashMap::new();
    for &result in scored.iter().flat_map(|(.., results)| results) {
        by_case
            .entry((&result.problem, &result.case))
            .or_default()
            .push(result);
    }
    let rank = |(entry, objective, results): (_, Objective, Vec<_>)| {
        let rival = |own: &&CaseResult| {
            let all = by_case[&(&own.problem, &own.case)].iter();
            let scores = all.flat_map(|other| {
                [
                    other.baseline_score,
                    other.score.filter(|_| other.solution != own.solution),
                ]
            });
            objective.best(scores.flatten())
        };
        Rank {
            entry,
            objective,
            rivals: results.iter().map(rival).collect(),
            results,
        }
    };
    scored.into_iter().map(rank).collect()
}

impl<'a> Rank<'a> {
    pub fn has_rivals(&self) -> bool {
        self.rivals.iter().any(Option::is_some)
    }

    /// Lists each result with its share of the best score. A rejected output has none.
    pub fn shares(&self) -> impl Iterator<Item = (&'a CaseResult, f64)> {
        self.results
            .iter()
            .zip(&self.rivals)
            .map(|(&result, &rival)| {
                let share = |score| {
                    let best = self.objective.best(rival.into_iter().chain([score]));
                    self.objective.share(score, best.unwrap_or(score))
                };
                (result, result.score.map_or(0.0, share))
            })
    }

    fn row(&self) -> Vec<String> {
        let count = self.results.len();
        let total: f64 = self.shares().map(|(_, share)| share).sum();
        let wins = self.shares().filter(|&(_, share)| share >= 1.0).count();
        let since = schema::totals_beside_baseline(&self.results);
        vec![
            visible(&*self.entry.solution),
            self.entry
                .score
                .map_or_else(|| "-".to_owned(), phrase::score),
            format!("{:.2}%", 100.0 * total / count.max(1) as f64),
            format!("{} of {}", phrase::grouped(wins), phrase::grouped(count)),
            since.map_or_else(|| "-".to_owned(), |(now, before)| change(now, before)),
        ]
    }

    /// A case is held against the baseline if there is one, and else against the other solutions.
    fn extremes(&self, is_alone: bool) -> [ChangeList; 2] {
        let pairs = self.results.iter().zip(&self.rivals);
        let mut moves: Vec<_> = pairs
            .filter_map(|(result, &rival)| {
                let (score, other) = result.score.zip(result.baseline_score.or(rival))?;
                let gain = self.objective.gain(score, other) / other.abs().max(f64::MIN_POSITIVE);
                Some((
                    gain,
                    format!("{} ({})", visible(&*result.case), change(score, other)),
                ))
            })
            .collect();
        moves.sort_by(|left, right| right.0.total_cmp(&left.0));
        let list = |verb, moves: Vec<&(f64, String)>| ChangeList {
            heading: match is_alone {
                true => format!("{verb} most"),
                false => format!("{} {verb} most", visible(&*self.entry.solution)),
            },
            names: moves
                .into_iter()
                .take(MOST_NAMED)
                .map(|(_, name)| name.clone())
                .collect(),
        };
        [
            list(
                "gained",
                moves.iter().filter(|(gain, _)| *gain > 0.0).collect(),
            ),
            list(
                "lost",
                moves.iter().rev().filter(|(gain, _)| *gain < 0.0).collect(),
            ),
        ]
    }
}

fn change(now: f64, before: f64) -> String {
    match before {
        0.0 => format!("0 to {}", phrase::score(now)),
        _ => format!("{:+.2}%", 100.0 * (now - before) / before.abs()),
    }
}

/// Returns a table for each problem in which there is something to compare. The first row holds the headings.
pub fn tables(report: &Report) -> Vec<Vec<Vec<String>>> {
    let headings = [
        "solution",
        "total",
        "share of the best",
        "best on",
        "since the baseline",
    ];
    let columns = headings.len() - usize::from(report.baseline.is_none());
    let table = |ranks: &[Rank]| {
        let rows = [headings.map(String::from).to_vec()]
            .into_iter()
            .chain(ranks.iter().map(Rank::row));
        rows.map(|row| row[..columns].to_vec()).collect()
    };
    let is_shown = |ranks: &&[Rank]| report.solutions.len() > 1 || ranks[0].has_rivals();
    of(report)
        .chunk_by(|left, right| left.entry.problem == right.entry.problem)
        .filter(is_shown)
        .map(table)
        .collect()
}

pub fn extremes(report: &Report) -> Vec<ChangeList> {
    let is_alone = report.solutions.len() == 1;
    of(report)
        .iter()
        .flat_map(|rank| rank.extremes(is_alone))
        .collect()
}
