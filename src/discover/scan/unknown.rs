//! Finds the text files that may be cases in a layout that is not known, or solutions in a language that is not.
//!
//! A case takes two files. So one unknown file in a problem's folder is passed over, and two are not,
//! whatever they are called. In a folder such as `tests`, one is enough.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::sources;
use super::tree::{self, Scan};
use crate::base::files::{paths, read};
use crate::discover::misnamed;
use crate::discover::pairing::{self, Leftover};
use crate::exec::toolchain;
use crate::model::corpus::Case;
use crate::model::expectation::Expectation;
use crate::model::omission::{Omission, Reason};

/// The unknown files of one problem's folder.
#[derive(Default)]
struct Unknown<'a> {
    files: Vec<&'a PathBuf>,
    /// How many have each source's name. `A.txt` and `B.txt` are no pair, beside `A.py` and `B.py`.
    of_sources: HashMap<PathBuf, usize>,
    others: usize,
}

/// `is_program` knows the sources in the languages that settings add.
pub fn unknown_pairs(scan: &Scan, is_program: impl Fn(&Path) -> bool) -> HashSet<&PathBuf> {
    let is_misnamed = |file: &Path| file.file_name().and_then(misnamed::right_name).is_some();
    let mut by_problem = HashMap::<_, Unknown>::new();
    for (folder, scanned) in scan.all() {
        let leftovers = scanned.folder.leftovers.iter();
        let files: Vec<_> = leftovers
            .filter(|(file, kind)| {
                *kind == Leftover::Unknown && !is_program(file) && !is_misnamed(file)
            })
            .map(|(file, _)| file)
            .collect();
        let Some(problem) = files.first().and_then(|_| problems_folder(scan, folder)) else {
            continue;
        };
        let unknown = by_problem.entry(problem).or_default();
        let sources = scanned.folder.sources.iter();
        let stems: HashSet<_> = sources.map(|source| source.with_extension("")).collect();
        for file in files {
            match stems.get(&file.with_extension("")) {
                Some(stem) => *unknown.of_sources.entry(stem.clone()).or_default() += 1,
                None => unknown.others += 1,
            }
            unknown.files.push(file);
        }
        // Among the cases, one file may hold both the input and the answer.
        let is_for_cases = folder.ancestors().take(2).any(pairing::is_folder_of_cases);
        unknown.others += usize::from(is_for_cases && scanned.folder.sources.is_empty());
        // One of these may be the answer of an input that has none, or only an output that was caught.
        let may_lack_answer =
            |case: &&Case| !case.has_answer || pairing::is_scratch(&case.answer.path());
        unknown.others += scanned.folder.cases.iter().filter(may_lack_answer).count();
    }
    let may_pair = |own: &Unknown| own.others + own.of_sources.values().max().unwrap_or(&0) > 1;
    by_problem
        .into_values()
        .filter(may_pair)
        .flat_map(|own| own.files)
        .collect()
}

/// Whether a file lies among solutions as a matter of course. Text of any other name may be one.
pub fn is_ordinary_among_solutions(path: &Path, scan: &Scan) -> bool {
    let is_program = sources::is_source(path)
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

/// Returns the nearest folder that has sources or cases, unless an ordinary folder is on the way there.
fn problems_folder<'a>(scan: &Scan, folder: &'a Path) -> Option<&'a Path> {
    let is_top = |step: &Path| {
        scan.get(step)
            .is_some_and(|own| !own.folder.sources.is_empty())
            || scan.cases_below(step).next().is_some()
            || step.parent().is_none_or(|above| scan.get(above).is_none())
    };
    let mut way = folder.ancestors();
    way.find(|step| is_top(step) || pairing::is_ordinary_folder(step))
        .filter(|step| is_top(step))
}

/// Counts the built programs among these files, unless they may have been built from a source beside them.
pub fn built_programs(files: &[PathBuf]) -> Vec<Omission> {
    let is_program = |path: &&PathBuf| {
        ["", "exe", "out", "jar"].contains(&&*paths::extension(path))
            && path.is_file()
            && (read::is_machine_code(path) || paths::extension(path) == "jar")
    };
    let source_stems = |folder: &&Path| {
        let files = paths::children(folder).into_iter();
        let sources = files.filter(|file| sources::is_source(file));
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

/// Counts the subfolders of a folder of solutions that hold none of the `known` files, where another does.
pub fn folders_without_solution(
    folder: &Path,
    known: impl Iterator<Item = PathBuf>,
) -> Vec<Omission> {
    let subfolder =
        |file: PathBuf| Some(folder.join(file.strip_prefix(folder).ok()?.iter().next()?));
    let known = HashSet::<_>::from_iter(known.filter_map(subfolder));
    let has_other_use = |own: &Path| {
        pairing::is_ordinary_folder(own)
            || pairing::is_library(own)
            || pairing::is_folder_of_cases(own)
            || tree::is_passed_by(own)
            || Expectation::of_folder(&own.file_name().unwrap_or_default().to_string_lossy())
                .is_some()
    };
    let mut others = paths::children(folder);
    others.retain(|own| own.is_dir() && !known.contains(own) && !has_other_use(own));
    if !known.iter().any(|own| own.is_dir()) {
        others.clear();
    }
    let omission =
        |own: &PathBuf| Omission::new(Reason::PassedOver, own, "holds no solution", "add one");
    others.iter().map(omission).collect()
}
