//! Finds limits that are written in the settings file of some other judge or tool.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::regex;

use super::companion::{SavedProblem, cargo_compete};
use super::package::contest;
use super::scan::Scan;
use super::{misnamed, package, pairing};
use crate::base::files::{paths, read};
use crate::base::text::decode;
use crate::model::config::{self, Settings};
use crate::model::omission::{Omission, Reason};
use crate::problem::Problem;

/// Looks in the folders from a problem's own down to those of its cases, and at the settings of a package's contest.
/// A limit that `settings` state takes the place of one of its kind.
pub fn find(
    scan: &Scan,
    problem: &Problem,
    manifest: Option<&Path>,
    settings: &Settings,
) -> Vec<Omission> {
    let kinds = [
        ("time", "-t", settings.time_limit.is_none()),
        ("memory", "-m", settings.memory_limit.is_none()),
    ];
    if kinds.iter().all(|(_, _, is_open)| !is_open) {
        return Vec::new();
    }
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
    let beside = problem.package_root.iter().flat_map(|root| root.parent());
    let of_contest = beside
        .flat_map(contest::folders_of_lists)
        .map(|own| own.join("contest.yaml"));
    let of_contest = Vec::from_iter(of_contest);
    let omission = |file: &PathBuf| {
        let stated = stated_limits(file);
        let lost = kinds
            .iter()
            .filter(|(kind, _, is_open)| *is_open && stated.contains(*kind));
        let (names, flags): (Vec<_>, Vec<_>) = lost.map(|&(kind, flag, _)| (kind, flag)).unzip();
        let fault = format!(
            "limits the {}, in a form that is not read",
            names.join(" and the ")
        );
        let remedy = format!(
            "state that with {} or in casecheck.toml",
            flags.join(" and ")
        );
        (!names.is_empty()).then(|| Omission::new(Reason::UnusedSettings, file, fault, &remedy))
    };
    files
        .chain(&of_contest)
        .filter(|file| Some(file.as_path()) != manifest && is_foreign_settings(file))
        .filter_map(omission)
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

/// Returns `time`, `memory`, both or neither. `import` reads the limits in Competitive Companion's JSON.
fn stated_limits(file: &Path) -> BTreeSet<String> {
    let limit = regex!(
        r#"(?im)(time|memory)[-_ ]?limits?["']?\s*[:=>]\s*["']?[\d.]|^(time|memory)_limit +\d|^(time): *[\d.]+m?s\b|^(memory): *\d+[kmg]b?\b"#
    );
    let text = decode::text(&read::head(file, 1 << 16));
    let kinds = limit
        .captures_iter(&text)
        .map(|found| found.extract::<1>().1[0].to_lowercase());
    kinds
        .filter(|_| SavedProblem::read(&text).is_err())
        .collect()
}
