//! Holds a contest's list of problems against the folders beside it.

use std::path::Path;

use super::yaml::Document;
use crate::base::text::escape;
use crate::model::omission::{Omission, Reason};

pub const LIST_FILE: &str = "problems.yaml";

/// Names the listed problems that have no folder. A list for which none has one is of a contest that is kept elsewhere.
pub fn missing_problems(folder: &Path) -> Vec<Omission> {
    let file = folder.join(LIST_FILE);
    let list = Document::read(&file).value;
    let entries = list.as_array().into_iter().flatten();
    let ids = entries.flat_map(|problem| problem["id"].as_str());
    let (there, missing): (Vec<_>, Vec<_>) = ids.partition(|id| folder.join(id).is_dir());
    let omission = |id: &str| {
        let fault = format!(
            "lists `{}`, which has no folder",
            escape::shortened(id, 100)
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
