//! What is wrong only between two cases.

use std::collections::HashMap;

use anyhow::Result;

use super::Finding;
use super::case::Inspection;
use crate::config::Warning;
use crate::content::Content;
use crate::corpus::Case;
use crate::plan::Problem;

pub fn duplicates(suite: &Problem, inspections: &[Inspection]) -> Result<Vec<Finding>> {
    // A checker may accept several answers.
    let has_one_answer = suite.checker.is_none() && suite.interactor.is_none();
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
        let (input, earlier) = (case.input.name(), first.input.name());
        let comparison = &suite.rules.of(&suite.cases[index]).comparison;
        let conflicts = match answer_of(first)?
            .zip(answer_of(case)?)
            .filter(|_| has_one_answer)
        {
            Some((one, other)) => {
                !comparison.accepts(&one, &other)? && !comparison.accepts(&other, &one)?
            }
            None => false,
        };
        // A package links a case into each group that uses it.
        let is_deliberate = suite.is_package
            && case.input.path().canonicalize().ok() == first.input.path().canonicalize().ok();
        if conflicts {
            let message = format!(
                "{input} equals {earlier}, but this answer differs from {}; correct one",
                first.answer.name()
            );
            findings.push(Finding::error(
                "conflicting-answers",
                case.answer.name(),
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

pub fn name_clashes(suite: &Problem) -> Vec<Finding> {
    let mut firsts = HashMap::with_capacity(suite.selected.len());
    let clash = |&index: &usize| {
        let case = &suite.cases[index];
        let name = case.id.to_lowercase();
        let first = *firsts
            .entry(name.strip_suffix(".in").map(String::from).unwrap_or(name))
            .or_insert(case);
        (!std::ptr::eq(first, case)).then(|| {
            let other = first.input.name();
            let message = format!(
                "its name differs from {other} only in letter case, so Windows and macOS keep just one; rename it"
            );
            Finding::warning(Warning::NameClash, case.input.name(), message)
        })
    };
    suite.selected.iter().filter_map(clash).collect()
}

fn answer_of(case: &Case) -> Result<Option<Content>> {
    Ok(case.open().map_err(anyhow::Error::msg)?.answer)
}
