//! Guesses a description from inputs that nothing describes, and shrinks by it.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::content::Form;
use crate::inputs::InputFormat;
use crate::inputs::edits::TextShrinker;
use crate::model::corpus::Case;
use crate::problem::roles::{Shrinker, Steps};

/// Edits of the text take many times its size in memory, so they wait until the input is this small.
const LARGEST_TO_EDIT: usize = 1 << 18;

/// A guess is made from the smallest cases, up to this many and this many bytes together.
const MOST_SAMPLES: usize = 50;
const MOST_SAMPLE_BYTES: u64 = 1 << 20;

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

pub struct GuessingShrinker {
    /// Kept while it fits, since a larger input shows its shape better than a smaller one.
    guess: Mutex<Option<Arc<InputFormat>>>,
    /// Most edits of the text are wrong, so they are no use without a validator.
    has_validator: bool,
}

impl GuessingShrinker {
    pub fn new(guess: Option<Arc<InputFormat>>, has_validator: bool) -> Self {
        Self {
            guess: guess.into(),
            has_validator,
        }
    }
}

impl Shrinker for GuessingShrinker {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps> {
        let mut guess = self.guess.lock();
        let by_shape = guess
            .as_ref()
            .and_then(|guess| guess.smaller(input))
            .or_else(|| {
                *guess = InputFormat::guess(&[input]).map(Arc::new);
                guess.as_ref()?.smaller(input)
            });
        let edits_text =
            self.has_validator && (input.len() <= LARGEST_TO_EDIT || by_shape.is_none());
        let by_text = edits_text.then(|| TextShrinker.steps(input));
        Box::new(Chain(by_shape.into_iter().chain(by_text).collect()))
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
