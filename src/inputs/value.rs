//! A number of any size, or a word.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use bstr::ByteSlice;
use num_bigint::BigInt;

use crate::base::text::escape;

/// No integer may have more digits than this.
pub const MOST_DIGITS: usize = 100_000;
pub const MOST_BITS: u64 = MOST_DIGITS as u64 * 10 / 3;

pub const MOST_DECIMALS: u32 = 15;

/// Sums of reals carry rounding errors, so reals count as equal within this share of their size.
const REAL_SLACK: f64 = 1e-13;

#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    /// Never one that fits in `Int`.
    Big(Arc<BigInt>),
    Real(f64),
    Text(Arc<Vec<u8>>),
}

impl Value {
    pub const ZERO: Self = Self::Int(0);
    pub const ONE: Self = Self::Int(1);

    pub fn text(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Text(Arc::new(bytes.into()))
    }

    /// Reads a number as a judge writes it: with no plus sign or leading zero, and with at most
    /// this many decimals.
    #[inline]
    pub fn number(token: &[u8], decimals: u32) -> Option<Self> {
        if decimals > 0 {
            return Self::real(token, decimals);
        }
        let digits = token.strip_prefix(b"-").unwrap_or(token);
        if digits.is_empty() || (digits[0] == b'0' && token.len() > 1) {
            return None;
        }
        if digits.len() > 18 {
            let is_integer = digits.len() <= MOST_DIGITS && digits.iter().all(u8::is_ascii_digit);
            return Some(is_integer.then(|| BigInt::parse_bytes(token, 10))??.into());
        }
        let mut size = 0;
        for &digit in digits {
            size = size * 10 + i64::from(char::from(digit).to_digit(10)?);
        }
        Some(Self::Int(if digits.len() < token.len() {
            -size
        } else {
            size
        }))
    }

