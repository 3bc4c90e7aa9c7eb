//! Looks into a hidden folder, which is not walked, to see whether it may hold cases, settings or solutions.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::files::paths;
use crate::discover::companion::{self, cph};
use crate::discover::{pairing, scan};
use crate::model::config;
use crate::model::omission::{Concern, Omission, Reason};

pub enum Contents {
    MayHoldCases,
    /// It holds no case, and these files that are named like casecheck's settings.
    Settings(Vec<PathBuf>),
}

/// A hidden folder may be a large cache, so only its first files are looked at.
pub fn look_into(hidden: &Path) -> Contents {
    let with_source = cph::files_by_source(hidden).into_values().flatten();
    let with_source = HashSet::<_>::from_iter(with_source);
    let mut settings = Vec::new();
    let entries = WalkDir::new(hidden).max_depth(4).into_iter().flatten();
    for file in entries.take(2000).map(DirEntry::into_path) {
        let is_case = file.extension().is_some()
            && pairing::may_be_part_of_case(&file)
            && !pairing::is_ordinary(&file);
        if is_case
            || (paths::extension(&file) == "prob" && !with_source.contains(&file))
            || companion::has_other_tests(&file, std::iter::empty())
        {
            return Contents::MayHoldCases;
        }
        settings.extend(is_like_settings(&file).then_some(file));
    }
    Contents::Settings(settings)
}

fn is_like_settings(file: &Path) -> bool {
    let folder = file.parent().unwrap_or(file);
    let is_in_own = folder.ends_with("casecheck") || folder.ends_with(".casecheck");
    let is_toml = is_in_own && paths::extension(file) == "toml";
    (file.ends_with(config::FILE_NAME) || is_toml) && config::users_file().as_deref() != Some(file)
}

/// Counts the hidden subfolders of a folder of solutions that hold sources.
pub fn with_sources_in(folder: &Path) -> impl Iterator<Item = Omission> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let hidden = entries
        .map(|entry| entry.path())
        .filter(|path| paths::is_hidden(path));
    hidden.filter_map(|path| with_sources(&path))
}

/// Counts a hidden folder among solutions, if it holds sources.
pub fn with_sources(hidden: &Path) -> Option<Omission> {
    let has_sources = paths::children(hidden)
        .iter()
        .any(|file| scan::is_source(file));
    let fault = "is hidden, and holds sources";
    has_sources.then(|| {
        Omission::new(Reason::HiddenFolder, hidden, fault, "name it").concerning(Concern::Solutions)
    })
}
