//! Guesses a description from inputs that nothing describes, and shrinks by it.

use std::sync::Arc;

use parking_lot::Mutex;
use regex::regex;

use crate::base::content::Form;
use crate::inputs::InputFormat;
use crate::model::corpus::Case;
use crate::problem::roles::{Description, Shrinker, Steps};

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
    /// The last guess is held while it fits, since a larger input shows its shape better than a smaller one.
    pub guess: Mutex<Option<Arc<InputFormat>>>,
    /// Whether a validator decides what is valid, so that steps may go beyond the guess.
    pub is_validated: bool,
}

impl Shrinker for GuessingShrinker {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps> {
        let mut guess = self.guess.lock();
        let steps = guess
            .as_ref()
            .and_then(|guess| guess.smaller(input))
            .or_else(|| {
                *guess = InputFormat::guess(&[input]).map(Arc::new);
                guess.as_ref()?.smaller(input)
            });
        let loose = guess
            .as_deref()
            .filter(|_| self.is_validated)
            .and_then(loosened);
        let further = loose.and_then(|loose| loose.smaller(input));
        Box::new(Chain(steps.into_iter().chain(further).collect()))
    }
}

/// Returns the guess without its bounds by a count, as in `a[n] 0..n`, which may hold only by chance.
fn loosened(guess: &InputFormat) -> Option<InputFormat> {
    let text = guess.guess()?;
    let loose = regex!(r"\.\.[a-z](?:-1)?([;,]|$)").replace_all(text, "..1e18$1");
    (loose != text).then(|| InputFormat::parse(&loose).ok())?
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
