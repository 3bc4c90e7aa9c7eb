//! Lists the solutions in a folder that is named with `-s` or as `solution`, and accounts for the rest of it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use walkdir::WalkDir;

use super::package::{Submission, child_towards};
use super::scan::{self, Scan};
use super::{hidden_folder, misnamed, pairing, submodule};
use crate::base::files::{paths, read};
use crate::exec::toolchain::{self, Toolchain};
use crate::model::expectation::Expectation;
use crate::model::omission::{Omission, Reason};

pub struct Found {
    pub solutions: Vec<(PathBuf, Option<Expectation>)>,
    pub omissions: Vec<Omission>,
}

/// Each source below `folder` is one solution, and the nearest verdict folder says what it must
/// get. A package knows better of its own `submissions`, which may be folders of several files.
pub fn list(
    folder: &Path,
    scan: &Scan,
    toolchain: &Toolchain,
    submissions: &[Submission],
) -> Result<Found> {
    let (mut solutions, mut omissions, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let mut entries = WalkDir::new(folder).follow_links(true).into_iter();
    let mut walked = HashSet::new();
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(|error| match error.path() {
            Some(path) if !path.exists() => anyhow!(paths::absence(path)),
            _ => error.into(),
        })?;
        let path = entry.path();
        let submission = submissions.iter().find(|own| own.path == path);
        let is_hidden = entry.depth() > 0 && entry.is_hidden();
        let is_folder = entry.file_type().is_dir();
        if is_folder && (is_hidden || submission.is_some() || !walked.insert(path.canonicalize()?))
        {
            entries.skip_current_dir();
        }
        if is_hidden {
            omissions.extend(hidden_folder::with_sources(path));
        }
        if is_folder && paths::children(path).is_empty() {
            omissions.extend(submodule::not_checked_out(path));
        }
        if is_hidden || toolchain.graders.iter().any(|grader| grader == path) {
            continue;
        }
        let is_offered = submission.is_some()
            || toolchain.is_solution(path)
            || (!is_folder && !is_ordinary(path, scan));
        if !is_offered {
            others.push(path.to_owned());
            continue;
        }
        let mut folders = path.ancestors().skip(1).take(entry.depth());
        // A submission that is named alone gets its expectation from its package later.
        let expectation = match submission.filter(|_| path != folder) {
            Some(submission) => Some(submission.expectation.clone()),
            None => folders.find_map(|name| Expectation::of_folder(name.file_name()?.to_str()?)),
        };
        let inner = path
            .parent()
            .filter(|_| expectation.is_none() && entry.depth() > 1);
        omissions.extend(inner.and_then(misnamed::verdict_folder));
        solutions.push((path.to_owned(), expectation));
    }
    omissions.extend(built_programs(&others));
    omissions.extend(documents(&others, &solutions));
    if solutions.is_empty() && omissions.iter().all(|own| own.unless_strict) {
        bail!(
            "{} holds no source in a known language; name a solution's file",
            paths::name(folder)
        );
    }
    let found = solutions.iter().map(|(path, _)| path.clone());
    let omitted = omissions.iter().map(|own| own.file.clone());
    omissions.extend(folders_without_solution(folder, found.chain(omitted)));
    Ok(Found {
        solutions,
        omissions,
    })
}

/// Whether a file lies among solutions as a matter of course. Text of any other name may be one.
fn is_ordinary(path: &Path, scan: &Scan) -> bool {
    let is_program = scan::is_source(path)
        || paths::extension(path) == "ipynb"
        || (!pairing::is_ordinary(path) && read::is_script(path))
        || toolchain::is_source_saved_as_text(path);
    let folder = path.parent().unwrap_or(path);
    let is_in_case = || {
        let name = path.file_name().unwrap_or_default();
        scan.get(folder)
            .is_some_and(|scanned| !scanned.names().any(|other| other == name))
    };
    let is_data = ["", "txt"].contains(&&*paths::extension(path))
        && (pairing::is_folder_of_cases(folder)
            || pairing::is_ordinary_folder(folder)
            || is_in_case());
    !is_program
        && (is_data
            || pairing::may_be_part_of_case(path)
            || pairing::is_ordinary(path)
            || read::is_machine_code(path))
}

