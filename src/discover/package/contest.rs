//! A contest's lists of its problems, as BAPCtools, DOMjudge, CMS and Polygon keep them.
//!
//! The packages lie beside such a list, or in a folder `problems` there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::regex;
use serde_json::Value;

use super::yaml;
use crate::base::files::{paths, read};
use crate::base::text::escape;
use crate::model::omission::{Omission, Reason};

pub const LIST_FILES: [&str; 7] = [
    "problems.yaml",
    "problems.yml",
    "problems.json",
    "problemset.yaml",
    "contest.yaml",
    "contest.yml",
    "contest.xml",
];
const INNER_FOLDER: &str = "problems";

/// What a list says of one problem.
pub struct Entry {
    pub file: PathBuf,
    /// The name of the problem's folder.
    id: String,
    pub time_limit: Option<String>,
    pub memory_limit: Option<String>,
}

/// Returns the folders in which the lists for the packages in `folder` may lie.
pub fn folders_of_lists(folder: &Path) -> impl Iterator<Item = &Path> {
    let steps = 1 + usize::from(folder.ends_with(INNER_FOLDER));
    folder.ancestors().take(steps)
}

/// Returns what the lists of a package's contest say of it.
pub fn entries_for(root: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for folder in root.parent().into_iter().flat_map(folders_of_lists) {
        entries.extend(entries_in(folder)?);
    }
    entries.retain(|entry| root.ends_with(&entry.id));
    Ok(entries)
}

/// Names the listed problems that are not there. A list with no package near it is of something else.
pub fn missing_problems(folder: &Path, has_cases: impl Fn(&Path) -> bool) -> Result<Vec<Omission>> {
    let places = [folder.to_owned(), folder.join(INNER_FOLDER)];
    let is_package = |own: &Path| super::manifest_in(own).is_some();
    let mut near = places.iter().flat_map(|place| paths::children(place));
    if !near.any(|own| is_package(&own)) {
        return Ok(Vec::new());
    }
    let is_missing = |entry: &Entry| {
        let mut folders = places.iter().map(|place| place.join(&entry.id));
        !folders.any(|own| is_package(&own) || has_cases(&own))
    };
    let omission = |Entry { file, id, .. }| {
        let fault = format!(
            "lists `{}`, which is no package here",
            escape::shortened(&id, 100)
        );
        Omission::new(
            Reason::NoData,
            &file,
            fault,
            "add its package, remove it there",
        )
    };
    Ok(entries_in(folder)?
        .into_iter()
        .filter(is_missing)
        .map(omission)
        .collect())
}

fn entries_in(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for file in LIST_FILES.map(|name| folder.join(name)) {
        for own in listed(&file)? {
            let text = |keys: &[&str]| {
                keys.iter()
                    .find_map(|&key| own[key].as_str())
                    .map(String::from)
            };
            let id = own
                .as_str()
                .map(String::from)
                .or(text(&["id", "short-name"]));
            entries.extend(id.map(|id| Entry {
                file: file.clone(),
                id,
                time_limit: text(&["time_limit", "timelimit", "time-limit"]),
                memory_limit: text(&["memory_limit", "memory-limit"]),
            }));
        }
    }
    Ok(entries)
}

/// Each problem is its name, or a map.
fn listed(file: &Path) -> Result<Vec<Value>> {
    let text = read::text_if_there(file)?.unwrap_or_default();
    if paths::extension(file) == "xml" {
        let addresses = regex!(r#"<problem\s[^>]*url="[^"]*/([^/"]+)""#).captures_iter(&text);
        return Ok(addresses.map(|found| found[1].into()).collect());
    }
    let written = yaml::parse_as_written(&text).with_context(|| {
        format!(
            "{} is not a valid list of a contest's problems; correct or remove it",
            paths::name(file)
        )
    })?;
    let lists = [
        &written,
        &written["problems"],
        &written["tasks"],
        &written["problemi"],
    ];
    Ok(lists
        .into_iter()
        .flat_map(Value::as_array)
        .flatten()
        .cloned()
        .collect())
}
