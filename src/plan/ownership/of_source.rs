//! Given one source, tells the cases that plainly belong to another.
//!
//! A case that is left out wrongly may be the one that fails, so every doubt keeps it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::name::Name;
use super::sources;
use crate::package;
use crate::plan::locator;
use crate::toolchain::Languages;

/// The other sources and problems round one source.
pub struct Rivals<'a> {
    source: &'a Path,
    name: Name,
    /// Some case is named after each of these sources.
    namesakes: Vec<(Name, PathBuf)>,
    /// Whether every case is named after a source, and some after this one. Otherwise a name such
    /// as `greedy-1.in` may only say which wrong solution the case was made for.
    is_each_case_named: bool,
    folders: HashMap<PathBuf, Folder>,
}

#[derive(Clone)]
enum Folder {
    /// Its cases may still be named after another source.
    Open,
    /// A package's cases are never parted.
    InPackage,
    OfProblem(PathBuf),
}

enum Claim<'a> {
    None,
    Own,
    Others(&'a Name, &'a Path),
}

impl<'a> Rivals<'a> {
    /// `inputs` are those of all the cases that are in question.
    pub fn new(source: &'a Path, here: &Path, inputs: &[PathBuf]) -> Self {
        let mut rivals = Self {
            source,
            name: Name::of_source(source),
            namesakes: Vec::new(),
            is_each_case_named: false,
            folders: HashMap::new(),
        };
        let mut files = Vec::new();
        let mut folders = vec![sources::home(source), here];
        folders.dedup();
        for folder in folders {
            files.extend(sources::named_like_solutions(folder, &Languages::default()));
        }
        files.retain(|file| file != source);
        if files.is_empty() {
            return rivals;
        }
        let names: Vec<_> = inputs
            .iter()
            .flat_map(|input| rivals.names(input))
            .collect();
        for file in files {
            let name = Name::of_source(&file);
            let is_namesake = names.iter().any(|part| name.is_start_of(part));
            if is_namesake && sources::is_surely_solution(&file) {
                rivals.namesakes.push((name, file));
            }
        }
        let claims = || inputs.iter().map(|input| rivals.claim(input));
        rivals.is_each_case_named = claims().all(|claim| !matches!(claim, Claim::None))
            && claims().any(|claim| matches!(claim, Claim::Own));
        rivals
    }

    /// Gives the source or the problem's folder that a file belongs to, if it is another's.
    pub fn owner(&mut self, file: &Path) -> Option<PathBuf> {
        let folder = file.parent()?;
        if !self.folders.contains_key(folder) {
            self.folders.insert(folder.to_owned(), self.kind_of(folder));
        }
        match &self.folders[folder] {
            Folder::OfProblem(problem) => Some(problem.clone()),
            Folder::InPackage => None,
            Folder::Open if self.namesakes.is_empty() => None,
            Folder::Open => match self.claim(file) {
                Claim::Others(name, owner) if self.is_plain(name) => Some(owner.to_owned()),
                _ => None,
            },
        }
    }

    /// Lists the inputs that are named as if for other problems of a contest, which have no source.
    pub fn of_unwritten_sources(&self, inputs: &[PathBuf]) -> Vec<PathBuf> {
        let has_own = || {
            inputs
                .iter()
                .any(|input| matches!(self.claim(input), Claim::Own))
        };
        if !self.name.is_label() || !has_own() {
            return Vec::new();
        }
        let is_unclaimed = |input: &&PathBuf| {
            let is_open = matches!(
                input.parent().and_then(|folder| self.folders.get(folder)),
                Some(Folder::Open)
            );
            let is_labelled = Name::of_source(input).is_label();
            is_open && is_labelled && matches!(self.claim(input), Claim::None)
        };
        inputs.iter().filter(is_unclaimed).cloned().collect()
    }

    /// Whether the source and one of the owners are plainly problems of one contest.
    pub fn is_peer_of(&self, owner: &Path) -> bool {
        let is_label =
            self.name.is_label() || Name::of_folder(sources::home(self.source)).is_label();
        is_label && Name::of_source(owner).is_label()
    }

    fn is_plain(&self, claimant: &Name) -> bool {
        self.is_each_case_named || (self.name.is_label() && claimant.is_label())
    }

    /// Gives the nearest folder that holds both `path` and the source.
    fn shared_folder<'p>(&self, path: &'p Path) -> &'p Path {
        let mut above = path.ancestors();
        above
            .find(|folder| self.source.starts_with(folder))
            .unwrap_or(path)
    }

    /// Lists the names on the way to a file, from where it parts from the way to the source.
    fn names(&self, file: &Path) -> Vec<Name> {
        let rest = file.strip_prefix(self.shared_folder(file)).unwrap_or(file);
        rest.iter().map(Name::of).collect()
    }

    /// The outermost name that is after some source decides.
    fn claim(&self, file: &Path) -> Claim<'_> {
        for part in self.names(file) {
            let mut claimants = self
                .namesakes
                .iter()
                .filter(|(name, _)| name.is_start_of(&part));
            let is_related = |(name, _): &(Name, _)| name.is_related_to(&self.name);
            if self.name.is_start_of(&part) || claimants.clone().any(is_related) {
                return Claim::Own;
            }
            if let Some((name, owner)) = claimants.next() {
                return Claim::Others(name, owner);
            }
        }
        Claim::None
    }

    fn kind_of(&self, folder: &Path) -> Folder {
        let is_in_package = |folder: &Path| {
            let mut above = folder.ancestors();
            above.any(|above| package::manifest_in(above).is_some())
        };
        let shared = self.shared_folder(folder);
        let problem = self.other_problem(shared, folder);
        match problem.filter(|_| !is_in_package(shared)) {
            Some(problem) => Folder::OfProblem(problem),
            None if is_in_package(folder) => Folder::InPackage,
            None => Folder::Open,
        }
    }

    /// Finds the folder of another problem on the way from `shared` down to `folder`.
    fn other_problem(&self, shared: &Path, folder: &Path) -> Option<PathBuf> {
        let below_shared = folder.ancestors().take_while(|above| *above != shared);
        let way: Vec<_> = below_shared.collect();
        let top = *way.last()?;
        let top_name = Name::of_folder(top);
        if sources::is_folder_of_cases(top.file_name()?) || top_name.is_related_to(&self.name) {
            return None;
        }
        // Among the source's own folders, a script of any other name may only have made the cases.
        let is_plain = |file: &Path| {
            shared != sources::home(self.source)
                || top_name.is_label()
                || sources::has_solutions_name(file)
        };
        let has_solution = |folder: &&&Path| {
            let files = sources::named_like_solutions(folder, &Languages::default());
            files
                .iter()
                .any(|file| is_plain(file) && sources::is_surely_solution(file))
        };
        if let Some(problem) = way.iter().find(has_solution) {
            return Some(problem.to_path_buf());
        }

        // A problem that has no source yet is known by its likeness to the source's own folder.
        let own = self.own_folder(shared)?;
        let inside = folder.strip_prefix(top).ok()?;
        let is_alike = (Name::of_folder(&own).is_label() && top_name.is_label())
            || (locator::is_described(&own) && locator::is_described(top))
            || (way.len() > 1 && own.join(inside).is_dir());
        is_alike.then(|| top.to_owned())
    }

    /// Finds the folder in `shared` that leads to the source, or that has its name.
    fn own_folder(&self, shared: &Path) -> Option<PathBuf> {
        let step = self.source.strip_prefix(shared).ok()?.iter().next()?;
        let leading = Some(shared.join(step)).filter(|folder| folder.is_dir());
        sources::folder_named_for(self.source, shared).or(leading)
    }
}
