//! Fills the roles that a search needs and that nothing names.

use std::sync::Arc;

use crate::inputs::guessing::{GuessingShrinker, guess_format};
use crate::problem::{Problem, Provider};

/// Where nothing describes the input, guesses a description from the cases.
pub fn guess_description(problem: &mut Problem) {
    let roles = &mut problem.roles;
    if roles.description.is_some() || problem.kind.is_snake() {
        return;
    }

    let guess = roles
        .generator
        .is_none()
        .then(|| guess_format(&problem.cases))
        .flatten()
        .map(Arc::new);
    if let Some(guess) = &guess {
        roles.generator = Some(Provider::Builtin(guess.clone()));
        roles.description = Some(guess.clone());
    }
    let has_validator = !roles.validators.is_empty();
    if has_validator || guess.is_some() {
        roles.shrinker = Some(Arc::new(GuessingShrinker::new(guess, has_validator)));
    }
}
