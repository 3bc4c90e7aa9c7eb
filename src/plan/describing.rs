//! Gives roles to a description of the input: the user's, or else one that is guessed.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::layers::{Layers, SnakesPart};
use super::problem::{Provider, Roles};
use super::request::Purpose;
use crate::config;
use crate::content::Form;
use crate::corpus::Case;
use crate::files::paths;
use crate::guessing::GuessingShrinker;
use crate::input_format::InputFormat;
use crate::snake;

/// A guess is made from the smallest cases, up to this many and this many bytes together.
const MOST_SAMPLES: usize = 50;
const MOST_SAMPLE_BYTES: u64 = 1 << 20;

/// `roles` has the user's programs already, and they keep theirs.
pub fn fill_roles(
    roles: &mut Roles,
    layers: &Layers,
    cases: &[Case],
    purpose: Purpose,
) -> Result<()> {
    let is_snakes = layers.snakes_part() != SnakesPart::Aside;
    let of_snake = (is_snakes && purpose == Purpose::Largest).then_some(snake::DESCRIPTION);
    if let Some(text) = layers.merged.input_format.as_deref().or(of_snake) {
        let origin = || match layers.flags.input_format {
            Some(_) => "--input-format".to_owned(),
            None => format!(
                "input-format in {}",
                paths::name(&layers.settings_folder.join(config::FILE_NAME))
            ),
        };
        let format = InputFormat::parse(text).with_context(origin)?;
        give_roles(format, roles);
    } else if !is_snakes && purpose != Purpose::Validate {
        let guess = roles
            .generator
            .is_none()
            .then(|| guess(cases))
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
    Ok(())
}

/// A run needs a description only to explain failures, so one that is wrong is left for `validate`
/// and `stress` to report.
pub fn fill_roles_of_run(roles: &mut Roles, layers: &Layers) {
    if let Some(Ok(format)) = layers
        .merged
        .input_format
        .as_deref()
        .map(InputFormat::parse)
    {
        give_roles(format, roles);
    }
}

fn give_roles(format: InputFormat, roles: &mut Roles) {
    let format = Arc::new(format);
    roles
        .validators
        .insert(0, Provider::Builtin(format.clone()));
    roles
        .generator
        .get_or_insert(Provider::Builtin(format.clone()));
    roles.shrinker = Some(format.clone());
    roles.surveyor = Some(format.clone());
    roles.description = Some(format);
}

pub fn guess(cases: &[Case]) -> Option<InputFormat> {
    let mut by_size: Vec<_> = cases.iter().map(|case| (case.input.size(), case)).collect();
    by_size.sort_by_key(|(size, _)| *size);
    let mut samples = Vec::new();
    let mut total = 0;
    for (size, case) in by_size.into_iter().take(MOST_SAMPLES) {
        total += size;
        if total > MOST_SAMPLE_BYTES && !samples.is_empty() {
            break;
        }
        let plain = || {
            case.open()
                .ok()?
                .input
                .copy(Form::Plain)
                .ok()?
                .head(64 << 20)
                .ok()
        };
        samples.extend(plain());
    }
    InputFormat::guess(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>())
}
