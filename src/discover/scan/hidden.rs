//! Looks into a hidden folder, which is not walked, to see whether it may hold cases.

use std::path::Path;

use crate::discover::{companion, pairing};

/// A hidden folder may be a large cache, so only its first files are looked at.
pub fn may_hold_cases(hidden: &Path) -> bool {
    let has_no_source = |name: &str| !hidden.with_file_name(name).is_file();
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
            || companion::source_name(path)
                .is_some_and(|name| entry.depth() > 1 || has_no_source(name))
    })
}
