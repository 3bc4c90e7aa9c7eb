//! Searches for cases: below a path, or in the default folder where none is named.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::locator::{self, Locator};
use crate::corpus::{self, Case, Corpus, Unreadable};
use crate::files::paths;
use crate::note::{Note, Notes};
use crate::text::{phrase, shell};

pub const USUAL_FOLDERS: [&str; 5] = ["cases", "test", "tests", "testcases", "data"];

/// This reaches the cases of a package in a folder of packages, as in `problems/a/data/secret/1.in`.
const BESIDE_DEPTH: usize = 4;

/// A path that names cases, with those cases.
#[derive(Clone)]
pub struct Search {
    pub scope: PathBuf,
    pub corpus: Corpus,
}

impl Search {
    pub fn below(scope: PathBuf) -> Self {
        Self {
            corpus: Corpus::below(&scope),
            scope,
        }
    }

    pub fn of_cases(scope: PathBuf, cases: Vec<Case>) -> Self {
        let corpus = Corpus {
            cases,
            ..Corpus::default()
        };
        Self { scope, corpus }
    }

    pub fn is_empty(&self) -> bool {
        self.corpus.cases.is_empty()
    }

    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.corpus.cases.iter().map(|case| case.input.path())
    }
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

/// Finds the usual folders that hold cases. One with settings outranks the others.
fn usual_searches(here: &Path) -> Vec<Search> {
    let mut found: Vec<_> = usual_folders(here).into_iter().map(Search::below).collect();
    found.retain(|search| !search.is_empty());
    let is_described = |search: &Search| locator::is_described(&search.scope);
    if found.iter().any(is_described) {
        found.retain(is_described);
    }
    found
}

pub fn refuse_several(searches: &[Search]) -> Result<()> {
    if searches.len() > 1 {
        let names = phrase::listed(searches.iter().map(|search| paths::name(&search.scope)));
        bail!("several folders hold cases: {names}; name the one to use");
    }
    Ok(())
}

/// Gives one search at least.
pub fn default_folders(locator: &mut Locator) -> Result<Vec<Search>> {
    let here = current_folder()?;
    let usual = usual_searches(&here);
    if !usual.is_empty() {
        return Ok(usual);
    }
    let search = Search::below(here.clone());
    // From among a package's submissions, its cases are meant.
    let files = locator.files_for(&here, &here);
    if search.is_empty() && files.manifest.is_some() {
        return Ok(vec![Search::below(files.folder)]);
    }
    Ok(vec![search])
}

/// Names the inputs in the current folder, and the folders of cases near it, that were passed over
/// for a usual folder. `judged` are the searches that were made besides.
pub fn note_cases_beside(default: &Path, judged: &[&Search], notes: &Notes) -> Result<()> {
    let here = current_folder()?;
    if default.parent() != Some(&here) {
        return Ok(());
    }
    // What a build tool has made is large, and holds none of the user's cases.
    let is_built =
        |folder: &Path| folder.join("CACHEDIR.TAG").exists() || folder.ends_with("node_modules");
    let others = judged.iter().filter(|search| search.scope != default);
    let taken: HashSet<_> = others.flat_map(|search| search.inputs()).collect();
    let is_left = |case: &&Case| !taken.contains(&case.input.path());
    let mut places = BTreeSet::new();
    for case in Corpus::within(&here).cases.iter().filter(is_left) {
        places.insert(case.input.path());
    }
    for folder in paths::children(&here) {
        if folder.is_dir() && !paths::is_same(&folder, default) && !is_built(&folder) {
            let cases = Corpus::to_depth(&folder, BESIDE_DEPTH).cases;
            let answered = cases.iter().filter(|case| case.has_answer).filter(is_left);
            places.extend(answered.map(|case| case.input.folder().to_owned()));
        }
    }
    let names = corpus::sorted_names(&Vec::from_iter(places));
    notes.add_files(Note::OutsideDefaultFolder, names);
    Ok(())
}

/// Finds the default case folder, which may have settings before it has cases.
pub fn settings_folder() -> Result<PathBuf> {
    let here = current_folder()?;
    let mut usual = usual_searches(&here);
    // Folders without settings of their own all lead to the same ones.
    if usual
        .iter()
        .any(|search| locator::is_described(&search.scope))
    {
        refuse_several(&usual)?;
    }
    if let Some(search) = usual.pop() {
        return Ok(search.scope);
    }
    let described = usual_folders(&here)
        .into_iter()
        .find(|folder| locator::is_described(folder));
    Ok(described.unwrap_or(here))
}

pub fn nothing_found(folder: &Path, corpus: &Corpus) -> String {
    if let Some(zip) = corpus.zips.first().map(|zip| paths::name(zip)) {
        return format!(
            "no case in {}; if {zip} has them, name it, as in `casecheck {} main.cpp`",
            paths::name(folder),
            shell::quote(&zip)
        );
    }
    let orphans = corpus
        .orphans
        .iter()
        .chain(&corpus.hidden)
        .chain(&corpus.unknown_pairs)
        .chain(&corpus.unknown_answers)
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
         `casecheck import` makes cases of a statement's samples, and `casecheck init` writes Snake's.",
        paths::name(folder),
        if seen.is_empty() {
            "no files".to_owned()
        } else {
            phrase::listed(seen)
        },
        corpus::looked_for(),
    )
}
