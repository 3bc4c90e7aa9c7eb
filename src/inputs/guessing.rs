//! Guesses a description from inputs that nothing describes, and shrinks by it.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::content::Form;
use crate::inputs::InputFormat;
use crate::model::corpus::Case;
use crate::problem::roles::{Shrinker, Steps};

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

/// Holds its last guess while that fits, since a larger input shows its shape better than a smaller one.
pub struct GuessingShrinker(pub Mutex<Option<Arc<InputFormat>>>);

impl Shrinker for GuessingShrinker {
    fn steps(&self, input: &[u8]) -> Box<dyn Steps> {
        let mut guess = self.0.lock();
        let steps = guess
            .as_ref()
            .and_then(|guess| guess.smaller(input))
            .or_else(|| {
                *guess = InputFormat::guess(&[input]).map(Arc::new);
                guess.as_ref()?.smaller(input)
            });
        steps.unwrap_or_else(|| Box::new(Vec::new()))
    }
}
