//! Decides whether a problem is Snake, and who fills each of its roles.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::layers::Layers;
use super::locator::ProblemFiles;
use crate::base::files::paths;
use crate::inputs::InputFormat;
use crate::model::config::{ProblemChoice, Settings};
use crate::model::corpus::Case;
use crate::model::omission::{Concern, Omission};
use crate::problem::{Problem, ProblemKind, Provider, Roles, Solver};
use crate::snake::{self, Snake, SureGames};

pub fn kind(layers: &Layers, cases: &[Case]) -> ProblemKind {
    let (merged, package) = (&layers.merged, &layers.package);
    let is_other = package.is_some()
        || merged.input_format.is_some()
        || merged.helpers().next().is_some()
        || merged.interactive == Some(true);
    match merged.problem {
        Some(ProblemChoice::Builtin) => ProblemKind::Snake,
        None if !is_other => {
            snake::unless_games(cases).map_or(ProblemKind::AssumedSnake, ProblemKind::Unknown)
        }
        _ => ProblemKind::Other,
    }
}

pub fn fill(
    problem: &mut Problem,
    layers: &Layers,
    flags: &Settings,
    files: &ProblemFiles,
) -> Result<()> {
    let Problem {
        toolchain,
        omissions,
        kind,
        ..
    } = problem;
    let settings = &layers.merged;
    let (of_inputs, of_answers) = layers
        .package
        .as_ref()
        .map(|package| (&package.validators[..], &package.answer_validators[..]))
        .unwrap_or_default();
    let mut runnable = |programs: &[PathBuf]| -> Vec<PathBuf> {
        let can_run = |path: &&PathBuf| {
            let obstacle = toolchain
                .obstacle(path)
                .map(|obstacle| obstacle.concerning(Concern::Validation));
            let can_run = obstacle.is_none();
            omissions.extend(obstacle);
            can_run
        };
        programs.iter().filter(can_run).cloned().collect()
    };
    // A validator that the user names replaces all those of a package.
    let validators = settings
        .validator
        .clone()
        .map_or_else(|| runnable(of_inputs), |path| vec![path]);
    let answer_validators = runnable(of_answers);
    let of_package = layers.package.iter().flat_map(|own| &own.omissions.0);
    let is_not_run = |own: &Omission| own.concern == Concern::Validation && own.is_obstacle();
    let mut roles = Roles {
        reference: settings.reference.clone().map(Solver::File),
        lacks_validators: of_package.chain(&*omissions).any(is_not_run),
        validators: validators.into_iter().map(Provider::Program).collect(),
        answer_validators,
        generator: settings.generator.clone().map(Provider::Program),
        seeded_generators: layers
            .package
            .iter()
            .flat_map(|package| package.seeded_generators.clone())
            .collect(),
        ..Roles::default()
    };
    if let Some(text) = &settings.input_format {
        let origin = || match (&flags.input_format, &files.own_settings) {
            (None, Some(file)) => format!("input-format in {}", paths::name(file)),
            _ => "--input-format".to_owned(),
        };
        roles.describe(InputFormat::parse(text).with_context(origin)?);
    }
    if kind.is_snake() {
        roles
            .reference
            .get_or_insert_with(|| Solver::Builtin(Arc::new(Snake)));
        if roles.validators.is_empty() {
            roles.validators.push(Provider::Builtin(Arc::new(Snake)));
        }
        roles
            .generator
            .get_or_insert_with(|| Provider::Builtin(Arc::new(Snake)));
        roles.shrinker.get_or_insert_with(|| Arc::new(Snake));
        roles.bounds = Some(snake::DESCRIPTION);
        roles.formatter = Some(Arc::new(Snake));
        roles.extractor = Some(Arc::new(Snake));
        roles.mistakes = Some(Arc::new(Snake));
    }
    problem.roles = roles;
    Ok(())
}

impl Roles {
    fn describe(&mut self, format: InputFormat) {
        let format = Arc::new(format);
        self.validators.insert(0, Provider::Builtin(format.clone()));
        self.generator
            .get_or_insert(Provider::Builtin(format.clone()));
        self.shrinker = Some(format.clone());
        self.extractor = Some(format.clone());
        self.description = Some(format);
    }
}

impl Problem {
    /// Returns the reference whose answers may be written to files. Snake must not write its own into
    /// the cases of another problem.
    pub fn cautious_reference(&self) -> Option<Solver> {
        match self.kind {
            ProblemKind::AssumedSnake => Some(Solver::Builtin(Arc::new(SureGames))),
            _ => self.roles.reference.clone(),
        }
    }
}
