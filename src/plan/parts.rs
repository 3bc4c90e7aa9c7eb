//! Finds the cases and the groups that each part of an expectation is about.

use std::path::Path;

use anyhow::{Context, Result};
use globset::GlobBuilder;

use super::problem::{Problem, Rules};
use crate::corpus::Case;
use crate::expectation::Expectation;
use crate::omission::{Concern, Omission, Reason};
use crate::scoring::Scheme;

/// Does so for each of the problem's solutions. A rule that is about nothing checks nothing.
pub fn place_all(problem: &mut Problem) -> Result<()> {
    let Problem {
        cases,
        rules,
        scheme,
        ..
    } = problem;
    for expectation in problem
        .timed
        .iter_mut()
        .flat_map(|solution| &mut solution.expectation)
    {
        place(expectation, cases, rules, scheme.as_ref())?;
    }
    for expectation in problem
        .solutions
        .iter_mut()
        .flat_map(|solution| &mut solution.expectation)
    {
        for pattern in place(expectation, cases, rules, scheme.as_ref())? {
            let fault = format!("has a rule for `{pattern}`, which matches no case or group");
            let omission = Omission::new(
                Reason::SelectsNothing,
                &problem.folder,
                fault,
                "correct the pattern",
            );
            problem
                .omissions
                .push(omission.concerning(Concern::Solutions));
        }
    }
    Ok(())
}

/// A pattern matches a case by its label, or by a folder above that. Returns the patterns that match nothing.
fn place(
    expectation: &mut Expectation,
    cases: &[Case],
    rules: &Rules,
    scheme: Option<&Scheme>,
) -> Result<Vec<String>> {
    let mut idle = Vec::new();
    let groups = scheme
        .map(|scheme| scheme.root.with_subgroups())
        .unwrap_or_default();
    for part in expectation
        .parts
        .iter_mut()
        .filter(|part| !part.pattern.is_empty())
    {
        let glob = GlobBuilder::new(&part.pattern.replace(' ', ""))
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        let pattern = glob
            .with_context(|| format!("a rule has the bad pattern `{}`", part.pattern))?
            .compile_matcher();
        let is_meant = |case: &&Case| {
            let label = rules.of(case).label.replace(' ', "");
            Path::new(&label)
                .ancestors()
                .any(|above| pattern.is_match(above))
        };
        part.cases = cases
            .iter()
            .filter(is_meant)
            .map(|case| case.id.clone())
            .collect();
        let names = groups.iter().skip(1).map(|group| &group.name);
        part.groups = names
            .filter(|name| pattern.is_match(name))
            .cloned()
            .collect();
        if part.cases.is_empty() && part.groups.is_empty() {
            idle.push(part.pattern.clone());
        }
    }
    Ok(idle)
}
