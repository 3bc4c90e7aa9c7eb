//! The values of settings. Each reads the same from a flag and from a file.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use crate::base::limits::MIB;
use crate::base::text::shell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time(pub Duration);

/// A size in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub u64);

/// A tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound(pub f64);

/// The name of a file in a run's own folder.
#[derive(Clone, Debug, PartialEq)]
pub struct FileName(pub String);

/// A text that has been split as a shell would split it.
#[derive(Clone, Debug, PartialEq)]
pub struct Words(pub Vec<String>);

impl FromStr for Words {
    type Err = shell_words::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        shell::split(text).map(Self)
    }
}

/// Reads a number with one of `units`, and multiplies it by that unit's factor.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = &text.trim()[number.len()..];
    let (_, factor) = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some(number.trim().parse::<f64>().ok()? * factor)
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = quantity(
            text,
            &[
                ("", 1.0),
                ("s", 1.0),
                ("ms", 1e-3),
                ("m", 60.0),
                ("min", 60.0),
                ("h", 3600.0),
            ],
        );
        let seconds = seconds.filter(|seconds| (1e-3..=1e6).contains(seconds));
        seconds
            .map(|seconds| Self(Duration::from_secs_f64(seconds)))
            .ok_or("write a time from 1 ms up, such as 2, 1.5s or 500ms")
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let prefixed = ["ib", "b"].iter().find_map(|end| {
            text.strip_suffix(end)
                .filter(|rest| rest.ends_with(['k', 'm', 'g']))
        });
        let mebibytes = quantity(
            prefixed.unwrap_or(&text),
            &[("", 1.0), ("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)],
        );
        let bytes = mebibytes
            .map(|size| size * MIB as f64)
            .filter(|bytes| (1.0..=(MIB * MIB) as f64).contains(bytes));
        bytes
            .map(|bytes| Self(bytes as u64))
            .ok_or("write a size in MiB, up to 1024G, such as 128, 128M or 1G")
    }
}

impl FromStr for Bound {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bound = text
            .parse()
            .ok()
            .filter(|bound: &f64| bound.is_finite() && *bound >= 0.0);
        bound
            .map(Self)
            .ok_or("write a number from 0 up, such as 1e-6")
    }
}

impl FromStr for FileName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_plain = !matches!(text, "" | "." | "..") && !text.contains(['/', '\\', ':', '\0']);
        is_plain
            .then(|| Self(text.to_owned()))
            .ok_or("write a plain file name without a folder, such as input.txt")
    }
}

macro_rules! deserialize_from_text {
    ($($unit:ty),*) => {$(
        impl<'de> Deserialize<'de> for $unit {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match toml::Value::deserialize(deserializer)? {
                    toml::Value::String(text) => text.parse(),
                    other => other.to_string().parse(),
                }
                .map_err(de::Error::custom)
            }
        }
    )*};
}

deserialize_from_text!(Time, Size, Bound, FileName);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_spelling() {
        for text in ["1.5", "1.5s", "1500ms", "1500 MS"] {
            assert_eq!(text.parse(), Ok(Time(Duration::from_millis(1500))));
        }
        for text in ["512", "512M", "512MB", "512 MiB", "0.5g"] {
            assert_eq!(text.parse(), Ok(Size(512 * MIB)));
        }
    }

    #[test]
    fn refuses_what_is_no_limit() {
        for text in ["", "0", "-1", "nan", "inf", "1e300", "5x", "5b", "초"] {
            assert!(
                text.parse::<Time>().is_err() && text.parse::<Size>().is_err(),
                "{text}"
            );
        }
    }
}
