//! Tells whether an output is the answer among debug text.
//!
//! Enough numbers hold any answer by chance, so the rest must be plainly unlike the answer.

use std::collections::HashSet;

use bstr::ByteSlice;

use crate::base::content::Content;
use crate::base::text::tokens;

pub fn surrounds_answer(expected: &Content, actual: &Content) -> bool {
    let (Some(expected), Some(actual)) = (expected.in_memory(), actual.in_memory()) else {
        return false;
    };
    let count = |text| tokens::split(text).count();
    (1..count(actual)).contains(&count(expected))
        && (is_among_labels(expected, actual) || is_among_other_lines(expected, actual))
}

/// Next to numbers any word is a label, and next to words only one such as `answer:`.
fn is_among_labels(expected: &[u8], actual: &[u8]) -> bool {
    let has_words = !tokens::split(expected).all(is_number);
    let is_label = |token: &[u8]| {
        !is_number(token) && (!has_words || token.ends_with(b":") || token.ends_with(b"="))
    };
    let rest = tokens::split(actual).filter(|token| !is_label(token));
    rest.eq(tokens::split(expected))
}

/// Whether the answer is left once the lines are dropped that have a shape that none of its own has.
fn is_among_other_lines(expected: &[u8], actual: &[u8]) -> bool {
    let shape = |line| tokens::split(line).map(is_number).collect::<Vec<_>>();
    let shapes: HashSet<_> = expected.lines().map(shape).collect();
    let alike = actual.lines().filter(|line| shapes.contains(&shape(line)));
    alike.flat_map(tokens::split).eq(tokens::split(expected))
}

fn is_number(token: &[u8]) -> bool {
    tokens::number(token).is_some()
}
