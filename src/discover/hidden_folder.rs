//! Looks into a hidden folder, which is not walked, to see whether it may hold cases.

use std::collections::HashSet;
use std::path::Path;

use crate::base::files::paths;
use crate::discover::companion::{self, cph};
use crate::discover::pairing;

/// A hidden folder may be a large cache, so only its first files are looked at.
pub fn may_hold_cases(hidden: &Path) -> bool {
    let with_source = cph::files_by_source(hidden).into_values().flatten();
    let with_source = HashSet::<_>::from_iter(with_source);
    let entries = walkdir::WalkDir::new(hidden)
        .max_depth(4)
        .into_iter()
        .flatten();
    entries.take(2000).any(|entry| {
        let path = entry.path();
        let is_case = path.extension().is_some()
            && pairing::may_be_part_of_case(path)
            && !pairing::is_ordinary(path);
        is_case
            || (paths::extension(path) == "prob" && !with_source.contains(path))
            || companion::has_other_tests(path, std::iter::empty())
    })
}
