//! When two numbers count as equal.

/// Either bound suffices. With neither, numbers are text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    /// This is relative to the answer.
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
        let Some((answer, error)) = self
            .is_set()
            .then(|| answer_and_error(expected, actual))
            .flatten()
        else {
            return false;
        };
        let bound = self
            .absolute
            .unwrap_or(0.0)
            .max(self.relative.unwrap_or(0.0) * answer.abs());
        // An error that equals the bound in decimal may exceed it by a rounding in binary.
        let rounding = (2.0 * f64::EPSILON * (answer.abs() + bound)).min(bound / 1000.0);
        error <= bound + rounding
    }
}

/// Gives the value of the answer and the output's distance from it, if both are finite decimal
/// numbers.
pub fn answer_and_error(expected: &[u8], actual: &[u8]) -> Option<(f64, f64)> {
    let (expected, actual) = (str::from_utf8(expected).ok()?, str::from_utf8(actual).ok()?);
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let (answer, output) = (number(expected)?, number(actual)?);
    // Doubles cannot tell long integers apart.
    let exact = || {
        Some(
            expected
                .parse::<i128>()
                .ok()?
                .abs_diff(actual.parse().ok()?) as f64,
        )
    };
    Some((answer, exact().unwrap_or((answer - output).abs())))
}
