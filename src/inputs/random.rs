//! The source of chance, which is the same on every machine.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

pub type Random = ChaCha8Rng;

/// There must be something to choose.
pub fn pick<T: Clone>(random: &mut Random, choices: &[T]) -> T {
    choices.choose(random).expect("there is a choice").clone()
}
