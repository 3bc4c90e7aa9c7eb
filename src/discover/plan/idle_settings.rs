//! Finds the settings files that would judge a solution more strictly, and do not reach its cases.

use std::collections::BTreeSet;
use std::path::Path;

use super::locator::ProblemFiles;
use super::scope::Scope;
use crate::base::files::paths;
use crate::discover::scan;
use crate::model::config::Settings;
use crate::model::omission::{Omission, Reason};
use crate::problem::Problem;

/// Cases with settings that the source does not share are another problem, which a source is only tried on.
pub fn find(scope: &Scope, problem: &Problem, files: &ProblemFiles) -> Vec<Omission> {
    let mut found = Vec::new();
    let mut add = |folder: &Path, fault: &str, remedy| {
        for file in &scope.files_for(folder).settings {
            if !files.settings.contains(file) && may_fail_more(scope, file) {
                found.push(Omission::new(Reason::UnusedSettings, file, fault, remedy));
            }
        }
    };
    let solutions = problem
        .solutions
        .iter()
        .filter(|_| files.manifest.is_none());
    let sources = Vec::from_iter(solutions.flat_map(|solution| solution.solver.files()));
    for folder in BTreeSet::from_iter(sources.iter().flat_map(|source| source.parent())) {
        let fault = format!(
            "is beside or above a solution, but does not apply in {}",
            problem.name
        );
        let is_shared = |own| scope.files_for(folder).settings.contains(own);
        if files.own_settings.iter().all(is_shared) {
            add(folder, &fault, "put its keys into a casecheck.toml there");
        }
    }
    // Settings stop at the root of a repository, which the user may take for an ordinary subfolder.
    let is_met = |above: &&Path| above.starts_with(&scope.here) || scope.reaches(above);
    let folders = problem
        .case_folders()
        .into_iter()
        .filter(|_| files.folder.is_none());
    let steps = BTreeSet::from_iter(folders.flat_map(Path::ancestors));
    for (step, above) in steps
        .iter()
        .flat_map(|step| Some((step, step.parent().filter(is_met)?)))
    {
        if !scope.files_for(above).settings.is_empty() && scan::is_repository(step) {
            let fault = format!(
                "does not apply in {}, which is a repository of its own",
                paths::name(step)
            );
            add(above, &fault, "put a casecheck.toml there");
        }
    }
    found
}

fn may_fail_more(scope: &Scope, file: &Path) -> bool {
    let none = Settings::default();
    let is_strict = |layer: &Settings| {
        layer.time_limit.is_some()
            || layer.memory_limit.is_some()
            || layer.stricter_key(&none, &none).is_some()
    };
    let read = scope.locator.read(file);
    read.is_ok_and(|file| file.defaults.iter().chain([&file.own]).any(is_strict))
}
