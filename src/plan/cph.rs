//! Finds the tests that the editor extension cph keeps for a source.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::mounting;
use super::search::Search;
use crate::companion::{self, SavedProblem};
use crate::config;
use crate::files::{mounts, paths, read};
use crate::note::{Note, Notes};
use crate::toolchain::Key;

pub fn store_of(source: &Path) -> PathBuf {
    source.with_file_name(companion::CPH_FOLDER)
}

/// Lists the sources that cph has a file for, in the folders that were searched.
pub fn sources_in(searches: &[Search]) -> BTreeSet<PathBuf> {
    let hidden = searches.iter().flat_map(|search| &search.corpus.hidden);
    let mut sources = BTreeSet::new();
    for store in hidden.filter(|path| path.ends_with(companion::CPH_FOLDER)) {
        for file in companion::files_in(store) {
            sources.extend(companion::source_name(&file).map(|name| store.with_file_name(name)));
        }
    }
    sources.retain(|source| source.is_file());
    sources
}

/// Names those of the sources whose tests are in none of the `scopes`.
pub fn note_unjudged(sources: &BTreeSet<PathBuf>, scopes: &[PathBuf], notes: &Notes) {
    let unshown = Notes::unshown();
    for source in sources {
        let saved = search(source, &unshown).ok().flatten();
        if saved.is_some_and(|saved| !scopes.contains(&saved.scope)) {
            notes.add(Note::TestsInCph(paths::name(source)));
        }
    }
}

/// The folder of the search holds the tests as cases, and the limits as defaults.
pub fn search(source: &Path, notes: &Notes) -> Result<Option<Search>> {
    let store = store_of(source);
    let name = source.file_name().unwrap_or_default();
    let mut saved = Vec::new();
    for file in companion::files_in(&store) {
        if companion::source_name(&file).is_some_and(|own| name == own) {
            let text = read::text(&file)?;
            let problem = SavedProblem::read(&text).with_context(|| paths::name(&file))?;
            saved.push((file, text, problem));
        }
    }
    // A folder that was moved keeps the files of its earlier places.
    let likeliest = saved.into_iter().max_by_key(|(file, _, problem)| {
        let age = fs::metadata(file).and_then(|facts| facts.modified()).ok();
        (problem.src_path.as_deref() == Some(source), age)
    });
    let Some((file, text, problem)) = likeliest else {
        return Ok(None);
    };
    notes.add_all(&problem.omissions());
    let limits = problem.limits().with_context(|| paths::name(&file))?;
    let folder = mounting::mount(&store.join(name), Key::new("cph").with(text), |folder| {
        for (test, number) in problem.tests.iter().zip(1..) {
            fs::write(folder.join(format!("{number}.in")), test.input())?;
            if let Some(answer) = test.answer() {
                fs::write(folder.join(format!("{number}.out")), answer)?;
            }
        }
        let defaults = format!("[defaults]\n{limits}");
        Ok(fs::write(folder.join(config::FILE_NAME), defaults)?)
    })?;
    mounts::add(&folder.join(config::FILE_NAME), &file);
    Ok(Some(Search::below(folder)).filter(|search| !search.is_empty()))
}
