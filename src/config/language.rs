//! A `[language.NAME]` table. The built-in languages are written in the same form.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use crate::limits::{Limits, MIB};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Language {
    pub extensions: Option<Vec<String>>,
    #[serde(default, deserialize_with = "arguments")]
    pub compile: Option<Vec<String>>,
    /// Added to the end of `compile`.
    #[serde(default, deserialize_with = "arguments")]
    pub flags: Option<Vec<String>>,
    #[serde(default, deserialize_with = "arguments")]
    pub run: Option<Vec<String>>,
    pub env: Option<BTreeMap<String, String>>,
    pub allowance: Option<Allowance>,
}

impl Language {
    pub fn over(self, lower: Self) -> Self {
        Self {
            extensions: self.extensions.or(lower.extensions),
            compile: self.compile.or(lower.compile),
            flags: self.flags.or(lower.flags),
            run: self.run.or(lower.run),
            env: Some(lower.env.into_iter().chain(self.env).flatten().collect()),
            allowance: self.allowance.or(lower.allowance),
        }
    }
}

/// A judge's extra for a slow language: a factor and an addition, in seconds and in MiB.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Allowance {
    pub time: [u16; 2],
    pub memory: [u16; 2],
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            time: [1, 0],
            memory: [1, 0],
        }
    }
}

impl Allowance {
    pub fn extend(self, limits: Limits) -> Limits {
        Limits {
            time: limits.time * self.time[0].max(1).into()
                + Duration::from_secs(self.time[1].into()),
            memory: limits.memory * u64::from(self.memory[0].max(1))
                + u64::from(self.memory[1]) * MIB,
            output: limits.output,
        }
    }
}

/// A list of arguments, or a string that is split as a shell would split it. No shell runs it.
fn arguments<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(line) => shell_words::split(&line)
            .map(Some)
            .map_err(de::Error::custom),
        list => list
            .try_into()
            .map(Some)
            .map_err(|_| de::Error::custom("write a list of strings, one for each argument")),
    }
}
