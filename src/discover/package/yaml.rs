//! Reads YAML as the judges' own tools do.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{
    DeserializeOwned, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::{Map, Value};
use serde_saphyr::options::{DuplicateKeyPolicy, NonFiniteFloatPolicy};
use serde_saphyr::{Options, Spanned};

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
                switches.retain(|_, is_on| {
                    is_on
                        .as_str()
                        .is_some_and(|word| ["true", "yes", "on"].contains(&&*word.to_lowercase()))
                });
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

/// A file that is absent or empty says nothing, so it returns the defaults.
pub fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let Some(text) = read::text_if_there(path)? else {
        return Ok(T::default());
    };
    let content: Option<Section<T>> =
        serde_saphyr::from_str_with_options(&text, options()).with_context(|| complaint(path))?;
    Ok(content.unwrap_or_default().0)
}

/// Like `load`, but every scalar is the text that was written, so that `1.50` and `010` reach a
/// program unchanged.
pub fn load_as_written<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &Constants,
) -> Result<T> {
    let text = read::text_if_there(path)?.unwrap_or_default();
    let text = String::from_utf8_lossy(&constants.fill(text.as_bytes())).into_owned();
    parse_as_written(&text)
        .and_then(from_value)
        .with_context(|| complaint(path))
}

pub fn parse_as_written(text: &str) -> Result<Value> {
    Ok(Document::parse(text)?.value)
}

/// A file's scalars as they were written, and the keys whose values a later key replaces.
#[derive(Default)]
pub struct Document {
    pub value: Value,
    /// Each is a path, such as `limits.memory`.
    pub repeated_keys: Vec<String>,
}

impl Document {
    /// A file that cannot be read is taken for empty, and left to whatever uses it.
    pub fn read(path: &Path) -> Self {
        let document = read::text(path).and_then(|text| Self::parse(&text));
        document.unwrap_or_default()
    }

    fn parse(text: &str) -> Result<Self> {
        let mut options = options();
        options.duplicate_keys = DuplicateKeyPolicy::PassThrough;
        let root: Option<Spanned<Node>> = serde_saphyr::from_str_with_options(text, options)?;
        let mut repeated_keys = Vec::new();
        let value = root.map_or(Value::Null, |root| {
            as_written(root, text, &mut repeated_keys)
        });
        Ok(Self {
            value,
            repeated_keys,
        })
    }
}

pub fn from_value<T: DeserializeOwned + Default>(value: Value) -> Result<T> {
    Ok(serde_json::from_value::<Section<T>>(value)?.0)
}

enum Node {
    Known(Value),
    /// A number or a boolean, whose spelling is only in the source.
    Typed,
    List(Vec<Spanned<Node>>),
    Map(Vec<(Option<String>, Spanned<Node>)>),
}

fn as_written(node: Spanned<Node>, source: &str, repeated: &mut Vec<String>) -> Value {
    let span = node.defined.span();
    let start = span.byte_offset().unwrap_or(0) as usize;
    match node.value {
        Node::Known(value) => value,
        Node::Typed => source
            .get(start..start + span.byte_len().unwrap_or(0) as usize)
            .into(),
        Node::List(items) => items
            .into_iter()
            .map(|item| as_written(item, source, repeated))
            .collect(),
        Node::Map(entries) => {
            let mut map = Map::new();
            for (key, item) in entries {
                let (key, known) = (key.unwrap_or_default(), repeated.len());
                let value = as_written(item, source, repeated);
                for inner in &mut repeated[known..] {
                    *inner = format!("{key}.{inner}");
                }
                let is_lost = |old: &Value| !old.is_null() && *old != value;
                repeated.extend(map.get(&key).is_some_and(is_lost).then(|| key.clone()));
                map.insert(key, value);
            }
            map.into()
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::Typed)
    }
}

macro_rules! visit_typed {
    ($($name:ident: $kind:ty),*) => {$(
        fn $name<E>(self, _: $kind) -> Result<Self, E> {
            Ok(Self::Typed)
        }
    )*};
}

impl<'de> Visitor<'de> for Node {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    visit_typed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(Self::Known(Value::Null))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self::Known(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Self::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Self::Map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_stay_as_they_were_written() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = "# 뱀\nd: [!!int 0x1F, 1_0, 123456789012345678901234567890, +1e3]\na: &x [1.50, 010, yes, '', ~]\nb: {~: -.inf, 07: *x}\nc: 1\nc: [{}, []]";
        std::fs::write(&file, text).unwrap();
        let list = serde_json::json!(["1.50", "010", "yes", "", null]);
        let expected = serde_json::json!({"a": list, "b": {"": "-.inf", "07": list}, "c": [{}, []], "d": ["0x1F", "1_0", "123456789012345678901234567890", "+1e3"]});
        assert_eq!(
            load_as_written::<Value>(file.path(), &Constants::default()).unwrap(),
            expected
        );
    }

    #[test]
    fn a_key_is_repeated_only_where_a_value_is_lost() {
        let text = "a: &x {b: 1, b: 2, 3: x, 3: y}\nc: {<<: {b: 1}, b: 3}\nd: 1\nd: 1\ne:\ne: 1\nf: [{'': 1}, {'': 2}]";
        let document = Document::parse(text).unwrap();
        assert_eq!(document.repeated_keys, ["a.b", "a.3"]);
    }
}
