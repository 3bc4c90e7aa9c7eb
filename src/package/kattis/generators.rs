//! Tells which of the secret cases in BAPCtools's `generators.yaml` have not been generated.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::yaml::{self, Words};
use crate::files::paths;
use crate::package::description::Absent;

/// A map with one of these keys is a case that has an input.
const SOURCES: [&str; 4] = ["generate", "copy", "in", "input"];
/// BAPCtools allows no larger `count`.
const MOST_REPEATS: u64 = 1000;

/// YAML in which a name may be a number or nothing, as it may not in JSON.
#[derive(Deserialize)]
#[serde(untagged)]
enum Node {
    Map(BTreeMap<Words, Node>),
    List(Vec<Node>),
    Scalar(Value),
}

impl From<Node> for Value {
    fn from(node: Node) -> Self {
        match node {
            Node::Map(entries) => entries
                .into_iter()
                .map(|(name, node)| (name.0.join(" "), node))
                .collect(),
            Node::List(items) => items.into_iter().collect(),
            Node::Scalar(value) => value,
        }
    }
}

pub fn file_in(root: &Path) -> PathBuf {
    root.join("generators").join("generators.yaml")
}

pub fn absent(root: &Path) -> Result<Absent> {
    let listed_in = file_in(root);
    let description = Node::Map(yaml::load(&listed_in)?).into();
    let folder = root.join("data").join("secret");
    let mut inputs = Vec::new();
    for (_, secret) in children(&description).filter(|(name, _)| *name == "secret") {
        list_cases(secret, &folder, &mut inputs);
    }

    let mut present: HashMap<_, usize> = HashMap::new();
    for input in inputs_below(&folder) {
        *present
            .entry(unnumbered(&input.with_extension("")))
            .or_default() += 1;
    }
    inputs.retain(|input| match present.get_mut(&unnumbered(input)) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    });
    Ok(Absent {
        inputs,
        listed_in,
        remedy: "make them with BAPCtools's `bt generate`",
    })
}

pub fn inputs_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .flatten();
    let files = entries.map(|entry| entry.into_path());
    files.filter(|file| paths::extension(file) == "in")
}

/// A folder's `data` is a map of names, or a list of such maps.
fn children(folder: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let maps = match &folder["data"] {
        Value::Array(maps) => maps.as_slice(),
        map => std::slice::from_ref(map),
    };
    maps.iter().filter_map(Value::as_object).flatten()
}

fn list_cases(folder: &Value, path: &Path, cases: &mut Vec<PathBuf>) {
    for (place, (name, node)) in (1..).zip(children(folder)) {
        let path = match name.as_str() {
            "" => path.join(place.to_string()),
            name => path.join(name),
        };
        if node.get("data").is_some() {
            list_cases(node, &path, cases);
        } else if !node.is_object() || SOURCES.iter().any(|key| node.get(key).is_some()) {
            let count = repeats(&node["count"]).unwrap_or(1).min(MOST_REPEATS);
            cases.extend((0..count).map(|_| path.clone()));
        }
    }
}

/// A `count` is a number, a list, or a range such as `2..=5`.
fn repeats(count: &Value) -> Option<u64> {
    match count {
        Value::Array(values) => Some(values.len() as u64),
        Value::String(range) => {
            let (first, last) = range.split_once("..=")?;
            let distance = first.parse::<i64>().ok()?.abs_diff(last.parse().ok()?);
            Some(distance.saturating_add(1))
        }
        number => number.as_u64(),
    }
}

/// Each version of BAPCtools numbers cases in its own way, so names are compared without numbers.
fn unnumbered(case: &Path) -> Vec<String> {
    let without_numbers = |name| {
        let name = paths::lossless(name);
        let words = name.split('-');
        let words = words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
        words.collect::<Vec<_>>().join("-")
    };
    case.iter().map(without_numbers).collect()
}
