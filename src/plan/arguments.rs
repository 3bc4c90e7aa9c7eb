//! Tells the PATH arguments apart: folders of cases, case files and solutions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::home::Homes;
use crate::corpus::{self, Case, Corpus, Unreadable};
use crate::files::{paths, read};
use crate::text::{escape, phrase};
use crate::toolchain::{self, Languages};
use crate::{config, package, process};

const USUAL_FOLDERS: [&str; 5] = ["cases", "test", "tests", "testcases", "data"];

#[derive(Default)]
pub struct Sorted {
    /// Each path that names cases, with those cases.
    pub searches: Vec<(PathBuf, Corpus)>,
    pub solutions: Vec<PathBuf>,
}

pub fn sort(paths: &[PathBuf], homes: &mut Homes) -> Result<Sorted> {
    let mut sorted = Sorted::default();
    let mut listings = HashMap::new();
    let mut unknown = Vec::new();
    for typed in paths {
        let mut path = paths::absolute(typed);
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
            let corpus = Corpus::below(&path);
            sorted.searches.push((path, corpus));
        } else if toolchain::is_in_builtin_language(&path) || read::is_machine_code(&path) {
            sorted.solutions.push(path);
        } else if let Some(case) = case_of(&path, &mut listings) {
            sorted.searches.push((
                case.input.path(),
                Corpus {
                    cases: vec![case],
                    ..Corpus::default()
                },
            ));
        } else if process::is_executable(&path) {
            sorted.solutions.push(path);
        } else {
            unknown.push(path);
        }
    }
    if sorted.searches.is_empty() {
        let found = default_folder(homes);
        // With no cases anywhere, the path that made no sense is the likelier mistake.
        if let Some(path) = unknown.first().filter(|_| {
            found
                .as_ref()
                .is_ok_and(|(_, corpus)| corpus.cases.is_empty())
        }) {
            bail!(neither(path));
        }
        sorted.searches.push(found?);
    }
    for path in unknown {
        if !is_in_own_language(&path, &sorted.searches, homes)? {
            bail!(neither(&path));
        }
        sorted.solutions.push(path);
    }
    Ok(sorted)
}

fn neither(path: &Path) -> String {
    format!(
        "{} is neither a case nor a solution in a known language; name an executable with -s, or a shell line with -c",
        paths::name(path)
    )
}

/// The case whose input or answer is at `path`.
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
fn is_in_own_language(
    path: &Path,
    searches: &[(PathBuf, Corpus)],
    homes: &mut Homes,
) -> Result<bool> {
    for (scope, corpus) in searches {
        let Some(file) = corpus
            .cases
            .first()
            .and_then(|case| homes.of(case.input.folder(), scope).settings)
        else {
            continue;
        };
        if Languages::new(config::read(&file)?.language, PathBuf::new())?
            .for_file(path)
            .is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_described(folder: &Path) -> bool {
    folder.join(config::FILE_NAME).exists() || package::manifest_in(folder).is_some()
}

/// The usual folder that holds cases, if the current one is not itself a problem.
fn usual_folder(here: &Path) -> Result<Option<(PathBuf, Corpus)>> {
    let folders = USUAL_FOLDERS
        .iter()
        .map(|name| here.join(name))
        .filter(|folder| !is_described(here) && folder.is_dir());
    let mut found: Vec<_> = folders
        .map(|folder| (Corpus::below(&folder), folder))
        .collect();
    found.retain(|(corpus, _)| !corpus.cases.is_empty());
    if found.iter().any(|(_, folder)| is_described(folder)) {
        found.retain(|(_, folder)| is_described(folder));
    }
    if found.len() > 1 {
        bail!(
            "several folders hold cases: {}; name the one to use",
            phrase::listed(found.iter().map(|(_, folder)| paths::name(folder)))
        );
    }
    Ok(found.pop().map(|(corpus, folder)| (folder, corpus)))
}

fn default_folder(homes: &mut Homes) -> Result<(PathBuf, Corpus)> {
    let here = std::env::current_dir().context("cannot read the current folder")?;
    let (folder, corpus) =
        usual_folder(&here)?.unwrap_or_else(|| (here.clone(), Corpus::below(&here)));
    // From among a package's submissions, its cases are meant.
    let home = homes.of(&folder, &folder);
    let is_aside = corpus.cases.is_empty() && home.package.is_some();
    Ok(if is_aside {
        (home.folder.clone(), Corpus::below(&home.folder))
    } else {
        (folder, corpus)
    })
}

/// The default case folder, which may have settings before it has cases.
pub fn settings_folder() -> Result<PathBuf> {
    let here = std::env::current_dir().context("cannot read the current folder")?;
    let described = || {
        USUAL_FOLDERS
            .iter()
            .map(|name| here.join(name))
            .find(|folder| !is_described(&here) && is_described(folder))
    };
    Ok(usual_folder(&here)?
        .map(|(folder, _)| folder)
        .or_else(described)
        .unwrap_or(here))
}

pub fn nothing_found(folder: &Path, corpus: &Corpus) -> String {
    let orphans = corpus
        .orphans
        .iter()
        .chain(&corpus.hidden)
        .map(|path| paths::name(path));
    let unreadable = corpus
        .unreadable
        .iter()
        .map(|Unreadable { path, reason }| format!("{} ({reason})", paths::name(path)));
    let mut seen: Vec<_> = orphans
        .chain(unreadable)
        .chain(corpus.others.iter().cloned())
        .collect();
    seen.sort();
    format!(
        "no case in {}\n  seen: {}\n  looked for: {}\n  \
         Name solutions with -s or -c, and cases by their folder. `casecheck init` writes the Snake corpus.",
        paths::name(folder),
        if seen.is_empty() {
            "no files".to_owned()
        } else {
            phrase::listed(seen)
        },
        corpus::looked_for(),
    )
}
