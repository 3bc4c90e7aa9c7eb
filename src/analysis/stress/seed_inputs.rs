//! Keeps valid inputs, from which others are made by small changes.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::problem::roles::{Effort, SizeClass, Width};

pub const LARGEST_MODEL: usize = 1 << 14;
pub const MOST_ANSWERS: usize = 200;
const MOST_OF_ONE_ANSWER: usize = 12;

/// Tells inputs apart without keeping them.
pub fn hash_of(input: &[u8]) -> u64 {
    FixedState::default().hash_one(input)
}

pub struct SeedInput {
    pub input: Vec<u8>,
    pub effort: Effort,
    /// A hash of its answer.
    pub answer: u64,
}

impl SeedInput {
    /// Takes an input that was not generated, and whose numbers may be of any size.
    pub fn given(input: Vec<u8>) -> Self {
        let effort = Effort {
            size: SizeClass::UpTo14,
            width: Width::Full,
        };
        Self {
            input,
            effort,
            answer: 0,
        }
    }
}

/// Where nearly every input has the answer "no", bugs are near the few that have another. So each
/// answer is as likely to be chosen, however many inputs have it.
pub struct SeedInputs {
    /// The problem's own cases, which may have a structure that chance never finds.
    cases: Vec<SeedInput>,
    by_answer: VecDeque<VecDeque<SeedInput>>,
}

impl SeedInputs {
    pub fn new(cases: Vec<SeedInput>) -> Self {
        Self {
            cases,
            by_answer: VecDeque::new(),
        }
    }

    pub fn add(&mut self, model: SeedInput) {
        let mut known = self.by_answer.iter_mut();
        match known.find(|alike| alike[0].answer == model.answer) {
            Some(alike) => push_within(alike, model, MOST_OF_ONE_ANSWER),
            None => push_within(&mut self.by_answer, [model].into(), MOST_ANSWERS),
        }
    }

    /// The choice depends only on the seed, the index and the models so far.
    pub fn choose(&self, seed: u64, index: usize) -> Option<&SeedInput> {
        let draw = |step: u8, choices: usize| {
            let hash = FixedState::with_seed(seed).hash_one((index as u64, step));
            (hash as usize).checked_rem(choices)
        };
        let case = || self.cases.get(draw(0, self.cases.len())?);
        let found = || {
            let alike = &self.by_answer[draw(1, self.by_answer.len())?];
            alike.get(draw(2, alike.len())?)
        };
        if draw(3, 3) == Some(0) {
            case().or_else(found)
        } else {
            found().or_else(case)
        }
    }
}

fn push_within<T>(queue: &mut VecDeque<T>, item: T, most: usize) {
    if queue.len() == most {
        queue.pop_front();
    }
    queue.push_back(item);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_answer_is_chosen_as_often_as_a_common_one() {
        let mut models = SeedInputs::new(Vec::new());
        assert!(models.choose(1, 0).is_none());
        for answer in std::iter::once(1).chain([0; 1000]) {
            models.add(SeedInput {
                input: Vec::new(),
                effort: Effort::LEAST,
                answer,
            });
        }
        let rare: u64 = (0..1000)
            .map(|index| models.choose(1, index).unwrap().answer)
            .sum();
        assert!((400..600).contains(&rare), "{rare}");
    }
}
