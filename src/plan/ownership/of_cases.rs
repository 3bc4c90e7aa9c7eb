//! Given cases for which no solution is named, finds the source of each.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::name::Name;
use super::sources;
use crate::corpus::Case;
use crate::files::mounts;
use crate::plan::locator;
use crate::toolchain::Languages;

/// The folder of a problem, and the sources in it that may be its solution.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub folder: PathBuf,
    pub candidates: Vec<PathBuf>,
}

pub struct Owners<'a> {
    languages: &'a Languages,
    /// The user reached the cases by these paths.
    scopes: &'a [PathBuf],
    candidates: HashMap<PathBuf, Vec<PathBuf>>,
    /// These lie above the folder of some problem, so a source in one may be of no problem at all.
    collections: BTreeSet<PathBuf>,
}

impl<'a> Owners<'a> {
    pub fn new(cases: &[Case], scopes: &'a [PathBuf], languages: &'a Languages) -> Self {
        let mut owners = Self {
            languages,
            scopes,
            candidates: HashMap::new(),
            collections: BTreeSet::new(),
        };
        let folders: BTreeSet<_> = cases.iter().map(|case| case.input.folder()).collect();
        for folder in folders {
            if let Some(nearest) = owners.nearest_with_sources(folder) {
                let above = nearest.ancestors().skip(1);
                owners.collections.extend(above.map(Path::to_owned));
            }
        }
        owners
    }

    pub fn of(&mut self, case: &Case) -> Owner {
        self.find(case).unwrap_or_else(|| Owner {
            folder: case.input.folder().to_owned(),
            candidates: Vec::new(),
        })
    }

    fn find(&mut self, case: &Case) -> Option<Owner> {
        let folder = self.nearest_with_sources(case.input.folder())?;
        let inner = self.claim(folder, case)?;
        // A script among the cases may only have written their answers, so it must not hide the
        // source that they are kept for.
        let above = self.folder_served_by(&inner.folder);
        let Some(mut outer) = above.and_then(|folder| self.claim(folder, case)) else {
            return Some(inner);
        };
        outer.candidates.extend(inner.candidates);
        Some(outer)
    }

    /// Gives the parent of `folder`, if a source in it would look there for its cases.
    fn folder_served_by(&mut self, folder: &Path) -> Option<PathBuf> {
        let parent = folder.parent()?;
        let is_of_cases = sources::is_folder_of_cases(folder.file_name()?);
        if !is_of_cases && !self.is_searched(parent) {
            return None;
        }
        let name = Name::of_folder(folder);
        let is_served = |source: &PathBuf| is_of_cases || Name::of_source(source) == name;
        let has_served = self.candidates_in(parent).iter().any(is_served);
        has_served.then(|| parent.to_owned())
    }

    /// Finds the sources in `folder` that the case may be for.
    fn claim(&mut self, folder: PathBuf, case: &Case) -> Option<Owner> {
        let input = case.input.path();
        let input = mounts::original(&input).unwrap_or(input);
        let home = mounts::original(&folder).unwrap_or_else(|| folder.clone());
        let way: Vec<_> = input.strip_prefix(&home).ok()?.iter().collect();
        let all = self.candidates_in(&folder).to_vec();
        for part in way.iter().map(|part| Name::of(part)) {
            let mut candidates = all.clone();
            candidates.retain(|source| Name::of_source(source).is_start_of(&part));
            if !candidates.is_empty() {
                return Some(Owner { folder, candidates });
            }
        }
        let is_near = way.len() == 1 || sources::is_folder_of_cases(way[0]);
        let is_only_problem = self.is_searched(&folder) && !self.collections.contains(&folder);
        let top = folder.join(way[0]);
        let is_other_problem = Name::of_folder(&top).is_label() || locator::is_described(&top);
        (is_near || (is_only_problem && !is_other_problem)).then_some(Owner {
            folder,
            candidates: all,
        })
    }

    /// Looks as far up as the folder that holds what the user named.
    fn nearest_with_sources(&mut self, start: &Path) -> Option<PathBuf> {
        for folder in mounts::ancestors(start) {
            if !self.candidates_in(&folder).is_empty() {
                return Some(folder);
            }
            let is_of_cases = folder.file_name().is_some_and(sources::is_folder_of_cases);
            if !self.is_searched(&folder) && !is_of_cases {
                break;
            }
        }
        None
    }

    fn is_searched(&self, folder: &Path) -> bool {
        self.scopes.iter().any(|scope| folder.starts_with(scope))
    }

    fn candidates_in(&mut self, folder: &Path) -> &[PathBuf] {
        self.candidates
            .entry(folder.to_owned())
            .or_insert_with(|| sources::candidates(folder, self.languages))
    }
}
