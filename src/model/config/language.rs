//! A `[language.NAME]` table. The built-in languages are written in the same form.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use crate::base::limits::MIB;
use crate::base::text::shell;

/// The tables of all the layers of settings, with the lowest layer's first. They are kept apart,
/// since the paths in each are relative to its own file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "BTreeMap<String, Language>")]
pub struct LanguageTables(pub Vec<LanguageTable>);

#[derive(Clone, Debug)]
pub struct LanguageTable {
    pub name: String,
    pub language: Language,
    /// Empty if no settings file has the table.
    pub file: PathBuf,
}

impl From<BTreeMap<String, Language>> for LanguageTables {
    fn from(tables: BTreeMap<String, Language>) -> Self {
        let table = |(name, language)| LanguageTable {
            name,
            language,
            file: PathBuf::new(),
        };
        Self(tables.into_iter().map(table).collect())
    }
}

impl LanguageTables {
    pub fn over(self, lower: Self) -> Self {
        Self([lower.0, self.0].concat())
    }

    pub(super) fn place_in(&mut self, file: &Path) {
        for table in &mut self.0 {
            table.file = file.to_owned();
        }
    }
}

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
    pub fn with_flags(flags: &[&str]) -> Self {
        Self {
            flags: Some(flags.iter().map(ToString::to_string).collect()),
            ..Self::default()
        }
    }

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

/// What a judge allows a slow language beyond the problem's limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Allowance {
    pub time: Extra,
    pub memory: Extra,
}

/// Settings write this as a list of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "[u16; 2]")]
pub struct Extra {
    pub factor: u16,
    /// In seconds or in MiB.
    pub addition: u16,
}

impl From<[u16; 2]> for Extra {
    fn from([factor, addition]: [u16; 2]) -> Self {
        Self {
            factor: factor.max(1),
            addition,
        }
    }
}

impl Default for Extra {
    fn default() -> Self {
        Self {
            factor: 1,
            addition: 0,
        }
    }
}

impl Allowance {
    pub fn extend_time(self, time: Duration) -> Duration {
        time * self.time.factor.into() + Duration::from_secs(self.time.addition.into())
    }

    pub fn extend_memory(self, memory: u64) -> u64 {
        memory * u64::from(self.memory.factor) + u64::from(self.memory.addition) * MIB
    }
}

/// Reads a list of arguments, or a string that is split as a shell would split it. No shell runs
/// it.
fn arguments<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(line) => shell::split(&line).map(Some).map_err(de::Error::custom),
        list => list
            .try_into()
            .map(Some)
            .map_err(|_| de::Error::custom("write a list of strings, one for each argument")),
    }
}
