//! When two numbers count as equal.

use num_bigint::BigInt;

use crate::base::text::tokens;

/// Either bound suffices. With neither, numbers are text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    /// Relative to the answer.
    pub relative: Option<f64>,
}

impl Tolerance {
    pub fn both(bound: f64) -> Self {
        Self {
            absolute: Some(bound),
            relative: Some(bound),
        }
    }

    pub fn is_set(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        let Some((answer, output)) = self.is_set().then(|| numbers(expected, actual)).flatten()
        else {
            return false;
        };
        let bound = self
            .absolute
            .unwrap_or(0.0)
            .max(self.relative.unwrap_or(0.0) * answer.abs());
        // An error that equals the bound in decimal may exceed it by a rounding in binary.
        let rounding = 2.0 * f64::EPSILON * (answer.abs() + bound);
        let negligible = bound / 1000.0;
        // Doubles cannot tell long numbers apart.
        let exact = (rounding > negligible).then(|| exact_error(expected, actual));
        let error = exact.flatten().unwrap_or((answer - output).abs());
        error <= bound + rounding.min(negligible)
    }

    /// Whether two words that it accepts are integers which only the relative bound lets pass.
    pub fn excuses_integer(&self, expected: &[u8], actual: &[u8]) -> bool {
        let is_integer = |word: &[u8]| {
            let digits = word.strip_prefix(b"-").unwrap_or(word);
            digits.iter().all(u8::is_ascii_digit)
        };
        let absolute = Self {
            absolute: self.absolute.or(Some(0.0)),
            relative: None,
        };
        self.relative.is_some()
            && expected != actual
            && is_integer(expected)
            && is_integer(actual)
            && !absolute.accepts(expected, actual)
    }
}

/// Returns the values of an answer and an output, if both are finite decimal numbers.
fn numbers(expected: &[u8], actual: &[u8]) -> Option<(f64, f64)> {
    tokens::number(expected).zip(tokens::number(actual))
}

/// Returns the value of the answer and the output's distance from it, if both are such numbers.
pub fn answer_and_error(expected: &[u8], actual: &[u8]) -> Option<(f64, f64)> {
    let (answer, output) = numbers(expected, actual)?;
    let error = exact_error(expected, actual).unwrap_or((answer - output).abs());
    Some((answer, error))
}

/// Subtracts two decimal numbers without rounding either.
fn exact_error(expected: &[u8], actual: &[u8]) -> Option<f64> {
    let (answer, output) = (Decimal::parse(expected)?, Decimal::parse(actual)?);
    let exponent = answer.exponent.min(output.exponent);
    let difference = answer.in_units_of(exponent) - output.in_units_of(exponent);
    format!("{}e{exponent}", difference.magnitude())
        .parse()
        .ok()
}

/// Its value is `digits` times ten to the `exponent`.
struct Decimal {
    digits: BigInt,
    exponent: i32,
}

impl Decimal {
    /// No double has a digit this far from the point.
    const MOST_DIGITS: u32 = 1000;

    fn parse(word: &[u8]) -> Option<Self> {
        let word = str::from_utf8(word).ok()?;
        let (number, power) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = &fraction[..fraction.len().min(Self::MOST_DIGITS as usize)];
        let power: i32 = power.parse().ok()?;
        if power.unsigned_abs() > Self::MOST_DIGITS {
            return None;
        }
        Some(Self {
            digits: format!("{whole}{fraction}").parse().ok()?,
            exponent: power - fraction.len() as i32,
        })
    }

    fn in_units_of(self, exponent: i32) -> BigInt {
        self.digits * BigInt::from(10).pow(self.exponent.abs_diff(exponent))
    }
}
