//! What a search of a folder finds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::case::Case;

/// These files describe a problem.
pub const DESCRIPTIONS: [&str; 6] = [
    "casecheck.toml",
    "problem.yaml",
    "problem.xml",
    "task.yaml",
    "info.toml",
    "init.yml",
];

/// Whatever may be a case and is not among the cases is accounted for in another list.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    pub cases: Vec<Case>,
    /// These are answers without an input.
    pub orphans: Vec<PathBuf>,
    /// These are named like an input of another layout than that of the cases, and have no answer.
    pub strays: Vec<PathBuf>,
    /// These seem to be inputs with answers, in no layout that is known.
    pub unknown_pairs: Vec<PathBuf>,
    /// These seem to be answers, in no layout that is known.
    pub unknown_answers: Vec<PathBuf>,
    pub zips: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    /// These links lead to one of their own ancestors.
    pub loops: Vec<PathBuf>,
    pub unreadable: Vec<Unreadable>,
    /// These files describe a problem, as `casecheck.toml` does.
    pub descriptions: Vec<PathBuf>,
    /// These are a few of the files that fit no layout.
    pub others: Vec<String>,
    /// Every file in these folders is a part of a case, so they need not be listed again.
    pub full_folders: HashSet<PathBuf>,
}

impl Corpus {
    /// Keeps the cases whose inputs are wanted, and says nothing more of the files that are not.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&Path) -> bool) {
        self.cases.retain(|case| is_wanted(&case.input.path()));
        self.unreadable.retain(|entry| is_wanted(&entry.path));
        for files in [
            &mut self.orphans,
            &mut self.strays,
            &mut self.unknown_pairs,
            &mut self.unknown_answers,
            &mut self.zips,
            &mut self.loops,
            &mut self.descriptions,
        ] {
            files.retain(|file| is_wanted(file));
        }
    }
}

/// A folder that cannot be listed, or a link to nothing that may have been a folder.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub path: PathBuf,
    pub reason: String,
}
