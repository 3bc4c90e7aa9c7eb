//! Finds the programs in a package's folders.

use std::path::{Path, PathBuf};

use super::groups;
use crate::files::paths;
use crate::note::Note;
use crate::package::description::Omissions;

pub const ILLEGAL_NAME: &str = "the format does not allow its name";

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

/// Lists the validators in some folders. A folder that holds a script for checktestdata is that script.
pub fn validators(root: &Path, folders: &[&str], omissions: &mut Omissions) -> Vec<PathBuf> {
    let mut validators = Vec::new();
    for path in folders.iter().flat_map(|folder| all_in(&root.join(folder))) {
        let is_grammar =
            |file: &PathBuf| ["ctd", "viva"].contains(&paths::extension(file).as_str());
        let path = paths::children(&path)
            .into_iter()
            .find(is_grammar)
            .unwrap_or(path);
        let reason = match paths::extension(&path).as_str() {
            "viva" => ".viva validators are not supported",
            _ if !groups::is_legal_name(&path) => ILLEGAL_NAME,
            _ => {
                validators.push(path);
                continue;
            }
        };
        omissions.of_validators.push(Note::SkippedValidator {
            name: paths::name(&path),
            reason: reason.to_owned(),
        });
    }
    validators
}
