//! Puts counts, lists, times and sizes into words.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::base::limits::MIB;

/// Writes `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    let sign = usize::from(digits.starts_with('-'));
    for at in (1 + sign..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// Returns the number of a range that has the most zeros at its end.
pub fn roundest(range: RangeInclusive<i64>) -> i64 {
    let multiple = |power| range.end() - range.end().rem_euclid(10_i64.pow(power));
    let mut multiples = (0..=18).rev().map(multiple);
    multiples
        .find(|number| range.contains(number))
        .unwrap_or(*range.start())
}

/// Returns a count with its noun, such as `1 case` or `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// Lists the first few of `names`, and says how many more there are.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names
        .by_ref()
        .take(6)
        .map(|name| name.as_ref().to_owned())
        .collect();
    match names.count() {
        0 => shown.join(", "),
        rest => format!("{} and {} more", shown.join(", "), grouped(rest)),
    }
}

/// Returns the known word that a mistyped one most resembles.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let start = &typed[..typed.floor_char_boundary(100)];
    let similarity = |word: &&str| (strsim::jaro_winkler(start, word) * 1e6) as u32;
    known.into_iter().max_by_key(similarity)
}

pub fn duration(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds < 0.01 => format!("{:.1} ms", seconds * 1e3),
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{} s", (seconds * 100.0).round() / 100.0),
    }
}

/// Writes a score with three decimals at most.
pub fn score(score: f64) -> String {
    ((score * 1e3).round() / 1e3 + 0.0).to_string()
}

pub fn mebibytes(bytes: u64) -> String {
    match bytes {
        ..52_429 => format!("{} KiB", bytes.div_ceil(1024)),
        _ => format!("{} MiB", (bytes as f64 / MIB as f64 * 10.0).round() / 10.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_digits() {
        assert_eq!(
            [-100, 999, 1000, 123_456, 1_234_567].map(grouped),
            ["-100", "999", "1,000", "123,456", "1,234,567"]
        );
    }
}
