//! What can be said of an input that nothing describes, and of any answer.

use std::collections::HashSet;

use bstr::ByteSlice;

use crate::base::text::{escape, tokens};
use crate::problem::roles::{Feature, TestSplit};

/// Returns the features that need only the start of the input.
pub fn sizes(start: &[u8], bytes: u64) -> Vec<Feature> {
    let first_line = start.lines().next().unwrap_or_default();
    let numbers: Vec<_> = tokens::split(first_line)
        .map_while(tokens::number)
        .collect();
    let mut features = Vec::new();
    for (ordinal, value) in ["first", "second", "third"].into_iter().zip(numbers) {
        features.push(Feature::size(
            format!("the input's {ordinal} number"),
            value,
        ));
    }
    features.push(Feature::size("the input's size in bytes", bytes as f64));
    features
}

pub fn contents(input: &[u8]) -> Vec<Feature> {
    let last_line = input
        .trim_ascii_end()
        .lines()
        .next_back()
        .unwrap_or_default();
    let mut seen = HashSet::new();
    let has_equal_values = !tokens::split(last_line).all(|token| seen.insert(token));
    let has_zero = tokens::split(input).any(|token| token == b"0");
    let mut features = vec![
        Feature::property(
            has_equal_values,
            "the last line has equal values",
            "the last line has no equal values",
        ),
        Feature::property(has_zero, "the input has a 0", "the input has no 0"),
    ];
    features.extend(extremes(input, "the input"));
    features
}

/// Supposes that the first line counts tests that each have as many lines.
pub fn series(input: &[u8]) -> Option<TestSplit> {
    let count: usize = input
        .lines()
        .next()?
        .trim_ascii()
        .to_str()
        .ok()?
        .parse()
        .ok()?;
    let starts: Vec<_> = input.find_iter("\n").map(|end| end + 1).collect();
    let lines = starts.len().checked_sub(1)?;
    let each = lines
        .checked_div(count)
        .filter(|each| *each > 0 && each * count == lines)?;
    Some(TestSplit {
        bounds: starts.into_iter().step_by(each).collect(),
        is_counted: true,
    })
}

pub fn of_answer(answer: &[u8]) -> Vec<Feature> {
    let [only] = tokens::split(answer).take(2).collect::<Vec<_>>()[..] else {
        return extremes(answer, "the answer");
    };
    let number = tokens::number(only);
    let mut features = Vec::from_iter(number.map(|value| Feature::number("the answer", value)));
    features.extend(number.map(|value| is_large(value, "the answer")));
    if only.len() <= 12 && number.is_none_or(|value| value == 0.0 || value == -1.0) {
        let word = escape::visible(only);
        features.push(Feature::property(
            true,
            format!("the answer is {word}"),
            format!("the answer is not {word}"),
        ));
    }
    features
}

fn extremes(text: &[u8], name: &str) -> Vec<Feature> {
    let numbers = tokens::split(text).filter_map(tokens::number);
    let range = numbers.map(|number| (number, number));
    let Some((least, most)) =
        range.reduce(|(least, most), (number, _)| (least.min(number), most.max(number)))
    else {
        return Vec::new();
    };
    vec![
        Feature::property(
            least < 0.0,
            format!("{name} has a negative number"),
            format!("{name} has no negative number"),
        ),
        is_large(most, &format!("{name}'s largest number")),
        Feature::number(format!("{name}'s largest number"), most),
    ]
}

fn is_large(value: f64, name: &str) -> Feature {
    Feature::property(
        value > i32::MAX.into(),
        format!("{name} is 2³¹ or more, which a 32-bit integer cannot hold"),
        format!("{name} is under 2³¹"),
    )
}
