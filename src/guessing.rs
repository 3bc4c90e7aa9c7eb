//! Shrinks an input that nothing describes, by a description that is guessed from it.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::edits::TextShrinker;
use crate::input_format::InputFormat;
use crate::roles::{Shrinker, Steps};

/// Edits of the text take many times its size in memory, so they wait until the input is this small.
const LARGEST_TO_EDIT: usize = 1 << 18;

pub struct GuessingShrinker {
    /// This is kept while it fits, since a larger input shows its shape better than a smaller one.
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
