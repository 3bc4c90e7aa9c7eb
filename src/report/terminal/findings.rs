//! Shows what `validate` found.

use std::collections::BTreeMap;

use super::console::Console;
use super::draw;
use super::style::{BAD, BOLD, WARNING, paint};
use crate::analysis::validation::{Finding, Strength, Validation};
use crate::base::text::escape;
use crate::base::text::phrase::{self, counted};
use crate::base::verdict::Level;
use crate::report::failure::{self, Frame};

/// Of each rule, this many findings are shown unless `-v` is given.
const SHOWN: usize = 80;

pub fn print(console: Console, validation: &Validation) {
    let most = console.at_most(SHOWN);
    let mut counts = BTreeMap::new();
    for finding in &validation.findings {
        if console.is_quiet && finding.level != Level::Error {
            continue;
        }
        let count = counts.entry(&finding.rule).or_insert(0);
        *count += 1;
        if *count <= most {
            console.print(&draw_finding(finding, console.columns()));
        }
    }
    for (rule, count) in counts.into_iter().filter(|&(_, count)| count > most) {
        let rest = phrase::grouped(count - most);
        console.say(&format!(
            " … and {rest} more of {rule}, which -v and --json list"
        ));
    }
    for path in &validation.fixed {
        console.say(&format!(" fixed {path}"));
    }
    for strength in &validation.strengths {
        print_strength(console, strength);
    }
    for range in &validation.time_ranges {
        console.say(&format!(" {}", range.words()));
    }
}

pub fn totals(validation: &Validation) -> String {
    let errors = counted(validation.count(Level::Error), "error");
    let warnings = counted(validation.count(Level::Warning), "warning");
    format!(
        "{}, {errors}, {warnings}",
        counted(validation.cases, "case")
    )
}

fn draw_finding(finding: &Finding, columns: usize) -> String {
    let style = match finding.level {
        Level::Error => BAD,
        Level::Warning => WARNING,
    };
    let rule = paint(style, format!("{}[{}]", finding.level, finding.rule));
    let diff = failure::draw_diff(
        &finding.diff,
        &finding.path,
        "reference",
        Frame::new(columns),
    );
    format!(
        " {rule} {}: {}\n{}",
        paint(BOLD, finding.place()),
        escape::visible(&finding.message),
        draw::picture(&diff)
    )
}

fn print_strength(console: Console, strength: &Strength) {
    let (scope, noun, targets) = (&strength.scope, strength.noun, &strength.targets);
    let caught: Vec<_> = targets.iter().filter(|target| target.is_caught()).collect();
    if console.is_verbose {
        for target in &caught {
            console.say(&format!(
                " {} is caught by {}",
                target.name,
                phrase::listed(&target.caught_by)
            ));
        }
    }
    let verdict = if caught.len() < targets.len() {
        ": it is weak"
    } else {
        ""
    };
    console.say(&format!(
        " {scope} catches {} of {}{verdict}",
        caught.len(),
        counted(targets.len(), noun)
    ));
}
