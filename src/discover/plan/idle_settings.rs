//! Finds the settings files that would judge a solution more strictly, and apply to none of its cases.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::gather::ProblemKey;
use super::scope::Scope;
use super::unused;
use crate::discover::scan;
use crate::model::config::{self, Settings};
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::Problem;

pub fn find(scope: &Scope, keys: &[ProblemKey], problems: &[Problem]) -> Vec<Omission> {
    let above_cases: HashSet<_> = keys.iter().flat_map(|key| &key.files.settings).collect();
    let nearest: HashSet<_> = keys
        .iter()
        .flat_map(|key| &key.files.own_settings)
        .collect();
    let judged: Vec<_> = problems
        .iter()
        .filter(|problem| problem.selected_cases().next().is_some())
        .collect();
    let sources = judged
        .iter()
        .flat_map(|problem| &problem.solutions)
        .flat_map(|solution| solution.solver.files());
    let mut beside_sources = BTreeSet::new();
    for source in sources {
        let folders = source.parent().into_iter().chain([scan::home(&source)]);
        beside_sources.extend(folders.map(|folder| folder.join(config::FILE_NAME)));
    }
    let is_idle = |file: &Path| {
        let Ok(read) = scope.locator.read(file) else {
            return false;
        };
        let has_limits =
            |layer: &Settings| layer.time_limit.is_some() || layer.memory_limit.is_some();
        // A problem with settings of its own is another one, which the source is only tried on.
        let may_be_meant = keys.iter().any(|key| !key.files.describe_problem());
        let is_strict = unused::strict_key(&read.own, &Settings::default()).is_some();
        match above_cases.contains(&file.to_owned()) {
            true => {
                is_strict
                    && !nearest.contains(&file.to_owned())
                    && scope.reaches(file)
                    && judged.iter().all(|problem| problem.has_one_answer())
            }
            false => {
                may_be_meant
                    && (is_strict || has_limits(&read.own) || read.defaults.iter().any(has_limits))
            }
        }
    };
    let omit = |file: PathBuf| {
        let fault = "is beside a solution, but applies to none of that solution's cases";
        let remedy = "put its keys into a casecheck.toml beside the cases";
        Omission::new(Reason::UnusedSettings, &file, fault, remedy).concerning(Concern::Verdicts)
    };
    beside_sources
        .into_iter()
        .filter(|file| file.is_file() && is_idle(file))
        .map(omit)
        .collect()
}
