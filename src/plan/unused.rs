//! Finds flags and programs that have less effect than the user may believe.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::layers::Layers;
use super::ownership;
use super::problem::{Problem, Solver};
use super::request::Purpose;
use crate::compare::Tolerance;
use crate::config::{self, LanguageTable, Settings};
use crate::corpus::{self, Case};
use crate::files::paths;
use crate::note::{Note, Notes};
use crate::toolchain;

const CHECKER_NAMES: [&str; 5] = ["checker", "check", "chk", "spj", "judge"];
const CHECKER_EXTENSIONS: [&str; 9] = ["cpp", "cc", "c", "py", "java", "rs", "go", "sh", ""];

/// A settings file serves every command, but a flag was typed for this one.
pub fn note_flags(layers: &Layers, purpose: Purpose, notes: &Notes) {
    let flags = layers.flags;
    let note = |flag, user| notes.add(Note::UnusedFlag { flag, user });
    let is_run = matches!(purpose, Purpose::Judge | Purpose::Bless);
    let of_inputs = [
        (
            "--generator",
            flags.generator.is_some() && purpose != Purpose::Stress,
        ),
        (
            "--input-format",
            flags.input_format.is_some() && !purpose.checks_inputs(),
        ),
    ];
    for (flag, _) in of_inputs.into_iter().filter(|&(_, is_idle)| is_idle) {
        if is_run {
            notes.add(Note::OnlyExplains(flag));
        } else {
            note(flag, "a search by `casecheck stress` uses it");
        }
    }
    if flags.validator.is_some() && !purpose.checks_inputs() {
        note(
            "--validator",
            "`casecheck validate` is the command that checks inputs",
        );
    }
    let is_in_c = |path: &PathBuf| {
        path.is_dir() || matches!(toolchain::builtin_name(path), Some("c" | "cpp"))
    };
    let solutions = layers.merged.solution.iter().flatten();
    let mut built = solutions.chain(&layers.merged.reference);
    if !flags.flags.is_empty() && layers.flags.names_solutions() && !built.any(is_in_c) {
        note("--flags", "it is for C and C++ sources");
    }
    let has_generator = layers.merged.generator.is_some() || layers.merged.input_format.is_some();
    let is_idle = purpose == Purpose::Judge && layers.merged.names_solutions() && !has_generator;
    if flags.reference.is_some() && is_idle {
        note("--reference", "--bless, `validate` and `stress` use it");
    }
    let of_comparing = [
        ("--compare", flags.compare.is_some()),
        ("--ignore-case", flags.ignore_case.is_some()),
        ("--tolerance", flags.tolerance.is_some()),
        ("--abs-tolerance", flags.abs_tolerance.is_some()),
        ("--rel-tolerance", flags.rel_tolerance.is_some()),
    ];
    let has_referee = layers.merged.checker.is_some() || layers.merged.interactor.is_some();
    for (flag, is_given) in of_comparing {
        if is_given && has_referee {
            notes.add(Note::RefereeDecides {
                flag,
                problem: layers.name.clone(),
            });
        }
    }
}

/// A solution is left out if every case below the file that names it has a nearer file.
pub fn note_hidden_solutions(file: &Path, problems: &[Problem], notes: &Notes) {
    let Ok(settings) = config::read(file) else {
        return;
    };
    let is_named = |solver: &Solver| match solver {
        Solver::File(path) => settings
            .solution
            .iter()
            .flatten()
            .any(|named| path.starts_with(named)),
        Solver::Command { line, .. } => {
            settings.command.iter().flatten().any(|named| named == line)
        }
        Solver::Builtin(_) => false,
    };
    let mut judged = problems.iter().flat_map(|problem| &problem.solutions);
    if settings.names_solutions() && !judged.any(|solution| is_named(&solution.solver)) {
        notes.add(Note::HiddenSolution {
            file: paths::name(file),
        });
    }
}

/// Where the built-in solver or the reference is judged, a source near the cases may have been meant.
pub fn note_sources(layers: &Layers, cases: &[Case], full_folders: &[PathBuf], notes: &Notes) {
    let is_of_cases = layers
        .folder
        .file_name()
        .is_some_and(ownership::is_folder_of_cases);
    let top = layers
        .folder
        .parent()
        .filter(|_| is_of_cases)
        .unwrap_or(&layers.folder);
    let mut folders = BTreeSet::from([top]);
    for group in cases.chunk_by(Case::was_found_with) {
        let above = group[0].input.folder().ancestors();
        folders.extend(above.take_while(|folder| folder.starts_with(top)));
    }
    for folder in full_folders {
        folders.remove(folder.as_path());
    }
    let is_helper = |path: &PathBuf| layers.merged.helpers().any(|(_, helper)| helper == path);
    let entries = folders
        .into_iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten();
    let mut sources: Vec<_> = entries.map(|entry| entry.path()).collect();
    sources.retain(|path| toolchain::is_in_builtin_language(path) && !is_helper(path));
    // Cargo's build script is no solution.
    sources.retain(|path| !path.ends_with("build.rs"));
    notes.add_files(Note::UnnamedSources, corpus::sorted_names(&sources));
}

/// A `run` that names no file of the solution gives every source the same verdicts.
pub fn note_blind_languages(settings: &Settings, notes: &Notes) {
    let names_file = |word: &String| {
        ["{source}", "{program}", "{build}", "{class}"]
            .iter()
            .any(|name| word.contains(name))
    };
    for LanguageTable { name, language, .. } in &settings.language.0 {
        let mut words = language.run.iter().chain(&language.compile).flatten();
        if language.run.is_some() && !words.any(names_file) {
            notes.add(Note::BlindLanguage(name.clone()));
        }
    }
}

/// A flag for one kind of tolerance leaves the other kind as it was, and either lets a number pass.
pub fn note_lower_tolerance(flags: &Settings, effective: Tolerance, notes: &Notes) {
    let given = match (flags.abs_tolerance, flags.rel_tolerance, flags.tolerance) {
        (Some(_), None, None) if effective.relative.is_some() => "--abs-tolerance",
        (None, Some(_), None) if effective.absolute.is_some() => "--rel-tolerance",
        _ => return,
    };
    notes.add(Note::LowerTolerance { given });
}

/// Finds a file beside the cases that is named like a checker, if the problem has none.
pub fn checker(layers: &Layers, cases: &[Case]) -> Option<PathBuf> {
    let settings = &layers.merged;
    if settings.checker.is_some() || settings.interactor.is_some() {
        return None;
    }
    let folder = cases.first()?.input.folder();
    let folders = [folder, folder.parent().unwrap_or(folder), &layers.folder];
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
