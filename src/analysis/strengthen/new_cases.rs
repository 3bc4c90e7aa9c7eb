//! Shares out the new cases among their purposes, and writes them under names that say those.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use regex::regex;

use super::inputs::Candidate;
use super::mutants::Mutants;
use super::selection::{Purpose, Selection};
use crate::model::corpus::add_case;
use crate::problem::Problem;
use crate::problem::roles::Description;

pub struct CaseMaker<'a> {
    pub problem: &'a Problem,
    pub mutants: &'a Mutants<'a>,
    pub candidates: &'a [Candidate],
}

impl CaseMaker<'_> {
    /// Chooses at most `most`. The candidates after the first `ordinary` are of full size.
    pub fn select(
        &self,
        selection: &mut Selection,
        description: Option<&dyn Description>,
        ordinary: usize,
        most: usize,
    ) -> Result<()> {
        let Self {
            problem,
            candidates,
            ..
        } = *self;
        if let Some(description) = description {
            let sizes = candidates[ordinary..]
                .iter()
                .map(|candidate| candidate.input().len() as u64);
            let stored = problem
                .selected_cases()
                .map(|case| case.input.size())
                .max()
                .unwrap_or(0);
            if sizes.max().is_some_and(|full| stored < full / 3) {
                selection.add_full_size(ordinary..candidates.len(), most / 5);
            }
            let missed = candidates
                .iter()
                .map(|candidate| description.bounds_missed_by(&candidate.contents.input));
            let missed: Vec<_> = missed.collect::<Result<_, _>>()?;
            let all = BTreeSet::from_iter(missed.iter().flatten().flatten().cloned());
            let mut wanted = all.clone();
            for contents in problem.selected_cases().flat_map(|case| case.open()) {
                if let Some(missed) = description.bounds_missed_by(&contents.input)? {
                    wanted.retain(|bound| missed.contains(bound));
                }
            }
            let missed = missed
                .into_iter()
                .map(|own| own.unwrap_or_else(|| all.iter().cloned().collect()));
            selection.add_for_bounds(&Vec::from_iter(missed), wanted, most / 6);
        }
        selection.add_for_mutants(most);
        Ok(())
    }

    /// Returns the names of the inputs that it wrote.
    pub fn save(&self, folder: &Path, selection: &Selection) -> Result<Vec<String>> {
        let add = |(index, purpose): &(usize, Purpose)| {
            let candidate = &self.candidates[*index];
            let words = match purpose {
                Purpose::FullSize => format!(
                    "full size {}",
                    candidate.shape.as_deref().unwrap_or_default()
                ),
                Purpose::Bound(bound) => format!("bound {}", bound.replace("= -", "minus ")),
                Purpose::Mutant(mutant) => match &self.mutants.list[*mutant].report {
                    mistake if mistake.line == 0 => format!("catches {}", mistake.from),
                    mutant => format!("catches line {}", mutant.line),
                },
            };
            let words: Vec<_> = regex!("[A-Za-z0-9]{1,20}")
                .find_iter(&words)
                .take(7)
                .map(|word| word.as_str())
                .collect();
            add_case(
                folder,
                &words.join("-"),
                &candidate.contents,
                self.problem.new_cases.answer_extension,
            )
        };
        selection.chosen.iter().map(add).collect()
    }
}
