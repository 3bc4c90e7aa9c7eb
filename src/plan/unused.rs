//! Finds settings and programs that have less effect than the user may believe.

use std::path::{Path, PathBuf};

use super::layers::Layers;
use super::locator::{Locator, ProblemFiles};
use super::problem::Problem;
use crate::compare::Tolerance;
use crate::config::{LanguageTable, Settings};
use crate::corpus::Case;
use crate::note::{Note, Notes};
use crate::omission::{Concern, Omission, Reason};
use crate::toolchain;

const CHECKER_NAMES: [&str; 5] = ["checker", "check", "chk", "spj", "judge"];
const CHECKER_EXTENSIONS: [&str; 9] = ["cpp", "cc", "c", "py", "java", "rs", "go", "sh", ""];

/// Lists the settings that ask for more than is checked.
pub fn settings(
    files: &ProblemFiles,
    layers: &Layers,
    flags: &Settings,
    locator: &Locator,
) -> Vec<Omission> {
    let mut omissions = Vec::new();
    let has_referee = layers.merged.checker.is_some() || layers.merged.interactor.is_some();
    if has_referee && flags.compare.is_some() {
        let fault = "has no effect where a checker or an interactor decides";
        omissions.push(Omission::of_name(
            Reason::UnusedSettings,
            "--compare".to_owned(),
            fault,
            "drop it",
        ));
    }
    // A nearer file that only sets limits or ways of comparing is meant for a part of the same problem.
    let is_part = |own: &Settings| {
        own.problem.is_none() && !own.names_solutions() && own.helpers().next().is_none()
    };
    let mut read = files
        .settings
        .iter()
        .flat_map(|path| Some((path, locator.read(path).ok()?)));
    let farther = read
        .find(|(_, file)| !is_part(&file.own))
        .filter(|_| !has_referee && layers.package.is_none());
    if let Some((path, _)) = farther.filter(|(_, file)| {
        file.own.checker.is_some()
            || file.own.interactor.is_some()
            || file.own.interactive == Some(true) && layers.merged.interactive.is_none()
    }) {
        let fault =
            "has a checker or an interactor, which cases with a nearer settings file do not get";
        omissions.push(Omission::new(
            Reason::UnusedSettings,
            path,
            fault,
            "name it in the nearer file too",
        ));
    }
    omissions
        .into_iter()
        .map(|omission| omission.concerning(Concern::Verdicts))
        .collect()
}

pub fn note_settings(problem: &Problem, settings: &Settings, flags: &Settings, notes: &Notes) {
    let is_in_c = |path: &PathBuf| {
        path.is_dir() || matches!(toolchain::builtin_name(path), Some("c" | "cpp"))
    };
    let mut built = flags.solution.iter().flatten().chain(&settings.reference);
    if !flags.flags.is_empty() && flags.names_solutions() && !built.any(is_in_c) {
        notes.add(
            Note::new("idle-flag", "--flags has no effect here")
                .with_help("it is for C and C++ sources"),
        );
    }
    let of_comparing = [
        ("--ignore-case", flags.ignore_case.is_some()),
        ("--tolerance", flags.tolerance.is_some()),
        ("--abs-tolerance", flags.abs_tolerance.is_some()),
        ("--rel-tolerance", flags.rel_tolerance.is_some()),
    ];
    for (flag, _) in of_comparing
        .into_iter()
        .filter(|&(_, is_given)| is_given && !problem.has_one_answer())
    {
        let message = format!(
            "{flag} has no effect in {}, where the checker or the interactor decides",
            problem.name
        );
        notes.add(Note::new("referee-decides", message));
    }
    for key in problem.unknown_keys.iter().filter(|key| key.is_harmless) {
        let message = format!("{}: {}", key.file, key.complaint);
        notes.add(Note::new("harmless-key", message));
    }
    note_blind_languages(settings, notes);
    note_lower_tolerance(flags, problem.rules.general.comparison.tolerance, notes);
}

/// A `run` that names no file of the solution gives every source the same verdicts.
fn note_blind_languages(settings: &Settings, notes: &Notes) {
    let names_file = |word: &String| {
        ["{source}", "{program}", "{build}", "{class}"]
            .iter()
            .any(|name| word.contains(name))
    };
    for LanguageTable { name, language, .. } in &settings.language.0 {
        let mut words = language.run.iter().chain(&language.compile).flatten();
        if language.run.is_some() && !words.any(names_file) {
            let message = format!(
                "`run` in [language.{name}] names neither {{source}} nor {{program}}, so it \
                 may run something other than the solution"
            );
            notes.add(Note::new("run-without-source", message));
        }
    }
}

/// A flag for one kind of tolerance leaves the other kind as it was, and either lets a number pass.
fn note_lower_tolerance(flags: &Settings, effective: Tolerance, notes: &Notes) {
    let given = match (flags.abs_tolerance, flags.rel_tolerance, flags.tolerance) {
        (Some(_), None, None) if effective.relative.is_some() => "--abs-tolerance",
        (None, Some(_), None) if effective.absolute.is_some() => "--rel-tolerance",
        _ => return,
    };
    let message =
        format!("besides {given}, the other tolerance of the settings or the package still holds");
    notes.add(Note::new("other-tolerance", message).with_help("-e replaces both"));
}

/// Finds a file beside the cases that is named like a checker, if the problem has none.
pub fn checker(settings: &Settings, problems_folder: &Path, cases: &[Case]) -> Option<PathBuf> {
    if settings.checker.is_some() || settings.interactor.is_some() {
        return None;
    }
    let folder = cases.first()?.input.folder();
    let folders = [folder, folder.parent().unwrap_or(folder), problems_folder];
    let is_solution = |path: &PathBuf| settings.solution.iter().flatten().any(|own| own == path);
    folders
        .into_iter()
        .flat_map(checker_paths)
        .find(|path| path.is_file() && !is_solution(path))
}

fn checker_paths(folder: &Path) -> impl Iterator<Item = PathBuf> {
    CHECKER_NAMES.iter().flat_map(|name| {
        CHECKER_EXTENSIONS.map(|extension| folder.join(name).with_extension(extension))
    })
}
