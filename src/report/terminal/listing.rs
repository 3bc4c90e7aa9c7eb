//! Shows what a run would judge.

use std::time::Duration;

use super::console::Console;
use super::omissions;
use super::style::{BOLD, FAINT, paint};
use crate::base::text::escape::visible;
use crate::base::text::phrase::{self, counted};
use crate::report::listing::{ListedProblem, Listing};
use crate::report::overview;

pub fn print(console: Console, listing: &Listing) {
    let mut text = String::new();
    if !console.is_quiet {
        text.extend(
            listing
                .problems
                .iter()
                .map(|problem| draw(console, problem)),
        );
        let mut bystanders: Vec<_> = listing.bystanders.iter().collect();
        bystanders.sort_by_key(|bystander| &bystander.why);
        for alike in bystanders.chunk_by(|left, right| left.why == right.why) {
            let paths = names(console, alike.iter().map(|bystander| &bystander.path));
            text += &console.paragraph(
                &format!(" {}  ", paint(FAINT, "also met")),
                &visible(format!("{paths}: {}", alike[0].why)),
            );
        }
    }
    text.extend(listing.notes.iter().map(|note| console.drawn_note(note)));
    text += &omissions::draw(
        Console {
            is_verbose: !console.is_quiet,
            ..console
        },
        &listing.omissions,
    );
    console.print(&text);
    for error in &listing.errors {
        console.error(error);
    }
    let count = |of: fn(&ListedProblem) -> usize| listing.problems.iter().map(of).sum();
    let mut totals = vec![
        counted(listing.problems.len(), "problem"),
        counted(count(|problem| problem.solutions.len()), "solution"),
        counted(count(|problem| problem.cases.len()), "case"),
    ];
    totals.extend(overview::omitted(&listing.omissions));
    let outcome = if listing.ok {
        ""
    } else {
        "; a run would exit with 2"
    };
    console.print(&console.paragraph(" ", &format!("{}{outcome}", totals.join(", "))));
}

fn draw(console: Console, problem: &ListedProblem) -> String {
    let time = problem
        .time_limit_ms
        .map(|limit| phrase::duration(Duration::from_secs_f32(limit / 1e3)));
    let limits = format!(
        "{}, {}",
        time.as_deref()
            .unwrap_or("a time that is derived from the submissions"),
        phrase::mebibytes(problem.memory_limit_kib << 10)
    );
    let mut rows = vec![
        ("settings", names(console, &problem.settings)),
        ("limits", limits),
        ("judged by", problem.judged_by.clone()),
        ("helpers", names(console, &problem.helpers)),
    ];
    for solution in &problem.solutions {
        let expected = solution
            .expectation
            .iter()
            .map(|name| format!(", as {name}"));
        rows.push((
            "solution",
            format!(
                "{}{}: {}",
                solution.name,
                String::from_iter(expected),
                solution.explanation
            ),
        ));
    }
    rows.push((
        "cases",
        names(console, problem.cases.iter().map(|case| &case.name)),
    ));
    let mut text = format!(" {}\n", paint(BOLD, visible(&*problem.name)));
    for (heading, row) in rows.iter().filter(|(_, row)| !row.is_empty()) {
        text += &console.paragraph(
            &format!("   {} ", paint(FAINT, format!("{heading:<10}"))),
            &visible(row),
        );
    }
    text + "\n"
}

/// Lists the first few, or under `-v` all.
fn names(console: Console, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    if !console.is_verbose {
        return phrase::listed(names);
    }
    let all: Vec<_> = names
        .into_iter()
        .map(|name| name.as_ref().to_owned())
        .collect();
    all.join(", ")
}
