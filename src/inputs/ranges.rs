//! The parts of a list that a shrinker tries to remove.

use std::ops::Range;

/// A longer list gets fewer runs, so that their number stays linear in its length.
pub const SHORT_LIST: usize = 15;

/// Returns the longest first: every run of a short list, or else its halves, its quarters, and so on.
pub fn runs(length: usize) -> Box<dyn Iterator<Item = Range<usize>>> {
    if length <= SHORT_LIST {
        let widths = (1..=length).rev();
        return Box::new(
            widths.flat_map(move |width| (0..=length - width).map(move |at| at..at + width)),
        );
    }
    let widths = std::iter::successors(Some(length.next_power_of_two()), |width| {
        (*width > 1).then_some(width / 2)
    });
    Box::new(widths.flat_map(move |width| {
        (0..length)
            .step_by(width)
            .map(move |at| at..length.min(at + width))
    }))
}
