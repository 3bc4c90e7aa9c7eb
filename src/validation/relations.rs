//! What is wrong only between two cases.

use std::collections::HashMap;

use anyhow::Result;

use super::Finding;
use super::case::Inspection;
use crate::config::Warning;
use crate::files::paths;
use crate::plan::Suite;

pub fn duplicates(suite: &Suite, inspections: &[Inspection]) -> Result<Vec<Finding>> {
    // A checker may accept several answers.
    let has_one_answer = suite.settings.checker.is_none() && suite.settings.interactor.is_none();
    let mut firsts = HashMap::with_capacity(inspections.len());
    let mut findings = Vec::new();
    for (&index, digest) in suite
        .selected
        .iter()
        .zip(inspections)
        .filter_map(|(index, seen)| Some((index, seen.digest?)))
    {
        let case = &suite.cases[index];
        let first = firsts.entry(digest).or_insert(case);
        if std::ptr::eq(*first, case) {
            continue;
        }
        let (input, earlier) = (
            paths::name(&case.input_path()),
            paths::name(&first.input_path()),
        );
        let comparison = &suite.rules(index).comparison;
        let conflicts = match first
            .read_answer()?
            .zip(case.read_answer()?)
            .filter(|_| has_one_answer)
        {
            Some((one, other)) => {
                !comparison.accepts(&one, &other)? && !comparison.accepts(&other, &one)?
            }
            None => false,
        };
        // A package links a case into each group that uses it.
        let is_deliberate = suite.package.is_some()
            && case.input_path().canonicalize().ok() == first.input_path().canonicalize().ok();
        if conflicts {
            let message = format!(
                "{input} equals {earlier}, but this answer differs from {}; correct one",
                paths::name(&first.answer_path())
            );
            findings.push(Finding::error(
                "conflicting-answers",
                paths::name(&case.answer_path()),
                message,
            ));
        } else if !is_deliberate {
            findings.push(Finding::warning(
                Warning::DuplicateInput,
                input,
                format!("it is the same input as {earlier}; remove one"),
            ));
        }
        if !first.has_answer {
            *first = case;
        }
    }
    Ok(findings)
}

pub fn name_clashes(suite: &Suite) -> Vec<Finding> {
    let mut firsts = HashMap::with_capacity(suite.selected.len());
    let clash = |&index: &usize| {
        let case = &suite.cases[index];
        let name = case.name.to_lowercase();
        let first = *firsts
            .entry(name.strip_suffix(".in").map(String::from).unwrap_or(name))
            .or_insert(case);
        (!std::ptr::eq(first, case)).then(|| {
            let other = paths::name(&first.input_path());
            let message = format!(
                "its name differs from {other} only in letter case, so Windows and macOS keep just one; rename it"
            );
            Finding::warning(Warning::NameClash, paths::name(&case.input_path()), message)
        })
    };
    suite.selected.iter().filter_map(clash).collect()
}
