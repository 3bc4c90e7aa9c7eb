//! Finds the tests that the editor extension cph keeps for a source.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::problem::{self, CPH_FOLDER, SavedProblem, Test};
use crate::base::files::{mounts, paths, read};
use crate::discover::{archive, scan};
use crate::exec::cache::Key;
use crate::exec::toolchain;
use crate::model::config;

pub fn store_of(source: &Path) -> PathBuf {
    source.with_file_name(CPH_FOLDER)
}

/// Lists the files that a hidden folder has for each source beside or below it, if it is cph's.
pub fn files_by_source(store: &Path) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    if !store.ends_with(CPH_FOLDER) {
        return files;
    }
    let top = store.parent().unwrap_or(store);
    let by_stem = LazyCell::new(|| {
        let folders = scan::SOURCE_FOLDERS.iter().map(|inner| top.join(inner));
        let near = folders
            .chain([top.to_owned()])
            .flat_map(|folder| paths::children(&folder));
        let sources = near.filter(|file| toolchain::is_in_builtin_language(file));
        HashMap::<_, _>::from_iter(
            sources.flat_map(|source| Some((source.file_stem()?.to_owned(), source))),
        )
    });
    for file in problem::files_in(store) {
        let name = Path::new(problem::source_name(&file).unwrap_or_default());
        // A source may have been moved into `src`, or written again in another language.
        let source = stated_source(&file, top)
            .or_else(|| Some(top.join(name)).filter(|source| source.is_file()))
            .or_else(|| by_stem.get(name.file_stem()?).cloned());
        if let Some(source) = source {
            files.entry(source).or_default().push(file);
        }
    }
    files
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

/// Returns a folder that holds a source's tests as cases, and its limits as defaults, unless it has no tests.
pub fn mount(source: &Path, files: &[PathBuf]) -> Result<Option<PathBuf>> {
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
    let Some((file, _, problem)) = saved.first() else {
        return Ok(None);
    };
    // A source such as `a.cpp` is used again for another problem.
    let is_unnamed = |own: &SavedProblem| {
        own.name
            .as_ref()
            .is_none_or(|name| name.starts_with("Local: "))
    };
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
    if cases.is_empty() {
        return Ok(None);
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
    Ok(Some(folder))
}
