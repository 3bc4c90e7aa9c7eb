//! Finds settings and programs that have less effect than the user may believe.

use std::path::PathBuf;

use super::idle_settings;
use super::layers::Layers;
use super::locator::ProblemFiles;
use super::scope::Scope;
use crate::discover::package::Package;
use crate::discover::{conventions, foreign_limits, package_strays, scan};
use crate::exec::toolchain;
use crate::model::config::{self, Settings};
use crate::model::note::{Note, Notes};
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::{Origin, Problem, Solution};

/// Adds what the package, the flags and the settings ask for and is not checked.
pub fn account_for(
    problem: &mut Problem,
    files: &ProblemFiles,
    layers: &Layers,
    flags: &Settings,
    scope: &Scope,
) {
    let mut omissions = Vec::new();
    if let Some(package) = &layers.package {
        let matters = |omission: &&Omission| {
            (omission.concern != Concern::Solutions || !flags.names_solutions())
                && !(omission.reason == Reason::UnusedSettings
                    && problem.helpers.contains(&omission.file))
        };
        problem
            .omissions
            .extend(package.omissions.0.iter().filter(matters).cloned());
        problem.omissions.extend(lack_of_accepted(problem, package));
        omissions.extend(idle_comparison(files, package, scope));
        let crowded = package_strays::crowded_folders(problem, package);
        problem.omissions.extend(crowded);
        let sources = problem
            .solutions
            .iter()
            .flat_map(|solution| solution.solver.files());
        omissions.extend(sources.flat_map(|source| package.forbids(&source)));
    } else {
        let hidden = hidden_keys(problem, files, layers, scope);
        problem.omissions.extend(hidden);
        let validator = conventions::unnamed_validator(problem, &layers.merged);
        problem.omissions.extend(validator);
        omissions.extend(idle_settings::find(scope, problem, files, flags));
    }
    let manifest = files.manifest.as_ref().map(|own| &*own.file);
    let foreign = foreign_limits::find(&scope.scan, problem, manifest, &layers.merged);
    omissions.extend(foreign);
    omissions.extend(idle_flags(problem, layers));
    if flags.compare.is_some() && !problem.has_one_answer() {
        let fault = "has no effect where a checker or an interactor decides";
        omissions.push(Omission::of_name(
            Reason::UnusedSettings,
            "--compare".to_owned(),
            fault,
            "drop it",
        ));
    }
    problem.omissions.extend(
        omissions
            .into_iter()
            .map(|omission| omission.concerning(Concern::Verdicts)),
    );
}

/// Finds a `compare` key beside a package whose own checker decides.
fn idle_comparison(files: &ProblemFiles, package: &Package, scope: &Scope) -> Option<Omission> {
    let file = files
        .own_settings
        .as_ref()
        .filter(|file| file.parent() == Some(package.root()))?;
    let fault = "has `compare`, which has no effect, since the package has a checker";
    (package.settings.checker.is_some() && scope.locator.states(files, |own| own.compare.is_some()))
        .then(|| Omission::new(Reason::UnusedSettings, file, fault, "drop it"))
}

/// Wrong submissions alone do not show that the answers are right.
fn lack_of_accepted(problem: &Problem, package: &Package) -> Option<Omission> {
    let is_of_package = |own: &Solution| own.origin == Origin::Package;
    let is_lacking = problem.accepted.is_empty() && !problem.solutions.is_empty();
    let fault = "has no solution that must pass every case, so nothing checks its answers";
    let remedy = "add one to `submissions/accepted`, as `sol/solution.*` or with the tag `main`";
    let omission = Omission::new(Reason::NoExpectation, package.root(), fault, remedy);
    (is_lacking && problem.solutions.iter().all(is_of_package))
        .then(|| omission.concerning(Concern::Solutions))
}

/// Finds `flags` for the language of a solution that is run from its source, since only a compiler gets them.
fn idle_flags(problem: &Problem, layers: &Layers) -> Option<Omission> {
    let mut tables = layers.merged.language.0.iter();
    let idle = tables.find(|table| {
        let mut sources = problem.solutions.iter().flat_map(|own| own.solver.files());
        let is_interpreted = |source: PathBuf| {
            let recipe = problem.toolchain.languages.for_file(&source);
            recipe.is_some_and(|own| {
                own.name == table.name && own.runs_source() && !own.has_own_compile
            })
        };
        table.language.flags.iter().flatten().next().is_some() && sources.any(is_interpreted)
    })?;
    let fault = format!(
        "has `flags` for {}, which its interpreter does not get",
        idle.name
    );
    let remedy = "put them into `run`";
    Some(Omission::new(
        Reason::UnusedSettings,
        &idle.file,
        fault,
        remedy,
    ))
}

/// A nearer file inherits none of the keys that make judging stricter, and no helper. That matters where it
/// only sets limits or its solution lies above it, since it is then for a part of the same problem. It also
/// matters where those keys then apply to no case at all.
fn hidden_keys(
    problem: &Problem,
    files: &ProblemFiles,
    layers: &Layers,
    scope: &Scope,
) -> Vec<Omission> {
    let sources = problem
        .solutions
        .iter()
        .filter(|own| !own.origin.is_by_name());
    let sources = Vec::from_iter(sources.flat_map(|own| own.solver.files()));
    let mut found = Vec::new();
    let mut is_same_problem = true;
    for path in &files.settings {
        let Ok(file) = scope.locator.read(path) else {
            break;
        };
        is_same_problem |= sources
            .iter()
            .any(|own| Some(scan::home(own)) == path.parent());
        if !is_same_problem && !scope.is_for_no_case(path) {
            continue;
        }
        let stricter = file
            .own
            .stricter_key(&layers.stated, &layers.merged)
            .filter(|_| problem.has_one_answer());
        let checking = file.own.checking_key(&layers.merged);
        for (key, concern) in [(stricter, Concern::Verdicts), (checking, Concern::Helpers)] {
            found.extend(key.map(|key| {
                let fault =
                    format!("has `{key}`, which cases with a nearer settings file do not get");
                let remedy = "name it in the nearer file too";
                Omission::new(Reason::UnusedSettings, path, fault, remedy).concerning(concern)
            }));
        }
        is_same_problem &= file.own.is_for_part();
    }
    found
}

/// Tells of the flags and the keys that have less effect, or more, than it seems.
pub fn note(problem: &Problem, layers: &Layers, flags: &Settings, notes: &Notes) {
    let settings = &layers.merged;
    notes.add_all(
        layers
            .package
            .as_ref()
            .map_or(&[], |package| &package.notes),
    );
    let is_in_c = |path: &PathBuf| {
        path.is_dir() || matches!(toolchain::builtin_name(path), Some("c" | "cpp"))
    };
    let mut built = flags.solutions().iter().chain(&settings.reference);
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
    config::note_likely_mistakes(settings, notes);
}
