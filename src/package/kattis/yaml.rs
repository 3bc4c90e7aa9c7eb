//! The YAML files of a package, as far as casecheck reads them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{
    DeserializeOwned, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::Value;
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use crate::files::{paths, read};

/// `problem.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub problem_format_version: Words,
    #[serde(rename = "type")]
    pub kind: Words,
    pub validation: Words,
    pub validator_flags: Words,
    pub languages: Words,
    pub constants: Section<BTreeMap<String, IgnoredAny>>,
    pub limits: Section<StatedLimits>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StatedLimits {
    pub time_limit: Words,
    pub memory: Words,
    pub output: Words,
    pub time_multiplier: Words,
    pub time_multipliers: Section<Multipliers>,
    pub time_resolution: Words,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Multipliers {
    pub ac_to_time_limit: Words,
}

/// `test_group.yaml`, the older `testdata.yaml`, or the file of a single case.
#[derive(Default, Deserialize)]
pub struct GroupSettings {
    pub output_validator_args: Option<Words>,
    pub output_validator_flags: Option<Words>,
    pub input_validator_args: Option<InputValidatorWords>,
    pub input_validator_flags: Option<InputValidatorWords>,
    pub args: Option<Words>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum InputValidatorWords {
    ByName(BTreeMap<String, Words>),
    ForAll(Words),
}

/// `submissions.yaml`, which has a rule for each pattern.
pub type SubmissionRules = BTreeMap<String, Section<SubmissionRule>>;

#[derive(Default, Deserialize)]
pub struct SubmissionRule {
    pub permitted: Option<Words>,
    pub required: Option<Words>,
    pub use_for_time_limit: Option<TimeLimitUse>,
    #[serde(flatten)]
    pub others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum TimeLimitUse {
    Switch(bool),
    /// `lower` and `upper` leave the folder's default as it is.
    Other(IgnoredAny),
}

/// Packages write a list of words as a string, a number, a list, or a map of switches.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "Value")]
pub struct Words(pub Vec<String>);

impl From<Value> for Words {
    fn from(value: Value) -> Self {
        let word = |item: Value| match item {
            Value::String(word) => word,
            other => other.to_string(),
        };
        Self(match value {
            Value::String(text) => text.split_whitespace().map(String::from).collect(),
            Value::Array(items) => items.into_iter().map(word).collect(),
            Value::Number(number) => vec![number.to_string()],
            Value::Object(mut switches) => {
                switches.retain(|_, is_on| *is_on == true);
                switches.into_iter().map(|(name, _)| name).collect()
            }
            Value::Null | Value::Bool(_) => Vec::new(),
        })
    }
}

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|known| known == word)
    }

    pub fn last(&self) -> Option<&str> {
        self.0.last().map(String::as_str)
    }
}

/// A map of settings. Packages write one that says nothing as `{}`, as `[]`, or not at all.
#[derive(Default)]
pub struct Section<T>(pub T);

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Section<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Section<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("lines of `key: value`")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        match items.next_element::<IgnoredAny>()? {
            None => Ok(self),
            Some(_) => Err(A::Error::invalid_type(Unexpected::Seq, &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self, A::Error> {
        T::deserialize(MapAccessDeserializer::new(entries)).map(Self)
    }
}

/// A file that is absent or empty says nothing, so it gives the defaults.
pub fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let Some(text) = read::text_if_there(path)? else {
        return Ok(T::default());
    };
    // The judges' own tools read these, and a score's `range` may be infinite.
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
    };
    let content: Option<Section<T>> = serde_saphyr::from_str_with_options(&text, options)
        .with_context(|| format!("{} is not valid YAML for a package", paths::name(path)))?;
    Ok(content.unwrap_or_default().0)
}
