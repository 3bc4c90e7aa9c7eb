//! What a solution's wrong outputs have in common, whatever the input.

use std::cmp::Ordering;
use std::collections::HashSet;

use bstr::ByteSlice;

use crate::base::content::Content;
use crate::base::text::{escape, phrase, tokens};
use crate::judge::{Feedback, Judgement};

/// A trait that chance could give must be seen with this many different answers.
const FEWEST_ANSWERS: usize = 4;
/// A trait that chance gives half the time must be seen this often.
const FEWEST_ALIKE: usize = 12;
const USUAL_MODULI: [i128; 2] = [1_000_000_007, 998_244_353];

/// The first token in which an output and its answer differ. One that is missing is empty.
#[derive(Clone)]
pub struct Mismatch {
    expected: Box<[u8]>,
    actual: Box<[u8]>,
    /// Whether the output is the whole answer, and then more.
    starts_right: bool,
    /// Whether it is something else, and then the whole answer.
    ends_right: bool,
    /// Whether the output has more words than the answer, or is too large to tell.
    is_longer: bool,
}

impl Mismatch {
    pub fn of(judgement: &Judgement, answer: Option<&Content>) -> Option<Self> {
        let Feedback::Difference(difference) = &judgement.ruling.feedback else {
            return None;
        };
        let (expected, actual) = difference.tokens();
        let start = |token: &[u8]| token[..token.len().min(64)].into();
        let answer = answer.filter(|answer| !answer.is_blank());
        let texts = answer
            .and_then(Content::in_memory)
            .zip(judgement.output()?.in_memory());
        let ends_right = texts.is_some_and(|(answer, output)| {
            let mut printed = tokens::split(output).rev();
            tokens::split(answer)
                .rev()
                .all(|token| printed.next() == Some(token))
                && printed.next().is_some()
        });
        Some(Self {
            starts_right: answer.is_some() && expected.is_empty() && !actual.is_empty(),
            ends_right,
            is_longer: texts.is_none_or(|(answer, output)| {
                tokens::split(output).count() > tokens::split(answer).count()
            }),
            expected: start(expected),
            actual: start(actual),
        })
    }

    fn integers(&self) -> Option<(i128, i128)> {
        let integer = |token: &[u8]| {
            token
                .to_str()
                .ok()?
                .parse::<i128>()
                .ok()
                .filter(|number| number.unsigned_abs() < 1 << 120)
        };
        integer(&self.expected).zip(integer(&self.actual))
    }
}

/// Completes "only when …", if every wrong number is the answer cut down to a machine's integer.
pub fn overflow(mismatches: &[&Mismatch]) -> Option<String> {
    let pairs = integers(mismatches)?;
    let (bits, half, whole) = [(64, "2⁶³", "2⁶⁴"), (32, "2³¹", "2³²")]
        .into_iter()
        .find(|&(bits, ..)| are_congruent(&pairs, 1 << bits))?;
    let edge = 1 << (bits - 1);
    let condition = if pairs.iter().all(|&(answer, _)| answer >= edge) {
        format!("the answer is {half} or more")
    } else if pairs
        .iter()
        .all(|(answer, _)| !(-edge..edge).contains(answer))
    {
        format!("the answer is outside ±{half}")
    } else {
        return None;
    };
    Some(format!(
        "{condition}, and it prints that modulo {whole}. That can come from a {bits}-bit integer that overflows"
    ))
}

/// Completes a sentence about the solution. One output may hold the answer by chance, so it takes
/// several, and a good share of all.
pub fn extra_text(mismatches: &[&Mismatch]) -> Option<String> {
    let count =
        |is_so: fn(&Mismatch) -> bool| mismatches.iter().filter(|mismatch| is_so(mismatch)).count();
    let (after, before) = (
        count(|mismatch| mismatch.starts_right),
        count(|mismatch| mismatch.ends_right),
    );
    let (most, side) = if after > before {
        (after, "after")
    } else {
        (before, "before")
    };
    (most >= FEWEST_ANSWERS && 4 * most >= mismatches.len()).then(|| {
        format!(
            "prints other text {side} the right answer in {} of {}. If that is debug text, send it to standard error",
            phrase::grouped(most),
            phrase::counted(mismatches.len(), "failure")
        )
    })
}

