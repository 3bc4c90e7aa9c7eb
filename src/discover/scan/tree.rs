//! Walks folders. Each is listed once, however many paths lead to it.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ffi::OsStr;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;

use super::sources;
use crate::base::cancel::{self, Cancelled};
use crate::base::files::{paths, read};
use crate::discover::package;
use crate::discover::pairing::{self, Folder};
use crate::model::config;
use crate::model::corpus::Case;

pub const REPOSITORY_STORES: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// A Python environment is these subfolders of the folder that has the mark. Problems may lie beside them.
const ENVIRONMENT_MARK: &str = "pyvenv.cfg";
const ENVIRONMENT_FOLDERS: [&str; 9] = [
    "bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share", "etc",
];

#[derive(Default)]
pub struct Scan {
    folders: BTreeMap<PathBuf, Scanned>,
}

pub struct Scanned {
    pub folder: Folder,
    /// Its path with every link resolved.
    pub real: PathBuf,
    /// Why it cannot be listed.
    pub error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    FolderAlone,
    AllBelow,
}

/// Tells the problem that a walk is in, so that a folder which several links lead to is walked once for
/// each problem, and once for each group of a package.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Place {
    /// The real paths of the last few folders on the way in which a problem may start, each with the steps
    /// that followed it. Their number is bounded, so that the places are not as many as the paths.
    starts: Vec<PathBuf>,
    steps_left: usize,
}

impl Scan {
    /// `root` is an absolute path.
    pub fn add(&mut self, root: &Path, depth: Depth) -> Result<()> {
        let real = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let mut waiting = VecDeque::from([(root.to_owned(), real, Place::default())]);
        let mut walked = HashSet::new();
        while let Some((path, real, place)) = waiting.pop_front() {
            if cancel::is_interrupted() {
                return Err(Cancelled.into());
            }
            if !walked.insert((real.clone(), place.clone())) {
                continue;
            }
            let known = self.folders.remove(&path);
            let is_new = known.is_none();
            let scanned = known.unwrap_or_else(|| Scanned::list(&path, real.clone()));
            if is_new && path != root && scanned.is_built() {
                continue;
            }
            let place = place.within(&path, &scanned);
            let leads_back = |target: &Path| {
                let mut on_way = path.ancestors().flat_map(|above| self.folders.get(above));
                real.starts_with(target) || on_way.any(|above| above.real == target)
            };
            let has_environment = scanned.has(ENVIRONMENT_MARK);
            let is_of_environment = |child: &Path| {
                has_environment && ENVIRONMENT_FOLDERS.iter().any(|name| child.ends_with(name))
            };
            let entered = scanned
                .folder
                .subfolders
                .iter()
                .filter(|(child, _)| !is_passed_by(child) && !is_of_environment(child));
            for (child, is_link) in entered.filter(|_| depth == Depth::AllBelow) {
                let name = child.file_name().unwrap_or_default();
                // Links come last, so that a folder goes by its own name.
                if !is_link {
                    waiting.push_front((child.clone(), real.join(name), place.after(name)));
                } else if let Some(target) = child.canonicalize().ok().filter(|to| !leads_back(to))
                {
                    waiting.push_back((child.clone(), target, place.after(name)));
                }
            }
            self.folders.insert(path, scanned);
        }
        Ok(())
    }

    pub fn get(&self, folder: &Path) -> Option<&Scanned> {
        self.folders.get(folder)
    }

    pub fn all(&self) -> impl Iterator<Item = (&PathBuf, &Scanned)> {
        self.folders.iter()
    }

    /// Lists `root` and the folders below it that have been scanned.
    pub fn below<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Scanned)> {
        let from_root = self
            .folders
            .range::<Path, _>((Bound::Included(root), Bound::Unbounded));
        from_root.take_while(move |(path, _)| path.starts_with(root))
    }

    /// Lists the subfolders of a folder that have not been scanned, except for those of version control.
    pub fn skipped_in<'a>(&'a self, scanned: &'a Scanned) -> impl Iterator<Item = &'a PathBuf> {
        let subfolders = scanned.folder.subfolders.iter().map(|(path, _)| path);
        subfolders.filter(|path| self.get(path).is_none() && !is_repository_store(path))
    }

    pub fn cases_below<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = &'a Case> {
        self.below(root)
            .flat_map(|(_, scanned)| &scanned.folder.cases)
    }
}

