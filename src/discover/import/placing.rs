//! Gives each of several problems a folder of its own.

use std::path::{Path, PathBuf};

use regex::regex;

use super::{destination, saved};
use crate::discover::companion::SavedProblem;
use crate::discover::import::samples;
use crate::discover::pairing;
use crate::model::config;

const LONGEST_NAME: usize = 40;

pub fn folder_for_problem(root: &Path, problem: &SavedProblem) -> PathBuf {
    let name = safe_name(&short_name(problem));
    // The group comes first, since `A-contest` would be taken for another folder of problem `A`.
    let longer = format!(
        "{}-{name}",
        safe_name(problem.group.as_deref().unwrap_or_default())
    );
    first_fitting(root, name, longer, |path| saved::is_held_by(path, problem))
}

pub fn folder_for_samples(root: &Path, stem: &str, text: &str) -> PathBuf {
    let name = safe_name(stem);
    let inputs: Vec<_> = samples::find(text)
        .into_iter()
        .map(|sample| sample.input)
        .collect();
    let holds_one = |path: &Path| {
        let known = destination::known_inputs(path);
        inputs
            .iter()
            .any(|input| known.contains_key(&destination::identity(input.as_bytes())))
    };
    first_fitting(root, name.clone(), format!("problem-{name}"), holds_one)
}

/// Takes the first folder that holds this problem already, or no problem at all.
fn first_fitting(
    root: &Path,
    name: String,
    longer: String,
    is_own: impl Fn(&Path) -> bool,
) -> PathBuf {
    let is_free = |path: &Path| {
        let is_unused =
            || !path.join(config::FILE_NAME).exists() && destination::known_inputs(path).is_empty();
        path.symlink_metadata()
            .ok()
            .is_none_or(|facts| facts.is_dir() && is_unused())
    };
    let numbered = (2..).map(|number| format!("{longer}-{number}"));
    let names = [name, longer.clone()].into_iter().chain(numbered);
    let mut paths = names.map(|name| root.join(name));
    paths
        .find(|path| is_own(path) || is_free(path))
        .unwrap_or_default()
}

/// Returns what a contestant would call the source: `A` for "A. Watermelon", or a judge's number.
fn short_name(problem: &SavedProblem) -> String {
    let letter = regex!(r"^(?:Problem )?([A-Z][0-9x]?|[0-9]+)(?:[.:)]| -) ");
    let number = regex!(r"^http.*/([0-9]{3,})/?$");
    let source = problem
        .src_path
        .as_ref()
        .map(|path| path.to_string_lossy().replace('\\', "/"));
    if let Some(stem) = source.as_ref().and_then(|path| Path::new(path).file_stem()) {
        return stem.to_string_lossy().into_owned();
    }
    let name = problem.name.as_deref().unwrap_or_default();
    let url = problem.url.as_deref().unwrap_or_default();
    let found = letter.captures(name).or_else(|| number.captures(url));
    found.map_or_else(|| name.to_owned(), |found| found[1].to_owned())
}

/// Keeps only letters and digits, and avoids the names that mean something to Windows or to a run.
fn safe_name(text: &str) -> String {
    let taken = regex!(
        r"(?i)^(?:con|prn|aux|nul|com\d|lpt\d|src|sol|solutions?|run|list|validate|solve|stress|import|init|merge|completions)$"
    );
    let start: String = text.chars().take(LONGEST_NAME).collect();
    let words = start.split(|character: char| !character.is_alphanumeric() && character != '_');
    let name = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    match name {
        _ if name.is_empty() => "problem".to_owned(),
        _ if taken.is_match(&name) || pairing::is_folder_of_cases(name.as_ref()) => {
            format!("{name}-problem")
        }
        _ => name,
    }
}