/// Counts the built programs among these files, unless they may have been built from a source beside them.
fn built_programs(files: &[PathBuf]) -> Vec<Omission> {
    let is_program = |path: &&PathBuf| {
        ["", "exe", "out", "jar"].contains(&&*paths::extension(path))
            && path.is_file()
            && (read::is_machine_code(path) || paths::extension(path) == "jar")
    };
    let source_stems = |folder: &&Path| {
        let files = paths::children(folder).into_iter();
        let sources = files.filter(|file| scan::is_source(file));
        HashSet::<_>::from_iter(sources.map(|source| source.with_extension("")))
    };
    let mut by_folder = HashMap::new();
    let mut omissions = Vec::new();
    for path in files.iter().filter(is_program) {
        let folder = path.parent().unwrap_or(path);
        let stems = by_folder.entry(folder).or_insert_with_key(source_stems);
        let is_usual_name = path.ends_with("a.out") || path.ends_with("a.exe");
        if stems.is_empty() || !(is_usual_name || stems.contains(&path.with_extension(""))) {
            let fault = "is a built program, and only sources and scripts are judged in a folder";
            omissions.push(Omission::new(Reason::PassedOver, path, fault, "name it"));
        }
    }
    omissions
}

/// Counts the subfolders of a folder of solutions that hold none of the `known` files. Where all solutions
/// lie at the top, one with cases does not count.
fn folders_without_solution(folder: &Path, known: impl Iterator<Item = PathBuf>) -> Vec<Omission> {
    let known = HashSet::<_>::from_iter(known.filter_map(|file| child_towards(folder, &file)));
    let is_flat = !known.iter().any(|own| own.is_dir());
    let has_other_use = |own: &Path| {
        pairing::is_ordinary_folder(own)
            || pairing::is_library(own)
            || pairing::is_folder_of_cases(own)
            || scan::is_passed_by(own)
            || (is_flat && !scan::cases_below(own).is_empty())
            || Expectation::of_folder(&own.file_name().unwrap_or_default().to_string_lossy())
                .is_some()
    };
    let mut others = paths::children(folder);
    others.retain(|own| own.is_dir() && !known.contains(own) && !has_other_use(own));
    let omission =
        |own: &PathBuf| Omission::new(Reason::PassedOver, own, "holds no solution", "add one");
    others.iter().map(omission).collect()
}

/// Counts the files such as `bob.pdf` or `bob.py.bak`, unless a solution's name starts as theirs does.
fn documents(files: &[PathBuf], solutions: &[(PathBuf, Option<Expectation>)]) -> Vec<Omission> {
    let prefix = |file: &Path| file.with_file_name(file.file_prefix().unwrap_or_default());
    let solved = HashSet::<_>::from_iter(solutions.iter().map(|(path, _)| prefix(path)));
    let may_be_solution = |file: &&PathBuf| {
        let is_document = ["pdf", "doc", "docx", "rtf"].contains(&&*paths::extension(file))
            && !pairing::is_ordinary(&prefix(file))
            && !file.parent().is_some_and(pairing::is_ordinary_folder);
        let original = file.with_extension(paths::extension(file).trim_end_matches('~'));
        let is_copy = [file.with_extension(""), original]
            .iter()
            .any(|own| own != *file && toolchain::is_in_builtin_language(own));
        (is_document || is_copy) && !solved.contains(&prefix(file)) && file.is_file()
    };
    let fault = "may hold a solution, and has no source beside it";
    let omission =
        |file: &PathBuf| Omission::new(Reason::PassedOver, file, fault, "save it as a source");
    files.iter().filter(may_be_solution).map(omission).collect()
}
