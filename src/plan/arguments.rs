//! Tells the PATH arguments apart: folders of cases, case files and solutions.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::locator::{self, Locator};
use super::{layers, mounting};
use crate::corpus::{self, Case, Corpus, Unreadable};
use crate::files::{paths, read};
use crate::note::Note;
use crate::text::{escape, phrase};
use crate::toolchain::{self, Languages};
use crate::{config, process};

pub const USUAL_FOLDERS: [&str; 5] = ["cases", "test", "tests", "testcases", "data"];

/// This reaches the cases of a package in a folder of packages, as in `problems/a/data/secret/1.in`.
const BESIDE_DEPTH: usize = 4;

#[derive(Default)]
pub struct Sorted {
    pub searches: Vec<Search>,
    pub solutions: Vec<PathBuf>,
}

/// A path that names cases, with those cases.
pub struct Search {
    pub scope: PathBuf,
    pub corpus: Corpus,
}

impl Search {
    fn below(scope: PathBuf) -> Self {
        Self {
            corpus: Corpus::below(&scope),
            scope,
        }
    }

    fn is_empty(&self) -> bool {
        self.corpus.cases.is_empty()
    }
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
        } else if let Some(case) = case_of(&path, &mut listings) {
            sorted.searches.push(Search {
                scope: case.input.path(),
                corpus: Corpus {
                    cases: vec![case],
                    ..Corpus::default()
                },
            });
        } else if process::is_executable(&path) {
            sorted.solutions.push(path);
        } else {
            unknown.push(path);
        }
    }
    if sorted.searches.is_empty() {
        let found = default_folder(locator);
        // With no cases anywhere, the path that made no sense is the likelier mistake.
        if let Some(path) = unknown
            .first()
            .filter(|_| found.as_ref().is_ok_and(Search::is_empty))
        {
            bail!(neither(path));
        }
        sorted.searches.push(found?);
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

fn neither(path: &Path) -> String {
    format!(
        "{} is neither a case nor a solution in a known language; \
         name an executable with -s, or a shell line with -c",
        paths::name(path)
    )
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

fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().context("cannot read the current folder")
}

/// Lists the usual folders for cases, unless `here` is itself a problem.
fn usual_folders(here: &Path) -> Vec<PathBuf> {
    if locator::is_described(here) {
        return Vec::new();
    }
    let folders = USUAL_FOLDERS.iter().map(|name| here.join(name));
    folders.filter(|folder| folder.is_dir()).collect()
}

/// Finds the one usual folder that holds cases.
fn usual_search(here: &Path) -> Result<Option<Search>> {
    let mut found: Vec<_> = usual_folders(here).into_iter().map(Search::below).collect();
    found.retain(|search| !search.is_empty());
    let is_described = |search: &Search| locator::is_described(&search.scope);
    if found.iter().any(is_described) {
        found.retain(is_described);
    }
    if found.len() > 1 {
        let names = phrase::listed(found.iter().map(|search| paths::name(&search.scope)));
        bail!("several folders hold cases: {names}; name the one to use");
    }
    Ok(found.pop())
}

fn default_folder(locator: &mut Locator) -> Result<Search> {
    let here = current_folder()?;
    let search = usual_search(&here)?.unwrap_or_else(|| Search::below(here.clone()));
    if search.scope != here {
        let others = cases_beside(&search.scope, &here);
        locator
            .notes
            .add_files(Note::OutsideDefaultFolder, corpus::sorted_names(&others));
    }
    // From among a package's submissions, its cases are meant.
    let files = locator.files_for(&search.scope, &search.scope);
    if search.is_empty() && files.manifest.is_some() {
        return Ok(Search::below(files.folder));
    }
    Ok(search)
}

/// Lists the inputs that lie in `here` itself, and the folders of cases that lie near `taken`.
fn cases_beside(taken: &Path, here: &Path) -> Vec<PathBuf> {
    // What a build tool has made is large, and holds none of the user's cases.
    let is_built =
        |folder: &Path| folder.join("CACHEDIR.TAG").exists() || folder.ends_with("node_modules");
    let mut places = BTreeSet::new();
    for case in Corpus::within(here).cases {
        places.insert(case.input.path());
    }
    for folder in paths::children(here) {
        if folder.is_dir() && folder != taken && !is_built(&folder) {
            let cases = Corpus::to_depth(&folder, BESIDE_DEPTH).cases;
            let answered = cases.iter().filter(|case| case.has_answer);
            places.extend(answered.map(|case| case.input.folder().to_owned()));
        }
    }
    places.into_iter().collect()
}

/// Finds the default case folder, which may have settings before it has cases.
pub fn settings_folder() -> Result<PathBuf> {
    let here = current_folder()?;
    if let Some(search) = usual_search(&here)? {
        return Ok(search.scope);
    }
    let described = usual_folders(&here)
        .into_iter()
        .find(|folder| locator::is_described(folder));
    Ok(described.unwrap_or(here))
}

pub fn nothing_found(folder: &Path, corpus: &Corpus) -> String {
    let orphans = corpus
        .orphans
        .iter()
        .chain(&corpus.hidden)
        .chain(&corpus.unknown_pairs)
        .chain(&corpus.unknown_answers)
        .chain(&corpus.zips)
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
         Name solutions with -s or -c, and cases by their folder. \
         `casecheck init` writes the Snake corpus.",
        paths::name(folder),
        if seen.is_empty() {
            "no files".to_owned()
        } else {
            phrase::listed(seen)
        },
        corpus::looked_for(),
    )
}
