//! Holds a package's stored tests against the rules that make them.
//!
//! Where a rule makes another test than the stored one, both are judged.

use std::io;

use anyhow::Result;

use super::generated_tests;
use super::runner::Pool;
use super::task::Task;
use crate::base::cancel::Cancelled;
use crate::base::text::phrase;
use crate::exec::cache::Key;
use crate::model::config::Allowed;
use crate::model::corpus::{Blob, Case};
use crate::model::note::{Note, Notes};
use crate::model::omission::{Omission, Reason};
use crate::problem::Problem;

/// Adds the tests that differ to the problem's cases. Those that cannot be made are an omission.
pub fn add(pool: &Pool, problem: &mut Problem, notes: &Notes) {
    let differing = match differing(pool, &Task::new(problem, notes)) {
        Ok(differing) => differing,
        Err(error) if error.is::<Cancelled>() => return,
        Err(error) => {
            let fault = format!(
                "has stored tests that cannot be generated again for comparison: {error:#}"
            );
            let mut omission = [Omission::new(
                Reason::UnmadeTest,
                &problem.folder,
                fault,
                "fix the generator or its rule",
            )];
            Allowed::apply(&problem.allowed, &mut omission);
            return problem.omissions.extend(omission);
        }
    };
    if !differing.is_empty() {
        let names = differing
            .iter()
            .map(|(stored, _)| problem.cases[*stored].id.to_string());
        let message = format!(
            "the generated tests differ from the stored {}, so both versions are judged",
            phrase::listed(names)
        );
        notes.add(Note::new("remade-tests", message).with_help("generate the tests again"));
    }
    for (stored, remade) in differing {
        problem.add_beside(stored, remade);
    }
}

/// Returns the index of each stored case whose rule makes another, with that other.
fn differing(pool: &Pool, task: &Task) -> Result<Vec<(usize, Case)>> {
    let problem = task.problem;
    let remade = |&index: &usize| Some((index, problem.cases[index].remade()?));
    let mut pairs: Vec<_> = problem.selected.iter().filter_map(remade).collect();
    if pairs.is_empty() || problem.refusal.is_some() {
        return Ok(Vec::new());
    }
    generated_tests::make(pool, task, pairs.iter().map(|(_, remade)| remade))?;
    let differences = pool.map(pairs.len(), |_, position| {
        let (index, made) = &pairs[position];
        let stored = &problem.cases[*index];
        // An interactive problem's answers are made empty, whatever an older tool has stored.
        let has_answer = made.answer.size() > 0 || problem.needs_answers();
        Ok(differs(&stored.input, &made.input)?
            || (has_answer && differs(&stored.answer, &made.answer)?))
    })?;
    let mut differences = differences.into_iter();
    pairs.retain(|_| differences.next() == Some(true));
    Ok(pairs)
}

/// The way in which a file was saved makes no difference.
fn differs(stored: &Blob, made: &Blob) -> io::Result<bool> {
    if stored.maker().is_some() || made.maker().is_none() {
        return Ok(false);
    }
    let digest = |blob: &Blob| {
        let content = blob.open().map_err(io::Error::other)?;
        Key::default().with_plain(&content).map(Key::finish)
    };
    Ok(digest(stored)? != digest(made)?)
}
