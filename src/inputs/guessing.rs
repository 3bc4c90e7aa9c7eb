//! Guesses a description from inputs that nothing describes, and shrinks by it.

use parking_lot::Mutex;

use crate::base::content::Form;
use crate::inputs::InputFormat;
use crate::inputs::draft::{Closeness, Draft};
use crate::model::corpus::Case;
use crate::problem::roles::{Shrinker, Steps};

const LOOSE: [Closeness; 2] = [Closeness::Loose, Closeness::Unbounded];

/// A guess is made from the smallest cases, up to this many and this many bytes together.
const MOST_SAMPLES: usize = 50;
const MOST_SAMPLE_BYTES: u64 = 1 << 20;

pub fn guess_format(cases: &[Case], closeness: Closeness) -> Option<InputFormat> {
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
    let samples: Vec<_> = samples.iter().map(Vec::as_slice).collect();
    InputFormat::drafted(&Draft::of(&samples)?, closeness)
}

/// Shrinks inputs of which only a validator knows the rules.
pub struct GuessingShrinker {
    /// The last guesses are held while they fit, since a larger input shows its shape better than a smaller one.
    guesses: Mutex<Vec<InputFormat>>,
}

impl GuessingShrinker {
    pub fn new(cases: &[Case]) -> Self {
        let guesses = LOOSE
            .into_iter()
            .filter_map(|closeness| guess_format(cases, closeness));
        Self {
            guesses: Mutex::new(guesses.collect()),
        }
    }
}

impl Shrinker for GuessingShrinker {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps> {
        let steps_by = |guesses: &[InputFormat]| {
            Vec::from_iter(guesses.iter().filter_map(|guess| guess.smaller(input)))
        };
        let mut guesses = self.guesses.lock();
        let mut steps = steps_by(&guesses);
        if steps.is_empty()
            && let Some(draft) = Draft::of(&[input])
        {
            *guesses = LOOSE
                .into_iter()
                .filter_map(|closeness| InputFormat::drafted(&draft, closeness))
                .collect();
            steps = steps_by(&guesses);
        }
        Box::new(Chain(steps))
    }
}

struct Chain(Vec<Box<dyn Steps>>);

impl Steps for Chain {
    fn count(&self) -> usize {
        self.0.iter().map(|steps| steps.count()).sum()
    }

    fn input(&self, mut index: usize) -> Option<Vec<u8>> {
        for steps in &self.0 {
            if index < steps.count() {
                return steps.input(index);
            }
            index -= steps.count();
        }
        None
    }
}
