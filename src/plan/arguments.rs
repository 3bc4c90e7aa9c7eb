//! Tells the PATH arguments apart: folders of cases, case files and solutions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::locator::Locator;
use super::search::{self, Search};
use super::{layers, mounting};
use crate::corpus::{self, Case, Corpus};
use crate::files::{paths, read};
use crate::note::Notes;
use crate::text::escape;
use crate::toolchain::{self, Languages};
use crate::{config, process};

#[derive(Default)]
pub struct Sorted {
    pub searches: Vec<Search>,
    /// Whether no path named cases, so that the searches are those of the default folders.
    pub is_default: bool,
    pub solutions: Vec<PathBuf>,
}

pub fn sort(paths: &[PathBuf], locator: &mut Locator) -> Result<Sorted> {
    let mut sorted = Sorted::default();
    let mut listings = HashMap::new();
    let mut unknown = Vec::new();
    for typed in paths {
        let mut path = mounting::open(typed)?;
        path.symlink_metadata().with_context(|| {
            format!(
                "cannot find {}",
                escape::visible(paths::lossless(typed.as_os_str()))
            )
        })?;
        if corpus::DESCRIPTIONS
            .iter()
            .any(|description| path.ends_with(description))
        {
            path.pop();
        }
        if path.is_dir() {
            sorted.searches.push(Search::below(path));
        } else if toolchain::is_in_builtin_language(&path) || read::is_machine_code(&path) {
            sorted.solutions.push(path);
        } else if let Some(case) = case_of(&with_settings(&path, locator), &mut listings) {
            let search = Search::of_cases(case.input.path(), vec![case]);
            sorted.searches.push(search);
        } else if process::is_executable(&path) {
            sorted.solutions.push(path);
        } else {
            unknown.push(path);
        }
    }
    if sorted.searches.is_empty() {
        sorted.searches = search::default_folders(locator)?;
        sorted.is_default = true;
        // With no cases anywhere, the path that made no sense is the likelier mistake.
        if let Some(path) = unknown.first().filter(|_| sorted.searches[0].is_empty()) {
            bail!(neither(path));
        }
    }
    for search in &mut sorted.searches {
        if let Some(real) = locator.described_target(&search.scope) {
            *search = Search::below(real);
        }
    }
    for path in unknown {
        if !is_in_own_language(&path, &sorted.searches, locator)? {
            bail!(neither(&path));
        }
        sorted.solutions.push(path);
    }
    Ok(sorted)
}

/// Whether a file that may also be an input is a solution. Some file systems make every file
/// executable, so that alone does not count.
pub fn is_solution(typed: &Path) -> bool {
    let path = paths::absolute(typed);
    let is_script = process::is_executable(&path) && read::is_script(&path);
    let has_own_language = || {
        let folder = path.parent().unwrap_or(&path).to_owned();
        let beside = [Search::of_cases(folder, Vec::new())];
        let unshown = Notes::unshown();
        is_in_own_language(&path, &beside, &mut Locator::new(&unshown)).unwrap_or(false)
    };
    toolchain::is_in_builtin_language(&path)
        || read::is_machine_code(&path)
        || is_script
        || has_own_language()
}

fn neither(path: &Path) -> String {
    format!(
        "{} is neither a case nor a solution in a known language; \
         name an executable with -s, or a shell line with -c",
        paths::name(path)
    )
}

/// Gives the real path of a file, if only there does its folder have settings.
fn with_settings(file: &Path, locator: &mut Locator) -> PathBuf {
    let real = file
        .parent()
        .and_then(|folder| locator.described_target(folder));
    match real.zip(file.file_name()) {
        Some((folder, name)) => folder.join(name),
        None => file.to_owned(),
    }
}

/// Finds the case whose input or answer is at `path`.
fn case_of(path: &Path, listings: &mut HashMap<PathBuf, HashMap<PathBuf, Case>>) -> Option<Case> {
    let by_file = |folder: &PathBuf| {
        let cases = Corpus::within(folder).cases.into_iter();
        cases
            .flat_map(|case| {
                [
                    (case.input.path(), case.clone()),
                    (case.answer.path(), case),
                ]
            })
            .collect()
    };
    listings
        .entry(path.parent()?.to_owned())
        .or_insert_with_key(by_file)
        .get(path)
        .cloned()
}

/// Whether the settings of some case add a language for this file.
fn is_in_own_language(path: &Path, searches: &[Search], locator: &mut Locator) -> Result<bool> {
    for Search { scope, corpus } in searches {
        let folder = corpus
            .cases
            .first()
            .map_or(&**scope, |case| case.input.folder());
        let files = locator.files_for(folder, scope);
        let mut settings = layers::read_defaults(&files, &mut Vec::new())?;
        if let Some(file) = &files.settings {
            settings = config::read(file)?.over(settings);
        }
        if Languages::new(&settings.language)?.for_file(path).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
