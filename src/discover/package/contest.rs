//! A contest's list of its problems, as BAPCtools, DOMjudge and CMS keep it beside the packages.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::yaml::Document;
use crate::base::text::escape;
use crate::model::omission::{Omission, Reason};

pub const LIST_FILES: [&str; 4] = [
    "problems.yaml",
    "problems.yml",
    "problemset.yaml",
    "contest.yaml",
];

struct Entry {
    file: PathBuf,
    /// The name of the problem's folder.
    id: String,
    time_limit: Option<String>,
}

fn entries(folder: &Path) -> Vec<Entry> {
    let mut entries = Vec::new();
    for file in LIST_FILES.map(|name| folder.join(name)) {
        let written = Document::read(&file).value;
        let lists = [&written, &written["problems"], &written["tasks"]];
        for own in lists.into_iter().flat_map(Value::as_array).flatten() {
            let text =
                |values: &[&Value]| values.iter().find_map(|own| own.as_str()).map(String::from);
            entries.extend(
                text(&[own, &own["id"], &own["short-name"]]).map(|id| Entry {
                    file: file.clone(),
                    id,
                    time_limit: text(&[&own["time_limit"], &own["timelimit"]]),
                }),
            );
        }
    }
    entries
}

/// Returns the time limits that the lists beside a package give it, each with its file.
pub fn time_limits(root: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let entries = root.parent().into_iter().flat_map(entries);
    let own = entries.filter(|entry| root.ends_with(&entry.id));
    own.filter_map(|entry| Some((entry.file, entry.time_limit?)))
}

/// Names the listed problems that are not there. If none is, the contest is kept elsewhere.
pub fn missing_problems(folder: &Path, is_problem: impl Fn(&Path) -> bool) -> Vec<Omission> {
    let entries = entries(folder).into_iter();
    let (there, missing): (Vec<_>, Vec<_>) =
        entries.partition(|own| is_problem(&folder.join(&own.id)));
    let omission = |Entry { file, id, .. }| {
        let fault = format!(
            "lists `{}`, which is no package beside it",
            escape::shortened(&id, 100)
        );
        Omission::new(
            Reason::NoData,
            &file,
            fault,
            "add its package, remove it there",
        )
    };
    let missing = missing.into_iter().filter(|_| !there.is_empty());
    missing.map(omission).collect()
}
