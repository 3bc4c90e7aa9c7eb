//! Reads YAML as the judges' own tools do.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess,
    Unexpected, Visitor,
};
use serde_json::Value;
use serde_saphyr::Options;
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use crate::base::files::{paths, read};
use crate::exec::toolchain::Constants;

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

/// PyYAML takes duplicate keys, and a score's `range` may be infinite.
fn options() -> Options {
    serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
    }
}

fn complaint(path: &Path) -> String {
    format!("{} is not valid YAML for a package", paths::name(path))
}

/// A file that is absent or empty says nothing, so it gives the defaults.
pub fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let Some(text) = read::text_if_there(path)? else {
        return Ok(T::default());
    };
    let content: Option<Section<T>> =
        serde_saphyr::from_str_with_options(&text, options()).with_context(|| complaint(path))?;
    Ok(content.unwrap_or_default().0)
}

/// Does the same, but every scalar is the text that was written, so that `1.50` and `010` reach a
/// program unchanged. Only a reader that knows where the scalars are can ask for their text, so the
/// file is read twice.
pub fn load_as_written<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &Constants,
) -> Result<T> {
    let text = read::text_if_there(path)?.unwrap_or_default();
    let text = String::from_utf8_lossy(&constants.fill(text.as_bytes())).into_owned();
    let parse = || -> Result<Value, serde_saphyr::Error> {
        match serde_saphyr::from_str_with_options::<Option<Shape>>(&text, options())? {
            None => Ok(Value::Null),
            Some(shape) => {
                serde_saphyr::with_deserializer_from_str_with_options(&text, options(), |reader| {
                    shape.deserialize(reader)
                })
            }
        }
    };
    let value = parse().with_context(|| complaint(path))?;
    from_value(value).with_context(|| complaint(path))
}

pub fn from_value<T: DeserializeOwned + Default>(value: Value) -> Result<T> {
    Ok(serde_json::from_value::<Section<T>>(value)?.0)
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Shape {
    Map(Entries),
    List(Vec<Shape>),
    Scalar(IgnoredAny),
}

/// The shapes of a map's values, in order.
struct Entries(Vec<Shape>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((IgnoredAny, shape)) = entries.next_entry()? {
            self.0.push(shape);
        }
        Ok(self)
    }
}

impl<'de> DeserializeSeed<'de> for &Shape {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self {
            Shape::Map(Entries(shapes)) => deserializer.deserialize_map(Children(shapes)),
            Shape::List(shapes) => deserializer.deserialize_seq(Children(shapes)),
            Shape::Scalar(_) => Option::<String>::deserialize(deserializer).map(Value::from),
        }
    }
}

struct Children<'a>(&'a [Shape]);

impl<'de> Visitor<'de> for Children<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let values = self
            .0
            .iter()
            .filter_map(|shape| items.next_element_seed(shape).transpose());
        let list = values.collect();
        items.next_element::<IgnoredAny>()?;
        list
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = serde_json::Map::new();
        let mut shapes = self.0.iter();
        while let Some((key, shape)) = entries.next_key::<Option<String>>()?.zip(shapes.next()) {
            map.insert(key.unwrap_or_default(), entries.next_value_seed(shape)?);
        }
        Ok(map.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_stay_as_they_were_written() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = "a: &x [1.50, 010, yes, '', ~]\nb: {~: -.inf, 07: *x}\nc: 1\nc: [{}, []]";
        std::fs::write(&file, text).unwrap();
        let list = serde_json::json!(["1.50", "010", "yes", "", null]);
        let expected =
            serde_json::json!({"a": list, "b": {"": "-.inf", "07": list}, "c": [{}, []]});
        assert_eq!(
            load_as_written::<Value>(file.path(), &Constants::default()).unwrap(),
            expected
        );
    }
}