/// Completes "each time, …".
pub fn common_trait(mismatches: &[&Mismatch]) -> Option<String> {
    // A number that was never reduced may be too long to be read.
    let is_too_long = |mismatch: &Mismatch| {
        mismatch.actual.len() > 35 && mismatch.actual.iter().all(u8::is_ascii_digit)
    };
    let readable: Vec<_> = mismatches
        .iter()
        .copied()
        .filter(|mismatch| !is_too_long(mismatch))
        .collect();
    let is_modulus =
        |modulus: &i128| integers(&readable).is_some_and(|pairs| are_congruent(&pairs, *modulus));
    if let Some(modulus) = USUAL_MODULI.into_iter().find(is_modulus) {
        return Some(format!(
            "its number is right modulo {}, but negative or too large",
            phrase::grouped(modulus)
        ));
    }
    // In a longer output, the first wrong word may be any debug text.
    if mismatches.iter().any(|mismatch| mismatch.is_longer) {
        return None;
    }
    constant_error(mismatches)
        .or_else(|| at_one_answer(mismatches))
        .or_else(|| one_sided_error(mismatches))
}

/// Finds that every output errs where the answer has one word, as where a special case is forgotten.
fn at_one_answer(mismatches: &[&Mismatch]) -> Option<String> {
    let first = mismatches
        .first()
        .filter(|first| !first.expected.is_empty())?;
    if mismatches.len() < FEWEST_ALIKE
        || mismatches
            .iter()
            .any(|other| other.expected != first.expected)
    {
        return None;
    }
    let printed = match mismatches.iter().all(|other| other.actual == first.actual) {
        true if first.actual.is_empty() => "nothing".to_owned(),
        true => escape::shortened(&first.actual, 40),
        false => "something else".to_owned(),
    };
    Some(format!(
        "it prints {printed} where the answer is {}",
        escape::shortened(&first.expected, 40)
    ))
}

/// Finds that every output errs in one direction, as where a solution misses a better choice.
fn one_sided_error(mismatches: &[&Mismatch]) -> Option<String> {
    let pairs: HashSet<_> = mismatches
        .iter()
        .map(|mismatch| (&*mismatch.expected, &*mismatch.actual))
        .collect();
    let order = |(expected, actual): &(&[u8], &[u8])| {
        tokens::number(actual)?.partial_cmp(&tokens::number(expected)?)
    };
    let orders: HashSet<_> = pairs.iter().map(order).collect();
    let direction = match Vec::from_iter(orders)[..] {
        [Some(Ordering::Greater)] => "high",
        [Some(Ordering::Less)] => "low",
        _ => return None,
    };
    (pairs.len() >= FEWEST_ALIKE).then(|| format!("its first wrong number is too {direction}"))
}

/// Finds that every output has one wrong word, or is off by one amount.
fn constant_error(mismatches: &[&Mismatch]) -> Option<String> {
    let answers: HashSet<_> = mismatches
        .iter()
        .map(|mismatch| &mismatch.expected)
        .collect();
    if answers.len() < FEWEST_ANSWERS {
        return None;
    }
    let first = &mismatches[0].actual;
    if mismatches.iter().all(|mismatch| mismatch.actual == *first) {
        return Some(match &first[..] {
            [] => "its output ends too soon".to_owned(),
            token => format!(
                "it prints {} in place of the answer",
                escape::shortened(token, 40)
            ),
        });
    }
    let excesses: HashSet<_> = integers(mismatches)?
        .iter()
        .map(|(answer, printed)| printed - answer)
        .collect();
    let [excess] = Vec::from_iter(excesses)[..] else {
        return None;
    };
    let direction = if excess > 0 { "high" } else { "low" };
    (excess != 0).then(|| {
        format!(
            "its first wrong number is {} too {direction}",
            phrase::grouped(excess.abs())
        )
    })
}

fn integers(mismatches: &[&Mismatch]) -> Option<Vec<(i128, i128)>> {
    mismatches
        .iter()
        .map(|mismatch| mismatch.integers())
        .collect()
}

fn are_congruent(pairs: &[(i128, i128)], modulus: i128) -> bool {
    let is_congruent =
        |(answer, printed): &(i128, i128)| answer != printed && (answer - printed) % modulus == 0;
    !pairs.is_empty() && pairs.iter().all(is_congruent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_at_one_answer_are_told_whatever_is_printed() {
        let mismatch = |printed: usize| Mismatch {
            expected: b"-1"[..].into(),
            actual: (printed % 3).to_string().as_bytes().into(),
            starts_right: false,
            ends_right: false,
            is_longer: false,
        };
        let all: Vec<_> = (0..FEWEST_ALIKE).map(mismatch).collect();
        let all = Vec::from_iter(&all);
        assert_eq!(
            common_trait(&all).as_deref(),
            Some("it prints something else where the answer is -1")
        );
        assert_eq!(common_trait(&all[1..]), None);
    }
}
