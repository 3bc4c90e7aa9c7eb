//! Makes inputs that a description allows.

mod budgets;
mod constraints;
mod graphs;
mod numbers;
mod profile;
mod propagate;
mod sampler;
mod sequences;
mod shares;
mod strategy;
mod tables;
mod text;
mod volume;
mod words;
mod writer;

use rand::{RngExt, SeedableRng};

use constraints::Constraints;
use profile::Count;
pub use profile::{GenerationProfile, effort};
use sampler::Sampler;
use strategy::VariableStrategy;
pub use writer::GenerationError;
use writer::Writer;

use super::expression::Variable;
use super::model::Format;
use super::random::Random;
use super::scope::Bindings;
use super::{read, record};

/// An input is attempted this often, or until about this many bytes have been written in vain.
const ATTEMPTS: usize = 100;
const MOST_WASTE: usize = 8 << 20;

pub struct InputGenerator {
    constraints: Vec<Constraints>,
    /// Pairs of variables whose fields differ, and have the same domain.
    alike: Vec<(Variable, Variable)>,
}

impl InputGenerator {
    pub fn new(format: &Format) -> Self {
        let fields = format.field_of_each_variable();
        let first_alike = |later: Variable| {
            let is_alike = |earlier: &Variable| {
                fields[*earlier].id != fields[later].id
                    && fields[*earlier].text == fields[later].text
            };
            Some(((0..later).find(is_alike)?, later))
        };
        Self {
            alike: (0..fields.len()).filter_map(first_alike).collect(),
            constraints: constraints::of(format),
        }
    }

    /// Makes the input with this index in the series of a seed. Given a `seed_input`, which is a valid
    /// input, it makes one that differs from that in a few places.
    pub fn draw(
        &self,
        format: &Format,
        seed: u64,
        index: u64,
        seed_input: Option<&[u8]>,
    ) -> Result<Vec<u8>, GenerationError> {
        let mut random = Random::seed_from_u64(seed);
        random.set_stream(index);
        self.attempts(
            format,
            &mut random,
            |random, _| GenerationProfile::of(index, random),
            seed_input,
        )
    }

    /// Makes an input of this profile. After a failed attempt, only its counts are kept, and the
    /// number of cases is halved.
    pub fn with_profile(
        &self,
        format: &Format,
        seed: u64,
        profile: GenerationProfile,
    ) -> Result<Vec<u8>, GenerationError> {
        let loosened = |_: &mut Random, attempt| match attempt {
            0 => profile,
            _ => GenerationProfile {
                spread: None,
                order: None,
                texture: None,
                cases: match profile.cases {
                    Some(Count::Most) if attempt < 20 => Some(Count::Halved(attempt as u32 - 1)),
                    _ => None,
                },
                ..profile
            },
        };
        self.attempts(format, &mut Random::seed_from_u64(seed), loosened, None)
    }

    fn attempts(
        &self,
        format: &Format,
        random: &mut Random,
        profile: impl Fn(&mut Random, usize) -> GenerationProfile,
        seed_input: Option<&[u8]>,
    ) -> Result<Vec<u8>, GenerationError> {
        let mut waste = 0;
        for attempt in 0.. {
            let profile = profile(random, attempt);
            let mut writer = self.writer(format, profile, random);
            if let Some(seed_input) = seed_input {
                follow_seed(&mut writer, format, seed_input);
            }
            let retries = writer.retries_left;
            let failure = match writer.block(&format.root, profile.room) {
                Ok(()) => match read::fault(format, &writer.output) {
                    None => return Ok(writer.output),
                    Some(fault) => GenerationError::Stuck(fault.message),
                },
                Err(failure) => failure,
            };
            waste += writer.output.len()
                + 4 * writer.sampler.tested
                + 16 * (retries - writer.retries_left);
            if attempt == ATTEMPTS || waste > MOST_WASTE {
                return Err(failure);
            }
        }
        unreachable!("the attempts are counted")
    }

    fn writer<'a>(
        &'a self,
        format: &'a Format,
        profile: GenerationProfile,
        random: &'a mut Random,
    ) -> Writer<'a> {
        let of_variable = |(variable, constraints)| {
            VariableStrategy::new(&profile, variable, constraints, random)
        };
        let mut strategies: Vec<_> = self
            .constraints
            .iter()
            .enumerate()
            .map(of_variable)
            .collect();
        // A query mostly sets or seeks values like those of the list, so the two are often drawn alike.
        for &(earlier, later) in self.alike.iter().filter(|_| random.random()) {
            strategies[later].numbers = strategies[earlier].numbers.clone();
        }
        Writer {
            kind_weights: writer::kind_weights(&profile, random),
            sampler: Sampler {
                scope: Bindings::new(format),
                profile,
                constraints: &self.constraints,
                strategies,
                frames: Vec::new(),
                block: &format.root,
                room: profile.room,
                change: 0.0,
                field: None,
                recent: Default::default(),
                is_too_large: false,
                tested: 0,
                passed: 0,
                random,
            },
            output: Vec::new(),
            seed_runs: Default::default(),
            seed_kinds: Default::default(),
            retries_left: profile.room.clamp(1000, 2_000_000),
        }
    }
}

/// Makes the writer follow a valid input, except for a few of its values.
fn follow_seed(writer: &mut Writer, format: &Format, seed_input: &[u8]) {
    let Ok(recorded) = read::record(format, seed_input) else {
        return;
    };
    let sampler = &mut writer.sampler;
    let fields = format.field_of_each_variable();
    for index in 0..recorded.len() {
        let variable = recorded.variable(index);
        let word = recorded.word(seed_input, index, fields[variable]);
        let value = record::value_of(
            word,
            &fields[variable].domain,
            format.variables[variable].is_text,
        );
        sampler.strategies[variable].from_seed.push_back(value);
    }
    let changes = sampler.random.random_range(1.0..4.0);
    sampler.change = (changes / recorded.len().max(1) as f64).min(0.5);
    writer.seed_runs = recorded.runs.into();
    writer.seed_kinds = recorded.kinds.into();
}
