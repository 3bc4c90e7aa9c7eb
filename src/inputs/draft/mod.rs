//! Guesses a description from sample inputs.

mod arrangement;
mod domains;
mod refiner;
mod relations;
mod seen;
mod sketch;
mod words;

use bstr::ByteSlice;

use sketch::Sketch;

/// A larger sample suggests the shape only if there is no other.
const LARGEST_GUIDE: usize = 1 << 14;
const MOST_GUIDES: usize = 3;

/// How close to the samples a description keeps. A narrow one finds fewer bugs, but a wide one makes
/// invalid inputs, on which a right solution fails.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// It keeps the samples' maximums too, and each rule that they follow, even if only by chance.
    Near,
    /// It keeps their minimums, their orders and the patterns of their words.
    Usual,
    /// It allows values below those of the samples. This is used where a validator filters the inputs.
    Loose,
    /// It has no bound such as `a[n] 0..n` either, which may hold only by chance.
    Unbounded,
}

/// The lines and the counts that all the samples fit.
pub struct Draft<'a> {
    arrangement: Sketch,
    samples: &'a [&'a [u8]],
}

impl<'a> Draft<'a> {
    pub fn of(samples: &'a [&'a [u8]]) -> Option<Self> {
        // The more lines a sample has, the less its counts agree by chance.
        let mut guides = samples.to_vec();
        guides.sort_by_key(|guide| {
            (
                guide.len() > LARGEST_GUIDE,
                std::cmp::Reverse(guide.lines().count()),
            )
        });
        let mut guides = guides.iter().take(MOST_GUIDES);
        let arrangement = guides.find_map(|guide| arrangement::simplest(samples, guide))?;
        Some(Self {
            arrangement,
            samples,
        })
    }

    pub fn description(&self, closeness: Closeness) -> Option<String> {
        Some(refiner::refine(self.arrangement.clone(), self.samples, closeness)?.to_string())
    }
}

#[cfg(test)]
mod tests;
