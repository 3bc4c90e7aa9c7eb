//! Looks into a hidden folder, which is not walked, to see whether it may hold cases or settings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::files::paths;
use crate::discover::companion::{self, cph};
use crate::discover::pairing;
use crate::model::config;

/// A hidden folder may be a large cache, so only its first files are looked at.
fn first_files(hidden: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(hidden).max_depth(4).into_iter().flatten();
    entries.take(2000).map(DirEntry::into_path)
}

/// Lists the files that are named like casecheck's settings.
pub fn settings(hidden: &Path) -> impl Iterator<Item = PathBuf> {
    first_files(hidden).filter(|file| {
        let folder = file.parent().unwrap_or(file);
        let is_in_own = folder.ends_with("casecheck") || folder.ends_with(".casecheck");
        let is_toml = is_in_own && paths::extension(file) == "toml";
        (file.ends_with(config::FILE_NAME) || is_toml)
            && config::users_file().as_ref() != Some(file)
    })
}

pub fn may_hold_cases(hidden: &Path) -> bool {
    let with_source = cph::files_by_source(hidden).into_values().flatten();
    let with_source = HashSet::<_>::from_iter(with_source);
    first_files(hidden).any(|path| {
        let path = &*path;
        let is_case = path.extension().is_some()
            && pairing::may_be_part_of_case(path)
            && !pairing::is_ordinary(path);
        is_case
            || (paths::extension(path) == "prob" && !with_source.contains(path))
            || companion::has_other_tests(path, std::iter::empty())
    })
}
