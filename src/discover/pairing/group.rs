//! Makes cases of the inputs in one folder.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::listing::File;
use crate::base::files::paths;
use crate::model::corpus::{Blob, Case, Place};

/// A folder that holds inputs, with what the ids of its cases are made from.
pub struct InputFolder {
    pub place: Arc<Place>,
    name: Arc<str>,
}

impl InputFolder {
    pub fn of(folder: &Path) -> Self {
        Self {
            place: Place::of(folder),
            name: paths::name(folder).into(),
        }
    }

    /// Makes a case that has no answer yet.
    pub fn case(&self, input: &File, has_twin: bool) -> Case {
        let name = input
            .name
            .to_str()
            .map_or_else(|| paths::lossless(&input.name).into(), Cow::Borrowed);
        // `1.in` and `1.IN` need different ids.
        let is_dropped = |end: &str| end == "in" || (end.eq_ignore_ascii_case("in") && !has_twin);
        let stem = match name.rsplit_once('.') {
            Some((stem, end)) if !stem.is_empty() && is_dropped(end) => stem,
            _ => &name,
        };
        let id = match &*self.name {
            "." => stem.into(),
            folder => [folder.trim_end_matches('/'), "/", stem].concat().into(),
        };
        let blob = Blob::new(&self.place, input.name.clone());
        Case {
            id,
            group: self.name.clone(),
            defect: oddity(&blob, input),
            answer: blob.clone(),
            input: blob,
            has_answer: false,
            rule: None,
        }
    }
}

pub fn oddity(blob: &Blob, file: &File) -> Option<Arc<String>> {
    let oddity = file.oddity?;
    Some(format!("{} is {oddity}; replace or remove it", blob.name()).into())
}
