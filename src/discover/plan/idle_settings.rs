//! Finds the settings files that would judge a solution more strictly, and apply to none of its cases.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::gather::ProblemKey;
use super::scope::Scope;
use crate::base::files::paths;
use crate::discover::scan::Scanned;
use crate::model::config::Settings;
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::Problem;

pub fn find(scope: &Scope, keys: &[ProblemKey], problems: &[Problem]) -> Vec<Omission> {
    let judged: Vec<_> = problems
        .iter()
        .filter(|problem| !problem.selected.is_empty())
        .collect();
    let mut found = above_sources(scope, keys, &judged);
    found.extend(above_repositories(scope, &judged));
    found
        .into_iter()
        .map(|omission| omission.concerning(Concern::Verdicts))
        .collect()
}

fn above_sources(scope: &Scope, keys: &[ProblemKey], judged: &[&Problem]) -> Vec<Omission> {
    let above_cases: HashSet<_> = keys.iter().flat_map(|key| &key.files.settings).collect();
    // A problem with settings of its own is another one, which the source is only tried on.
    let may_be_meant = keys.iter().any(|key| !key.files.describe_problem());
    let is_idle =
        |file: &&PathBuf| may_be_meant && !above_cases.contains(file) && may_fail_more(scope, file);
    let solutions = judged.iter().flat_map(|problem| &problem.solutions);
    let sources = solutions.flat_map(|solution| solution.solver.files());
    let folders: BTreeSet<_> = sources
        .flat_map(|source| source.parent().map(Path::to_owned))
        .collect();
    let mut idle = BTreeSet::new();
    for folder in &folders {
        let files = scope.files_for(folder);
        idle.extend(files.settings.iter().filter(is_idle).cloned());
    }
    let fault = "is beside or above a solution, but applies to none of that solution's cases";
    let remedy = "put its keys into a casecheck.toml beside the cases";
    idle.iter()
        .map(|file| Omission::new(Reason::UnusedSettings, file, fault, remedy))
        .collect()
}

/// Settings stop at the root of a repository, which the user may take for an ordinary subfolder.
fn above_repositories(scope: &Scope, judged: &[&Problem]) -> Vec<Omission> {
    let folders = judged.iter().flat_map(|problem| problem.case_folders());
    let without_settings = folders.filter(|folder| {
        let files = scope.files_for(folder);
        files.settings.is_empty() && files.manifest.is_none()
    });
    let is_repository = |folder: &&Path| scope.scan.get(folder).is_some_and(Scanned::is_repository);
    let repositories: BTreeSet<_> = without_settings
        .flat_map(|folder| folder.ancestors().find(is_repository))
        .collect();
    let mut found = Vec::new();
    for repository in repositories {
        let above = repository.parent().filter(|above| scope.reaches(above));
        let files = above
            .map(|above| scope.files_for(above))
            .unwrap_or_default();
        let matters = |file: &&PathBuf| may_fail_more(scope, file);
        found.extend(files.settings.iter().find(matters).map(|file| {
            let fault = format!(
                "does not apply in {}, which is a repository of its own",
                paths::name(repository)
            );
            Omission::new(
                Reason::UnusedSettings,
                file,
                fault,
                "put a casecheck.toml there",
            )
        }));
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
