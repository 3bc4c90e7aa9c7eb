//! Finds the tests that the editor extension cph keeps for a source.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::problem::{self, CPH_FOLDER, SavedProblem, Test};
use crate::base::files::{mounts, paths, read};
use crate::discover::archive;
use crate::discover::scan::{self, Name};
use crate::exec::cache::Key;
use crate::exec::toolchain;
use crate::model::config;

pub fn store_of(source: &Path) -> PathBuf {
    source.with_file_name(CPH_FOLDER)
}

/// Lists the stores in the folders above one, up to the root of its repository.
pub fn stores_above(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let steps = folder
        .ancestors()
        .take_while(|step| !scan::is_repository(step));
    let stores = steps.flat_map(|step| Some(step.parent()?.join(CPH_FOLDER)));
    stores.filter(|store| store.is_dir())
}

/// Lists the files that a hidden folder has for each source beside or below it, if it is cph's.
pub fn files_by_source(store: &Path) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let top = store.parent().unwrap_or(store);
    let by_name = LazyCell::new(|| sources_by_name(top));
    // A source may have been moved, given a longer name, or written again in another language.
    let successor = |old: &Path| {
        let mut sources = by_name.get(&Name::of_source(old))?.iter();
        let first = sources.next()?;
        let is_clear =
            scan::home(first) == top || sources.all(|own| own.parent() == first.parent());
        is_clear.then(|| first.clone())
    };
    grouped(store, |file| {
        let old = top.join(problem::source_name(file)?);
        stated_source(file, top)
            .or_else(|| old.is_file().then(|| old.clone()))
            .or_else(|| successor(&old))
    })
}

/// Lists the files of a store that are for no source.
pub fn files_without_source(store: &Path) -> Vec<PathBuf> {
    if !store.ends_with(CPH_FOLDER) {
        return Vec::new();
    }
    let with_source = HashSet::<_>::from_iter(files_by_source(store).into_values().flatten());
    let mut files = problem::files_in(store);
    files.retain(|file| !with_source.contains(file));
    files
}

/// Like `files_by_source`, for a folder further up than any that is pointed at, where only a stated path counts.
pub fn files_by_stated_source(store: &Path) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    grouped(store, |file| stated_source(file, store.parent()?))
}

fn grouped(
    store: &Path,
    source_of: impl Fn(&Path) -> Option<PathBuf>,
) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    if store.ends_with(CPH_FOLDER) {
        for file in problem::files_in(store) {
            if let Some(source) = source_of(&file) {
                files.entry(source).or_default().push(file);
            }
        }
    }
    files
}

/// Lists the sources near `top` under their names and those that they are variants of, the nearest first.
/// A folder with a store of its own is passed over.
fn sources_by_name(top: &Path) -> BTreeMap<Name, Vec<PathBuf>> {
    let is_apart = |path: &Path| paths::is_hidden(path) || path.join(CPH_FOLDER).exists();
    let entries = WalkDir::new(top).min_depth(1).max_depth(4).into_iter();
    let entries = entries.filter_entry(|entry| !is_apart(entry.path()));
    let mut sources = Vec::from_iter(entries.flatten().map(DirEntry::into_path));
    sources.retain(|file| toolchain::is_in_builtin_language(file));
    sources
        .sort_by_cached_key(|file| (scan::home(file) != top, Name::of_source(file), file.clone()));
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for source in sources {
        let name = Name::of_source(&source);
        for base in name.starts().filter(|base| name.is_variant_of(base)) {
            by_name.entry(base).or_default().push(source.clone());
        }
    }
    by_name
}

/// cph can keep all its files at the top of a workspace. The longest end of the path that a file
/// states, on any machine, says which source below `top` is meant.
fn stated_source(file: &Path, top: &Path) -> Option<PathBuf> {
    let stated = SavedProblem::read(&read::text(file).ok()?).ok()?.src_path?;
    let mut steps = Vec::from_iter(stated.to_str()?.split(['/', '\\']));
    steps.retain(|step| !["", ".", ".."].contains(step) && !step.contains(':'));
    (0..steps.len())
        .map(|start| top.join(PathBuf::from_iter(&steps[start..])))
        .find(|source| source.is_file())
}

/// Returns a folder that holds a source's tests as cases, and its limits as defaults.
pub fn mount(source: &Path, files: &[PathBuf]) -> Result<PathBuf> {
    let mut saved = Vec::new();
    for file in files {
        let text = read::text(file)?;
        let problem = SavedProblem::read(&text).with_context(|| paths::name(file))?;
        saved.push((file, text, problem));
    }
    // cph has a file for each place that the source has been in, on any machine.
    let is_for_here = |problem: &SavedProblem| problem.src_path.as_deref() == Some(source);
    saved.sort_by_cached_key(|(file, _, problem)| {
        let age = fs::metadata(file).and_then(|facts| facts.modified()).ok();
        Reverse((is_for_here(problem), age))
    });
    let (file, _, problem) = saved.first().context("cph keeps nothing for it")?;
    // A source such as `a.cpp` is used again for another problem.
    let is_unnamed = |own: &SavedProblem| own.name.is_none() || own.is_local();
    let is_meant = |other: &SavedProblem| {
        !is_for_here(problem)
            || other.name == problem.name
            || is_unnamed(problem)
            || is_unnamed(other)
    };
    let (mut key, mut cases, mut known) = (Key::new("cph"), Vec::new(), HashSet::new());
    for (_, text, own) in saved.iter().filter(|(_, _, own)| is_meant(own)) {
        let new = own
            .tests
            .iter()
            .filter(|test| !known.contains(&test.input()));
        cases.extend(new.map(|test| (test.input(), own.answer(test))));
        known.extend(own.tests.iter().map(Test::input));
        key = key.with(text);
    }
    let limits = problem.limits().with_context(|| paths::name(file))?;
    let settings = format!("{}[defaults]\n{limits}", problem.kind());
    let original = store_of(source).join(source.file_name().unwrap_or_default());
    let folder = archive::mount(&original, key.with(&settings), |folder| {
        for ((input, answer), number) in cases.iter().zip(1..) {
            fs::write(folder.join(format!("{number}.in")), input)?;
            if let Some(answer) = answer {
                fs::write(folder.join(format!("{number}.out")), answer)?;
            }
        }
        Ok(fs::write(folder.join(config::FILE_NAME), &settings)?)
    })?;
    mounts::add(&folder.join(config::FILE_NAME), file);
    Ok(folder)
}
