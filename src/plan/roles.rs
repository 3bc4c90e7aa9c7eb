//! Decides whether a problem is Snake, and who fills each of its roles.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::layers::Layers;
use super::locator::ProblemFiles;
use super::problem::{Kind, Problem, Provider, Roles, Solver};
use crate::config::{ProblemChoice, Settings};
use crate::content::Form;
use crate::corpus::Case;
use crate::files::paths;
use crate::guessing::GuessingShrinker;
use crate::input_format::InputFormat;
use crate::omission::Concern;
use crate::snake::{self, Snake, SureGames};

/// Cases are taken for those of another problem once this many are no games.
const MOST_REFUSALS: usize = 16;
/// A guess is made from the smallest cases, up to this many and this many bytes together.
const MOST_SAMPLES: usize = 50;
const MOST_SAMPLE_BYTES: u64 = 1 << 20;

pub fn kind(
    Layers {
        merged, package, ..
    }: &Layers,
    cases: &[Case],
) -> Kind {
    let is_other = package.is_some()
        || merged.input_format.is_some()
        || merged.helpers().next().is_some()
        || merged.interactive == Some(true);
    match merged.problem {
        Some(ProblemChoice::Builtin) => Kind::Snake,
        None if !is_other => unless_games(cases).map_or(Kind::AssumedSnake, Kind::Unknown),
        _ => Kind::Other,
    }
}

/// Returns nothing if the cases may be Snake's: some input is a game with a turn, or all are games. Three
/// numbers such as 5, 0 and 0 are a game too, but as likely the input of another problem.
///
/// A user who mistyped a game needs to see the fault, so that is returned as a line for a message.
pub fn unless_games(cases: &[Case]) -> Option<String> {
    let mut faults = Vec::new();
    for case in cases {
        let Ok(contents) = case.open() else { continue };
        let Ok(start) = contents.input.head(1 << 12) else {
            continue;
        };
        // A long input that does not start like a game is not worth reading.
        let may_be_game = start.len() < 1 << 12 || snake::has_line_like_turn(&start);
        let game = may_be_game
            .then(|| snake::read_content(&contents.input).ok())
            .flatten();
        match game {
            Some(Ok(game)) if game.has_turn() => return None,
            Some(Ok(_)) => {}
            Some(Err(fault)) if snake::has_line_like_turn(&start) => {
                faults.push(format!(
                    "\n  as a Snake game: {}:{fault}",
                    case.input.name()
                ));
            }
            _ => faults.push(String::new()),
        }
        if faults.len() == MOST_REFUSALS {
            break;
        }
    }
    faults.into_iter().next()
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
    let mut roles = Roles {
        reference: settings.reference.clone().map(Solver::File),
        lacks_validators: validators != of_inputs
            || answer_validators != of_answers
            || layers
                .package
                .iter()
                .flat_map(|package| &package.omissions.0)
                .any(|omission| omission.concern == Concern::Validation),
        validators: validators.into_iter().map(Provider::Program).collect(),
        answer_validators,
        generator: settings.generator.clone().map(Provider::Program),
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
        roles.formatter = Some(Arc::new(Snake));
        roles.surveyor = Some(Arc::new(Snake));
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
        self.surveyor = Some(format.clone());
        self.description = Some(format);
    }
}

impl Problem {
    /// Returns the reference whose answers may be written to files. Snake must not write its own into
    /// the cases of another problem.
    pub fn cautious_reference(&self) -> Option<Solver> {
        match self.kind {
            Kind::AssumedSnake => Some(Solver::Builtin(Arc::new(SureGames))),
            _ => self.roles.reference.clone(),
        }
    }

    /// Gives a search what it can do without a description of the input: Snake's bounds, or else a guess
    /// from the cases.
    pub fn guess_description(&mut self) -> Result<()> {
        let roles = &mut self.roles;
        if roles.description.is_some() {
            return Ok(());
        }
        if self.kind.is_snake() {
            roles.bounds = Some(Arc::new(InputFormat::parse(snake::DESCRIPTION)?));
            return Ok(());
        }
        let guess = roles
            .generator
            .is_none()
            .then(|| guess_format(&self.cases))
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
        Ok(())
    }
}

pub fn guess_format(cases: &[Case]) -> Option<InputFormat> {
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
