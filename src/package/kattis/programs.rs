//! Finds the programs in a package's folders.

use std::path::{Path, PathBuf};

use crate::files::paths;
use crate::note::Note;
use crate::package::description::Omissions;

/// Lists the files and folders of `folder`, but for headers and notes.
pub fn all_in(folder: &Path) -> Vec<PathBuf> {
    let is_aside = |path: &PathBuf| {
        ["h", "hpp", "md", "txt", "yaml"].contains(&paths::extension(path).as_str())
            || ["README", "__pycache__"]
                .iter()
                .any(|name| path.ends_with(name))
    };
    let mut programs = paths::children(folder);
    programs.retain(|path| !is_aside(path));
    programs
}

pub fn output_validators(root: &Path) -> Vec<PathBuf> {
    let single = root.join("output_validator");
    match &all_in(&single)[..] {
        [] => all_in(&root.join("output_validators")),
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    }
}

pub fn input_validators(root: &Path, omissions: &mut Omissions) -> Vec<PathBuf> {
    let is_grammar = |path: &PathBuf| ["ctd", "viva"].contains(&paths::extension(path).as_str());
    let folders = ["input_validators", "input_format_validators"];
    let mut validators = Vec::new();
    for path in folders.iter().flat_map(|folder| all_in(&root.join(folder))) {
        let mut files = paths::children(&path).into_iter().chain([path.clone()]);
        match files.find(is_grammar) {
            Some(grammar) => omissions.of_validators.push(Note::SkippedValidator {
                name: paths::name(&grammar),
                reason: format!(
                    ".{} validators are not supported",
                    paths::extension(&grammar)
                ),
            }),
            None => validators.push(path),
        }
    }
    validators
}
