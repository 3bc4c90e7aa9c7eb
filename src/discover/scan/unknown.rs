//! Finds the text files that may be cases in a layout that is not known.
//!
//! A case takes two files. So one unknown file in a problem's folder is passed over, and two are not,
//! whatever they are called. In a folder such as `tests`, one is enough.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::tree::Scan;
use crate::discover::misnamed;
use crate::discover::pairing::{self, Leftover};
use crate::model::corpus::Case;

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
