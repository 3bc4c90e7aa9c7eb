//! Paths that programs are kept from.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::files::{paths, read};

/// Beside a problem's cases, a file of such a kind is taken for one that was not asked for.
const CASE_EXTENSIONS: [&str; 3] = ["in", "out", "ans"];

/// Real paths that are not to be reached. Landlock can only grant, and a grant holds for all below
/// it, so a folder that holds one of them is granted entry by entry.
#[derive(Debug, Default)]
pub struct Hidden {
    paths: HashSet<PathBuf>,
    /// Each holds one of the paths, at some depth.
    above: HashSet<PathBuf>,
    /// More paths, which other problems may hide too.
    shared: Vec<Arc<Hidden>>,
}

impl Hidden {
    pub fn new(paths: HashSet<PathBuf>) -> Self {
        let folders: HashSet<_> = paths.iter().flat_map(|path| path.parent()).collect();
        let above = folders
            .into_iter()
            .flat_map(Path::ancestors)
            .map(Path::to_owned)
            .collect();
        Self {
            paths,
            above,
            shared: Vec::new(),
        }
    }

    /// Adds a set. A small one is copied, so that a look-up need not ask many.
    pub fn add(&mut self, other: Arc<Self>) {
        self.above.extend(other.above.iter().cloned());
        if other.paths.len() < 100 {
            self.paths.extend(other.paths.iter().cloned());
        } else {
            self.shared.push(other);
        }
    }

    pub fn contains(&self, real: &Path) -> bool {
        self.paths.contains(real) || self.shared.iter().any(|other| other.contains(real))
    }

    /// Lists the largest parts of a real path that hold nothing hidden. Links within it are left out.
    pub fn parts_of(&self, path: PathBuf) -> Vec<PathBuf> {
        if self.contains(&path) {
            return Vec::new();
        }
        if !self.above.contains(&path) {
            return vec![path];
        }
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        let entries =
            entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
        entries
            .flat_map(|entry| self.parts_of(entry.path()))
            .collect()
    }
}

/// What looks like a case in each folder. Many problems may share a folder, which is listed once.
#[derive(Clone, Debug, Default)]
pub struct CaseFolders(Arc<Mutex<HashMap<PathBuf, Arc<Hidden>>>>);

impl CaseFolders {
    /// The files in `known` are surely cases, and need not be opened.
    pub(super) fn cases_in(&self, folder: &Path, known: &HashSet<&Path>) -> Arc<Hidden> {
        let list = || {
            let mut files = HashSet::new();
            let real = folder.canonicalize().unwrap_or(folder.to_owned());
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let path = entry.path();
                let is_like_case = || {
                    CASE_EXTENSIONS.contains(&&*paths::extension(&path))
                        && path.is_file()
                        && !read::is_machine_code(&path)
                };
                if !known.contains(&*path) && !is_like_case() {
                    continue;
                }
                match entry.file_type() {
                    Ok(kind) if kind.is_symlink() => files.extend(path.canonicalize()),
                    Ok(kind) if kind.is_dir() => {}
                    _ => drop(files.insert(real.join(entry.file_name()))),
                }
            }
            Arc::new(Hidden::new(files))
        };
        self.0
            .lock()
            .entry(folder.to_owned())
            .or_insert_with(list)
            .clone()
    }
}
