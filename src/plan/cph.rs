//! Finds the tests that the editor extension cph keeps for a source.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::mounting;
use crate::companion::{self, SavedProblem};
use crate::config;
use crate::files::{mounts, paths, read};
use crate::note::Notes;
use crate::toolchain::Key;

pub struct Saved {
    pub file: PathBuf,
    /// This holds its tests as cases, and its limits as defaults.
    pub folder: PathBuf,
}

pub fn find(source: &Path, notes: &Notes) -> Result<Option<Saved>> {
    let store = source.with_file_name(companion::CPH_FOLDER);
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
    Ok(Some(Saved { file, folder }))
}
