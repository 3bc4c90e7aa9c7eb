//! Finds the settings files that would judge a solution more strictly, and do not reach its cases.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::locator::ProblemFiles;
use super::scope::Scope;
use crate::base::files::paths;
use crate::discover::scan;
use crate::model::config::Settings;
use crate::model::corpus::Case;
use crate::model::omission::{Omission, Reason};
use crate::problem::Problem;

/// A key is not missed where a flag states it, or a file that is for these cases and not for the solution.
pub fn find(
    scope: &Scope,
    problem: &Problem,
    files: &ProblemFiles,
    flags: &Settings,
) -> Vec<Omission> {
    let tables_in = |file: &PathBuf| {
        let read = scope.locator.read(file).into_iter();
        read.flat_map(|read| [read.own.clone(), read.defaults.clone().unwrap_or_default()])
    };
    let mut found = BTreeMap::new();
    let mut add = |folder: &Path, place: &str, remedy| {
        let there = &scope.files_for(folder).settings;
        for file in there.iter().filter(|file| !files.settings.contains(file)) {
            let of_cases = files.settings.iter().filter(|file| !there.contains(file));
            let stated = of_cases
                .flat_map(tables_in)
                .fold(flags.clone(), Settings::over);
            if let Some(key) = tables_in(file).find_map(|own| missed_key(&own, &stated, problem)) {
                let fault = format!("has `{key}`, which does not apply to {place}");
                let omission = Omission::new(Reason::UnusedSettings, file, fault, remedy);
                found.insert(file.clone(), omission);
            }
        }
    };
    let solutions = problem
        .solutions
        .iter()
        .filter(|_| files.manifest.is_none());
    let sources = Vec::from_iter(solutions.flat_map(|solution| solution.solver.files()));
    for folder in BTreeSet::from_iter(sources.iter().flat_map(|source| source.parent())) {
        let place = format!(
            "the cases in `{}`, though a solution below it is judged on them",
            problem.name
        );
        add(
            folder,
            &place,
            "put it into a casecheck.toml beside the cases",
        );
    }
    let has_links = |case: &&Case| {
        let scanned = scope.scan.get(case.input.folder());
        files.manifest.is_none() && scanned.is_some_and(|own| own.folder.has_linked_file)
    };
    let inputs = problem.selected_cases().filter(has_links);
    let links = inputs.map(|case| case.input.path()).chain(sources);
    let targets = links
        .filter(|file| file.is_symlink())
        .flat_map(|link| link.canonicalize());
    let targets = Vec::from_iter(targets);
    for folder in BTreeSet::from_iter(targets.iter().flat_map(|file| file.parent())) {
        let place = format!("`{}`, which links to files below it", problem.name);
        add(
            folder,
            &place,
            "put it into a casecheck.toml beside the links",
        );
    }
    // Settings stop at the root of a repository, which the user may take for an ordinary subfolder.
    let is_met = |above: &&Path| above.starts_with(&scope.here) || scope.reaches(above);
    let folders = problem.case_folders().into_iter();
    let folders = folders.filter(|_| files.manifest.is_none());
    let steps = BTreeSet::from_iter(folders.flat_map(Path::ancestors));
    for (step, above) in steps
        .iter()
        .flat_map(|step| Some((step, step.parent().filter(is_met)?)))
    {
        if !scope.files_for(above).settings.is_empty() && scan::is_repository(step) {
            let place = format!("{}, a repository of its own", paths::name(step));
            add(above, &place, "put it into a casecheck.toml there");
        }
    }
    found.into_values().collect()
}

/// Names a key of `table` that could fail a solution which passes under the problem's settings.
fn missed_key(table: &Settings, stated: &Settings, problem: &Problem) -> Option<&'static str> {
    let is_stated = |name: &str| stated.language.0.iter().any(|own| own.name == name);
    if table.time_limit.is_some() && stated.time_limit.is_none() {
        Some("time-limit")
    } else if table.memory_limit.is_some() && stated.memory_limit.is_none() {
        Some("memory-limit")
    } else if table.output_limit.is_some() && stated.output_limit.is_none() {
        Some("output-limit")
    } else if table.language.0.iter().any(|own| !is_stated(&own.name)) {
        Some("language")
    } else {
        let key = table.stricter_key(stated, stated);
        key.filter(|_| problem.has_one_answer())
    }
}