impl Place {
    fn within(mut self, path: &Path, scanned: &Scanned) -> Self {
        const MOST_STARTS: usize = 4;
        let has_settings = scanned.has(config::FILE_NAME);
        // A package's groups, and the folders that are named after sources, lie this many steps below.
        let steps = match scanned.folder.sources.len() {
            _ if scanned.names().any(package::is_marker) => 3,
            2.. => 2,
            1 => 0,
            0 if has_settings || pairing::is_folder_of_cases(path) => 0,
            0 => return self,
        };
        self.steps_left = self.steps_left.max(steps);
        self.starts
            .drain(..self.starts.len().saturating_sub(MOST_STARTS - 1));
        self.starts.push(scanned.real.clone());
        self
    }

    fn after(&self, step: &OsStr) -> Self {
        let mut place = self.clone();
        if let Some(start) = place.starts.last_mut().filter(|_| self.steps_left > 0) {
            start.push(step);
            place.steps_left -= 1;
        }
        place
    }
}

impl Scanned {
    fn list(path: &Path, real: PathBuf) -> Self {
        let (folder, error) = match Folder::list(path, sources::is_source) {
            Ok(folder) => (folder, None),
            Err(error) => (Folder::default(), Some(error.to_string())),
        };
        Self {
            folder,
            real,
            error,
        }
    }

    /// Lists the names of its subfolders, and of the files that are in no case.
    pub fn names(&self) -> impl Iterator<Item = &OsStr> {
        let Folder {
            sources,
            leftovers,
            subfolders,
            ..
        } = &self.folder;
        let leftovers = leftovers.iter().map(|(path, _)| path);
        let subfolders = subfolders.iter().map(|(path, _)| path);
        sources
            .iter()
            .chain(leftovers)
            .chain(subfolders)
            .flat_map(|path| path.file_name())
    }

    /// Lists its hidden subfolders, except for those of version control.
    pub fn hidden(&self) -> impl Iterator<Item = &PathBuf> {
        let subfolders = self.folder.subfolders.iter().map(|(path, _)| path);
        subfolders.filter(|path| paths::is_hidden(path) && !is_repository_store(path))
    }

    /// Whether a build tool has marked it as its own, and it holds none of the user's sources or settings.
    fn is_built(&self) -> bool {
        let is_marked = self.has("CACHEDIR.TAG") && is_built_by_cargo(&self.real)
            || self.has("CMakeCache.txt") && self.has("CMakeFiles") && !self.has("CMakeLists.txt");
        let is_problem = || self.has(config::FILE_NAME) || self.names().any(package::is_marker);
        is_marked && self.folder.sources.is_empty() && !is_problem()
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}

/// The tag alone is not enough, since people also use it to keep large tests out of backups.
pub fn is_built_by_cargo(folder: &Path) -> bool {
    read::head(&folder.join("CACHEDIR.TAG"), 256).contains_str("cargo")
}

fn is_repository_store(folder: &Path) -> bool {
    REPOSITORY_STORES.iter().any(|name| folder.ends_with(name))
}

pub fn is_passed_by(folder: &Path) -> bool {
    let of_tools = [
        "node_modules",
        "__pycache__",
        "__MACOSX",
        "CMakeFiles",
        "site-packages",
    ];
    paths::is_hidden(folder) || of_tools.iter().any(|name| folder.ends_with(name))
}

/// Finds the cases in and below `folder`, which is absolute.
pub fn cases_below(folder: &Path) -> Vec<Case> {
    let mut scan = Scan::default();
    // The caller heeds an interrupt.
    let _ = scan.add(folder, Depth::AllBelow);
    scan.cases_below(folder).cloned().collect()
}

/// Finds the cases whose inputs are in `folder` itself.
pub fn cases_in(folder: &Path) -> Vec<Case> {
    Folder::list(folder, sources::is_source)
        .unwrap_or_default()
        .cases
}

pub fn is_repository(folder: &Path) -> bool {
    REPOSITORY_STORES
        .iter()
        .any(|name| folder.join(name).exists())
}
