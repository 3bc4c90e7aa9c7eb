//! Fills the roles that mutants need and that nothing names.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::mutants;
use crate::analysis::mutation::Language;
use crate::analysis::stress;
use crate::base::text::shell;
use crate::judge::reference;
use crate::model::note::Notes;
use crate::problem::{Passes, Problem, Solver};

/// Fails with what to name, if a role stays empty.
pub fn fill_roles(problem: &mut Problem, notes: &Notes) -> Result<()> {
    if problem.interactor.is_some() || problem.judging.passes != Passes::One {
        bail!(
            "mutants cannot be tried on an interactive or a multi-pass problem; `casecheck validate -s FOLDER` tries wrong solutions"
        );
    }
    if problem.roles.reference.is_none() {
        let usable = problem
            .accepted
            .iter()
            .filter(|path| problem.toolchain.obstacle(path).is_none());
        // A compiled one gives the most runs in the time.
        let rank = |path: &&PathBuf| match Language::of(path) {
            Some(Language::C | Language::Cpp) => 0,
            Some(_) => 1,
            None => 2,
        };
        let accepted = usable.min_by_key(rank).context(
            "strengthen needs a right solution to make mutants of; name one with --reference",
        )?;
        notes.add(reference::implicit_reference(accepted));
        problem.roles.reference = Some(Solver::File(accepted.clone()));
    }
    if let Some(Solver::File(path)) = &problem.roles.reference
        && path.is_file()
        && Language::of(path).is_none()
    {
        bail!(mutants::unsupported(path));
    }
    stress::guess_description(problem);
    let roles = &problem.roles;
    let guess = roles
        .description
        .as_ref()
        .and_then(|known| known.guess())
        .filter(|_| roles.validators.is_empty());
    if guess.is_some() || (roles.generator.is_none() && roles.seeded_generators.is_empty()) {
        let draft = guess.map(|guess| format!(". The cases suggest this, which needs the statement's bounds:\n  --input-format {}", shell::quote(guess)));
        bail!(
            "strengthen needs inputs that are surely valid; give --input-format or --generator{}",
            draft.unwrap_or_default()
        );
    }
    Ok(())
}
