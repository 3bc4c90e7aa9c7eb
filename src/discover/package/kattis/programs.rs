//! Finds the programs in a package's folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::settings::GroupSettingsReader;
use crate::base::files::paths;
use crate::discover::package::description::{Omissions, is_grammar};
use crate::exec::toolchain;
use crate::model::omission::{Concern, Omission, Reason};

pub const INPUT_VALIDATORS: &[&str] = &["input_validators", "input_format_validators"];
pub const ANSWER_VALIDATORS: &[&str] = &["answer_validators"];

/// Lists the files and folders of `folder`, except for headers, notes, what editors and compilers
/// leave, and what is turned off by its name.
pub fn all_in(folder: &Path) -> Vec<PathBuf> {
    let is_aside = |path: &PathBuf| {
        [
            "h", "hpp", "md", "txt", "yaml", "pdf", "class", "pyc", "o", "disabled", "template",
        ]
        .contains(&paths::extension(path).as_str())
            || matches!(path.as_os_str().as_encoded_bytes(), [.., b'~' | b'#'])
            || ["README", "__pycache__"]
                .iter()
                .any(|name| path.ends_with(name))
    };
    let mut programs = paths::children(folder);
    programs.retain(|path| !is_aside(path) || toolchain::is_source_saved_as_text(path));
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

pub fn grader(root: &Path) -> Result<PathBuf> {
    match &all_in(&root.join("graders"))[..] {
        [only] => Ok(only.clone()),
        _ => bail!("a group has `grading: custom`, so put exactly one program into graders/"),
    }
}

/// Lists the validators in some folders. A folder that holds a script for checktestdata is that script.
pub fn validators(root: &Path, folders: &[&str], omissions: &mut Omissions) -> Vec<PathBuf> {
    let mut validators = Vec::new();
    for path in folders.iter().flat_map(|folder| all_in(&root.join(folder))) {
        let path = paths::children(&path)
            .into_iter()
            .find(|file| is_grammar(file))
            .unwrap_or(path);
        if paths::extension(&path) == "viva" {
            omissions.unsupported(Concern::Validation, &path, "a grammar for VIVA");
        } else {
            validators.push(path);
        }
    }
    validators
}

/// Finds the validators to which the settings of some case give arguments, and that are not there.
pub fn check_names(
    root: &Path,
    inputs: &BTreeSet<PathBuf>,
    settings: &mut GroupSettingsReader,
    omissions: &mut Omissions,
) {
    let mut named = BTreeSet::new();
    for own in inputs
        .iter()
        .flat_map(|input| settings.of_case(input))
        .flatten()
    {
        for (folders, words) in [
            (INPUT_VALIDATORS, &own.input_validator_args),
            (INPUT_VALIDATORS, &own.input_validator_flags),
            (ANSWER_VALIDATORS, &own.answer_validator_args),
        ] {
            let names = words.iter().flat_map(|words| words.arguments().by_name);
            named.extend(names.map(|(name, _)| (folders, name)));
        }
    }
    for (folders, name) in named {
        let is_named =
            |path: PathBuf| path.ends_with(&name) || path.with_extension("").ends_with(&name);
        let mut validators = folders.iter().flat_map(|folder| all_in(&root.join(folder)));
        if !validators.any(is_named) {
            let fault =
                format!("has no `{name}`, to which the settings of some tests give arguments");
            let remedy = "correct the name there";
            let folder = root.join(folders[0]);
            let omission = Omission::new(Reason::SelectsNothing, &folder, fault, remedy);
            omissions.add(Concern::Validation, omission);
        }
    }
}
