//! Guesses a description from sample inputs.

mod arrangement;
mod domains;
mod sketch;

use bstr::ByteSlice;

/// A larger sample suggests the shape only if there is no other.
const LARGEST_GUIDE: usize = 1 << 14;
const MOST_GUIDES: usize = 3;

/// Returns a description that all the samples fit, if it finds one.
pub fn draft(samples: &[&[u8]]) -> Option<String> {
    // The more lines a sample has, the less its counts agree by chance.
    let mut guides = samples.to_vec();
    guides.sort_by_key(|guide| {
        (
            guide.len() > LARGEST_GUIDE,
            std::cmp::Reverse(guide.lines().count()),
        )
    });
    let shape = guides
        .iter()
        .take(MOST_GUIDES)
        .find_map(|guide| arrangement::simplest(samples, guide))?;
    Some(domains::refine(shape, samples)?.to_string())
}
