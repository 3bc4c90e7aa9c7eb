//! The tables of scores, one for each problem that has any. In a package, they are by groups.

use std::collections::{HashMap, HashSet};

use crate::base::text::escape::visible;
use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::model::schema::{GroupResult, Report, SolutionEntry};

/// The first row of each table holds its headings.
pub fn tables(report: &Report) -> Vec<Vec<Vec<String>>> {
    let scored: Vec<_> = report
        .solutions
        .iter()
        .filter(|entry| entry.score.is_some() && entry.objective.is_none())
        .collect();
    scored
        .chunk_by(|left, right| left.problem == right.problem)
        .map(table)
        .chain(super::ranking::tables(report))
        .collect()
}

fn table(entries: &[&SolutionEntry]) -> Vec<Vec<String>> {
    // A solution lacks the groups that come after the one at which its judging ends.
    let mut by_count = entries.to_vec();
    by_count.sort_by_key(|entry| std::cmp::Reverse(entry.groups.len()));
    let mut seen = HashSet::new();
    let groups = by_count.iter().flat_map(|entry| &entry.groups);
    let names: Vec<_> = groups
        .map(|group| &*group.name)
        .filter(|name| seen.insert(*name))
        .collect();
    let short = |name: &&str| visible(name.strip_prefix("secret/").unwrap_or(name));
    let mut headings = vec!["solution".to_owned()];
    headings.extend(names.iter().map(short));
    headings.push("score".to_owned());
    let mut rows = vec![headings];
    for entry in entries {
        let groups: HashMap<_, _> = entry
            .groups
            .iter()
            .map(|group| (&*group.name, group))
            .collect();
        let mut row = vec![visible(&*entry.solution)];
        row.extend(names.iter().map(|name| {
            groups
                .get(name)
                .copied()
                .map_or_else(|| "-".to_owned(), cell)
        }));
        row.extend(entry.score.map(phrase::score));
        rows.push(row);
    }
    rows
}

fn cell(group: &GroupResult) -> String {
    match (group.verdict, group.score) {
        (verdict, 0.0) => verdict.to_string(),
        (Verdict::Ac, score) => phrase::score(score),
        (verdict, score) => format!("{} {verdict}", phrase::score(score)),
    }
}
