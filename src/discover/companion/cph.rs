//! Finds the tests that the editor extension cph keeps for a source.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::problem::{self, CPH_FOLDER, SavedProblem};
use crate::base::files::{mounts, paths, read};
use crate::discover::archive;
use crate::exec::cache::Key;
use crate::model::config;

pub fn store_of(source: &Path) -> PathBuf {
    source.with_file_name(CPH_FOLDER)
}

/// Lists the files that a hidden folder has for each source beside it, if it is cph's.
pub fn files_by_source(store: &Path) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    if !store.ends_with(CPH_FOLDER) {
        return files;
    }
    for file in problem::files_in(store) {
        let source = problem::source_name(&file).map(|name| store.with_file_name(name));
        if let Some(source) = source.filter(|source| source.is_file()) {
            files.entry(source).or_default().push(file);
        }
    }
    files
}

/// Returns a folder that holds a source's tests as cases, and its limits as defaults, unless it has no tests.
pub fn mount(source: &Path, files: &[PathBuf]) -> Result<Option<PathBuf>> {
    let mut saved = Vec::new();
    for file in files {
        let text = read::text(file)?;
        let problem = SavedProblem::read(&text).with_context(|| paths::name(file))?;
        saved.push((file, text, problem));
    }
    // A folder that was moved keeps the files of its earlier places.
    let likeliest = saved.into_iter().max_by_key(|(file, _, problem)| {
        let age = fs::metadata(file).and_then(|facts| facts.modified()).ok();
        (problem.src_path.as_deref() == Some(source), age)
    });
    let Some((file, text, problem)) = likeliest.filter(|(_, _, problem)| !problem.tests.is_empty())
    else {
        return Ok(None);
    };
    let limits = problem.limits().with_context(|| paths::name(file))?;
    let settings = format!("{}[defaults]\n{limits}", problem.kind());
    let original = store_of(source).join(source.file_name().unwrap_or_default());
    let folder = archive::mount(
        &original,
        Key::new("cph").with(text).with(&settings),
        |folder| {
            for (test, number) in problem.tests.iter().zip(1..) {
                fs::write(folder.join(format!("{number}.in")), test.input())?;
                if let Some(answer) = problem.answer(test) {
                    fs::write(folder.join(format!("{number}.out")), answer)?;
                }
            }
            Ok(fs::write(folder.join(config::FILE_NAME), &settings)?)
        },
    )?;
    mounts::add(&folder.join(config::FILE_NAME), file);
    Ok(Some(folder))
}
