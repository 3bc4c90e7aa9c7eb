//! What a search of a folder finds.

use std::path::PathBuf;

use super::case::Case;

/// These files describe a problem.
pub const DESCRIPTIONS: [&str; 3] = ["casecheck.toml", "problem.yaml", "problem.xml"];

/// Whatever may be a case and is not among the cases is accounted for in another list.
#[derive(Debug, Default)]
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
}

/// A folder that cannot be listed, or a link to nothing that may have been a folder.
#[derive(Debug)]
pub struct Unreadable {
    pub path: PathBuf,
    pub reason: String,
}
