//! Finds cases: walks folders, pairs inputs with answers, and orders and selects them.

mod layout;
mod order;
mod pairing;
mod select;
mod walk;

use std::cell::RefCell;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::cursor::Dir;

pub use layout::{looked_for, may_be_part_of_case};
pub use order::natural;
pub use select::{Filter, Shard};

use crate::content::Content;
use crate::files::paths;

/// The files that describe a problem.
pub const DESCRIPTIONS: [&str; 3] = ["casecheck.toml", "problem.yaml", "problem.xml"];

#[derive(Clone, Debug)]
pub struct Case {
    /// As in reports.
    pub name: Arc<str>,
    pub folder: Arc<Path>,
    /// These two are relative to `folder`, or absolute.
    input: Arc<OsStr>,
    /// Where the answer is, or else where it belongs.
    answer: Arc<OsStr>,
    pub has_answer: bool,
    /// Why it cannot be judged.
    pub defect: Option<Box<str>>,
}

impl Case {
    /// A case that a package names, and no layout need find.
    pub fn at(input: &Path, answer: &Path) -> Self {
        Self {
            name: paths::name(input).into(),
            folder: input.parent().unwrap_or(input).into(),
            input: input.as_os_str().into(),
            answer: answer.as_os_str().into(),
            has_answer: answer.is_file(),
            defect: None,
        }
    }

    pub fn input_path(&self) -> PathBuf {
        self.folder.join(&*self.input)
    }

    pub fn answer_path(&self) -> PathBuf {
        self.folder.join(&*self.answer)
    }

    /// Makes this the extension under which a missing answer is written.
    pub fn expect_answer_in(&mut self, extension: &str) {
        if !self.has_answer {
            self.answer = Path::new(&*self.answer)
                .with_extension(extension)
                .into_os_string()
                .into();
        }
    }

    pub fn read_input(&self) -> io::Result<Content> {
        self.read(&self.input)
    }

    pub fn read_answer(&self) -> io::Result<Option<Content>> {
        self.has_answer.then(|| self.read(&self.answer)).transpose()
    }

    /// Looking up a whole path costs more than reading a small file, so each thread keeps its last folder open.
    fn read(&self, name: &OsStr) -> io::Result<Content> {
        thread_local! {
            static LAST: RefCell<Option<(Arc<Path>, Dir)>> = const { RefCell::new(None) };
        }
        let path = || self.folder.join(name);
        let file = LAST.with_borrow_mut(|last| match last {
            Some((folder, open)) if Arc::ptr_eq(folder, &self.folder) => open.open_file(name),
            _ => last
                .insert((self.folder.clone(), Dir::open(&self.folder)?))
                .1
                .open_file(name),
        });
        Content::from_open(file?, path)
    }
}

/// What a search found. Whatever may be a case and is not among the cases is accounted for.
#[derive(Debug, Default)]
pub struct Corpus {
    pub cases: Vec<Case>,
    /// Answers without an input.
    pub orphans: Vec<PathBuf>,
    /// Files that are named like an input of another layout than the cases', and have no answer.
    pub strays: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    /// Links that lead to one of their own ancestors.
    pub loops: Vec<PathBuf>,
    /// Folders that cannot be listed, and links to nothing that may have been folders, with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
    /// Files that describe a problem, such as `casecheck.toml`.
    pub descriptions: Vec<PathBuf>,
    /// A few of the files that fit no layout.
    pub others: Vec<String>,
}

impl Corpus {
    /// The cases in and below `folder`, which is absolute, in no particular order.
    pub fn below(folder: &Path) -> Self {
        Self::search(folder, usize::MAX)
    }

    /// The cases whose inputs are in `folder` itself.
    pub fn within(folder: &Path) -> Self {
        Self::search(folder, 1)
    }

    fn search(folder: &Path, depth: usize) -> Self {
        let mut corpus = Self::default();
        let folders = walk::walk(folder, depth, &mut corpus);
        pairing::pair(folders, &mut corpus);
        corpus
    }
}

#[cfg(test)]
mod tests;
