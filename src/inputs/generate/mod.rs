//! Makes inputs that a description allows.

mod allowance;
mod budgets;
mod constraints;
mod numbers;
mod profile;
mod propagate;
mod sampler;
mod sequences;
mod strategy;
mod volume;
mod words;
mod writer;

use rand::{RngExt, SeedableRng};

use constraints::Demands;
use profile::Count;
pub use profile::{Brief, effort};
use sampler::Drawer;
use strategy::Habits;
pub use writer::Failure;
use writer::Writer;

use super::model::Format;
use super::random::Random;
use super::scope::Scope;
use super::{read, record};

/// An input is attempted so often, or until about so many bytes have been written in vain.
const ATTEMPTS: usize = 100;
const MOST_WASTE: usize = 8 << 20;

pub struct Maker {
    demands: Vec<Demands>,
}

impl Maker {
    pub fn new(format: &Format) -> Self {
        Self {
            demands: constraints::of(format),
        }
    }

    /// Makes the input with this index in the series of a seed. Given a `model`, which is a valid
    /// input, it makes one that differs from that in a few places.
    pub fn draw(
        &self,
        format: &Format,
        seed: u64,
        index: u64,
        model: Option<&[u8]>,
    ) -> Result<Vec<u8>, Failure> {
        let mut random = Random::seed_from_u64(seed);
        random.set_stream(index);
        self.attempts(
            format,
            &mut random,
            |random, _| Brief::of(index, random),
            model,
        )
    }

    /// Makes an input to a brief. What keeps failing is left to chance, but for the counts,
    /// and the cases become fewer until they fit.
    pub fn to_brief(&self, format: &Format, seed: u64, brief: Brief) -> Result<Vec<u8>, Failure> {
        let loosened = |_: &mut Random, attempt| match attempt {
            0 => brief,
            _ => Brief {
                spread: None,
                order: None,
                texture: None,
                cases: match brief.cases {
                    Some(Count::Most) if attempt < 20 => Some(Count::Halved(attempt as u32 - 1)),
                    _ => None,
                },
                ..brief
            },
        };
        self.attempts(format, &mut Random::seed_from_u64(seed), loosened, None)
    }

    fn attempts(
        &self,
        format: &Format,
        random: &mut Random,
        brief: impl Fn(&mut Random, usize) -> Brief,
        model: Option<&[u8]>,
    ) -> Result<Vec<u8>, Failure> {
        let mut waste = 0;
        for attempt in 0.. {
            let brief = brief(random, attempt);
            let mut writer = self.writer(format, brief, random);
            if let Some(model) = model {
                recall(&mut writer, format, model);
            }
            let retries = writer.retries_left;
            let failure = match writer.block(&format.root, brief.room) {
                Ok(()) => match read::fault(format, &writer.output) {
                    None => return Ok(writer.output),
                    Some(fault) => Failure::Stuck(fault.message),
                },
                Err(failure) => failure,
            };
            waste += writer.output.len() + 16 * (retries - writer.retries_left);
            if attempt == ATTEMPTS || waste > MOST_WASTE {
                return Err(failure);
            }
        }
        unreachable!("the attempts are counted")
    }

    fn writer<'a>(
        &'a self,
        format: &'a Format,
        brief: Brief,
        random: &'a mut Random,
    ) -> Writer<'a> {
        Writer {
            kind_weights: writer::kind_weights(&brief, random),
            drawer: Drawer {
                scope: Scope::new(format),
                brief,
                demands: &self.demands,
                habits: self
                    .demands
                    .iter()
                    .enumerate()
                    .map(|(variable, demands)| Habits::new(&brief, variable, demands, random))
                    .collect(),
                frames: Vec::new(),
                block: &format.root,
                room: brief.room,
                change: 0.0,
                pending: 0,
                recent: Vec::new(),
                is_too_large: false,
                random,
            },
            output: Vec::new(),
            recalled_runs: Default::default(),
            recalled_kinds: Default::default(),
            retries_left: brief.room.clamp(1000, 2_000_000),
        }
    }
}

/// Makes the writer follow a valid input, but for a few of its values.
fn recall(writer: &mut Writer, format: &Format, model: &[u8]) {
    let Ok(recorded) = read::record(format, model) else {
        return;
    };
    let drawer = &mut writer.drawer;
    let fields = format.field_of_each_variable();
    for index in 0..recorded.len() {
        let variable = recorded.variable(index);
        let word = recorded.word(model, index, fields[variable]);
        let value = record::value_of(
            word,
            &fields[variable].domain,
            format.variables[variable].is_text,
        );
        drawer.habits[variable].recalled.push_back(value);
    }
    let changes = drawer.random.random_range(1.0..4.0);
    drawer.change = (changes / recorded.len().max(1) as f64).min(0.5);
    writer.recalled_runs = recorded.runs.into();
    writer.recalled_kinds = recorded.kinds.into();
}