    fn real(token: &[u8], decimals: u32) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
        let is_plain = (whole == "-0" || Self::number(whole.as_bytes(), 0).is_some())
            && (1..=decimals as usize).contains(&fraction.len())
            && fraction.bytes().all(|byte| byte.is_ascii_digit());
        Some(Self::Real(is_plain.then(|| text.parse().ok())??))
    }

    pub fn write(&self, decimals: u32, output: &mut Vec<u8>) {
        match self {
            Self::Int(number) => output.extend(itoa::Buffer::new().format(*number).bytes()),
            Self::Big(number) => output.extend(number.to_string().bytes()),
            Self::Real(number) => _ = write!(output, "{number:.0$}", decimals as usize),
            Self::Text(bytes) => output.extend_from_slice(bytes),
        }
    }

    pub fn as_text(&self) -> Option<&[u8]> {
        match self {
            Self::Text(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Returns each letter of a word as a number.
    pub fn letters(&self) -> Vec<Self> {
        self.as_text()
            .unwrap_or_default()
            .iter()
            .map(|&letter| Self::Int(letter.into()))
            .collect()
    }

    /// Returns a count. One that is too large for any input becomes the largest there is.
    pub fn as_count(&self) -> Option<usize> {
        match self {
            Self::Int(number) => usize::try_from(*number).ok(),
            Self::Big(_) => (*self > Self::ZERO).then_some(usize::MAX),
            _ => None,
        }
    }

    /// Counts how often `wanted` is in this word, or is this number.
    pub fn occurrences(&self, wanted: &Self) -> usize {
        match self.as_text().zip(wanted.as_text()) {
            Some((word, part)) => word.find_iter(part).count(),
            None => (self == wanted).into(),
        }
    }

    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Int(0))
    }

    /// The notation lets no word reach arithmetic, so a word's value here is of no account.
    pub fn to_big(&self) -> BigInt {
        match self {
            Self::Int(number) => (*number).into(),
            Self::Big(number) => BigInt::clone(number),
            Self::Real(number) => format!("{number:.0}").parse().unwrap_or_default(),
            Self::Text(_) => BigInt::ZERO,
        }
    }

    fn to_real(&self) -> f64 {
        match self {
            Self::Int(number) => *number as f64,
            Self::Real(number) => *number,
            _ => self.to_big().to_string().parse().unwrap_or_default(),
        }
    }

    /// Returns the nearest whole number of steps of the last decimal.
    pub fn to_steps(&self, decimals: u32) -> Self {
        match self {
            Self::Int(_) | Self::Big(_) if decimals == 0 => self.clone(),
            _ => (self * &Self::Int(10_i64.pow(decimals))).to_big().into(),
        }
    }

    pub fn of_steps(steps: Self, decimals: u32) -> Self {
        match decimals {
            0 => steps,
            _ => Self::Real(steps.to_real() / 10_f64.powi(decimals as i32)),
        }
    }

    pub fn bits(&self) -> u64 {
        match self {
            Self::Int(number) => u64::from(64 - number.unsigned_abs().leading_zeros()),
            _ => self.to_big().bits(),
        }
    }

    pub fn magnitude(&self) -> Self {
        if *self < Self::ZERO {
            &Self::ZERO - self
        } else {
            self.clone()
        }
    }

    pub fn power_of_two(exponent: u64) -> Self {
        match exponent {
            ..63 => Self::Int(1 << exponent),
            _ => (BigInt::from(1) << exponent).into(),
        }
    }

    /// Returns `None` if the exponent is negative, or the result too long.
    pub fn power(&self, exponent: &Self) -> Option<Self> {
        let exponent = u32::try_from(exponent.as_count()?).ok()?;
        if let Self::Real(base) = self {
            let power = base.powf(exponent.into());
            return power.is_finite().then_some(Self::Real(power));
        }
        let least_bits = self.bits().saturating_sub(1) * u64::from(exponent);
        (least_bits <= MOST_BITS).then(|| self.to_big().pow(exponent).into())
    }

    /// Integers divide as in C.
    pub fn quotient(&self, divisor: &Self) -> Option<Self> {
        (*divisor != Self::ZERO)
            .then(|| self.combine(divisor, i64::checked_div, |a, b| a / b, |a, b| a / b))
    }

    /// The remainder is never negative, so that `a % 2 == 1` holds for every odd number.
    pub fn remainder(&self, divisor: &Self) -> Option<Self> {
        let rest = (*divisor != Self::ZERO)
            .then(|| self.combine(divisor, i64::checked_rem, |a, b| a % b, |a, b| a % b))?;
        Some(if rest < Self::ZERO {
            &rest + &divisor.magnitude()
        } else {
            rest
        })
    }

    pub fn gcd(&self, other: &Self) -> Self {
        let (mut larger, mut smaller) = (self.to_steps(0).magnitude(), other.to_steps(0));
        while let Some(rest) = larger.remainder(&smaller) {
            (larger, smaller) = (smaller.magnitude(), rest);
        }
        larger
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        small: fn(i64, i64) -> Option<i64>,
        big: fn(BigInt, BigInt) -> BigInt,
        real: fn(f64, f64) -> f64,
    ) -> Self {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) if let Some(result) = small(*left, *right) => {
                Self::Int(result)
            }
            (Self::Real(_), _) | (_, Self::Real(_)) => {
                Self::Real(real(self.to_real(), other.to_real()))
            }
            _ => big(self.to_big(), other.to_big()).into(),
        }
    }

    /// Compares as a condition does, for which reals that differ only by rounding are equal.
    pub fn compare(&self, other: &Self) -> Ordering {
        if matches!((self, other), (Self::Real(_), _) | (_, Self::Real(_))) {
            let (left, right) = (self.to_real(), other.to_real());
            if (left - right).abs() <= REAL_SLACK * left.abs() {
                return Ordering::Equal;
            }
        }
        self.cmp(other)
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        i64::try_from(&number).map_or_else(|_| Self::Big(Arc::new(number)), Self::Int)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count.try_into().unwrap_or(i64::MAX))
    }
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self::Int(holds.into())
    }
}

impl Add for &Value {
    type Output = Value;

    fn add(self, other: Self) -> Value {
        self.combine(other, i64::checked_add, |a, b| a + b, |a, b| a + b)
    }
}

impl Sub for &Value {
    type Output = Value;

    fn sub(self, other: Self) -> Value {
        self.combine(other, i64::checked_sub, |a, b| a - b, |a, b| a - b)
    }
}

impl Mul for &Value {
    type Output = Value;

    fn mul(self, other: Self) -> Value {
        self.combine(other, i64::checked_mul, |a, b| a * b, |a, b| a * b)
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Text(_), _) | (_, Self::Text(_)) => self.as_text().cmp(&other.as_text()),
            // Adding zero turns a negative zero into the usual one.
            (Self::Real(_), _) | (_, Self::Real(_)) => {
                (self.to_real() + 0.0).total_cmp(&(other.to_real() + 0.0))
            }
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(number) => number.hash(state),
            Self::Big(number) => number.hash(state),
            Self::Real(number) if number.fract() == 0.0 => self.to_steps(0).hash(state),
            Self::Real(number) => number.to_bits().hash(state),
            Self::Text(bytes) => bytes.hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        match self {
            Self::Real(number) => bytes.extend(number.to_string().bytes()),
            _ => self.write(0, &mut bytes),
        }
        formatter.write_str(&escape::shortened(bytes, 40))
    }
}
