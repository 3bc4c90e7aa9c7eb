//! Finds limits that are written in the settings file of some other judge or tool.

use std::collections::BTreeSet;
use std::path::Path;

use regex::regex;

use super::companion::{SavedProblem, cargo_compete};
use super::package::contest;
use super::scan::Scan;
use super::{misnamed, package, pairing};
use crate::base::files::{paths, read};
use crate::base::text::decode;
use crate::model::config;
use crate::model::omission::{Omission, Reason};
use crate::problem::Problem;

/// Looks in the folders from a problem's own down to those of its cases, and at the settings of a package's contest.
pub fn find(scan: &Scan, problem: &Problem, manifest: Option<&Path>) -> Vec<Omission> {
    let top = match manifest {
        Some(_) => &problem.folder,
        None => pairing::folder_of_problem(&problem.folder),
    };
    let steps = problem.case_folders().into_iter().flat_map(Path::ancestors);
    let folders = BTreeSet::from_iter(steps.filter(|step| step.starts_with(top)));
    let scanned = folders.into_iter().flat_map(|folder| scan.get(folder));
    let files = scanned
        .flat_map(|own| &own.folder.leftovers)
        .map(|(file, _)| file);
    let fault = "states a limit, in a form that is not read";
    let remedy = "give the time limit with -t or in casecheck.toml";
    let beside = problem.package_root.iter().flat_map(|root| root.parent());
    let of_contest = beside
        .flat_map(contest::folders_of_lists)
        .map(|own| own.join("contest.yaml"));
    let of_contest = Vec::from_iter(of_contest);
    files
        .chain(&of_contest)
        .filter(|file| {
            Some(file.as_path()) != manifest && is_foreign_settings(file) && states_limit(file)
        })
        .map(|file| Omission::new(Reason::UnusedSettings, file, fault, remedy))
        .collect()
}

/// The files that are read, and those that are named almost like one, have omissions of their own.
fn is_foreign_settings(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    let is_settings = pairing::is_structured(file)
        || ["ini", "cfg", "conf", "properties"].contains(&&*paths::extension(file))
        || name == "config";
    let has_omission = || {
        package::unused_manifest_in(file.parent().unwrap_or(file))
            .is_some_and(|own| own.file == file)
    };
    is_settings
        && name != config::FILE_NAME
        && misnamed::right_name(name).is_none()
        && !has_omission()
        && !cargo_compete::is_suite(file)
}

/// `import` reads the limits in Competitive Companion's JSON.
fn states_limit(file: &Path) -> bool {
    let limit = regex!(
        r#"(?im)(?:time|memory)[-_ ]?limits?["']?\s*[:=>]\s*["']?[\d.]|^(?:time|memory)_limit +\d|^time: *[\d.]+m?s\b"#
    );
    let text = decode::text(&read::head(file, 1 << 16));
    limit.is_match(&text) && SavedProblem::read(&text).is_err()
}
