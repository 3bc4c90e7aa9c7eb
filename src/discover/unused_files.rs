//! Says why a file or a hidden folder that may hold cases or settings is not used.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::companion::{self, cargo_compete, cph};
use super::hidden_folder::{self, Contents};
use super::package::contest;
use super::pairing::{self, Leftover};
use super::scan::{Scan, Scanned};
use super::{archive, package, submodule};
use crate::base::files::{mounts, paths};
use crate::model::config;
use crate::model::omission::{Concern, Omission, Reason};

pub struct UnusedFiles<'a> {
    pub scan: &'a Scan,
    /// The unknown files that may be parts of cases.
    pub unknown: HashSet<&'a PathBuf>,
    /// The paths that the user names. An archive that holds one is judged.
    pub named: Vec<PathBuf>,
}

impl UnusedFiles<'_> {
    /// `errors` gains what cannot be listed.
    pub fn in_folder(
        &self,
        folder: &Path,
        scanned: &Scanned,
        errors: &mut Vec<String>,
    ) -> Vec<Omission> {
        let leftovers = &scanned.folder.leftovers;
        let broken = leftovers
            .iter()
            .filter(|(_, kind)| *kind == Leftover::BrokenLink);
        let broken = broken.map(|(path, _)| (&**path, "it is a link to nothing"));
        for (path, reason) in scanned
            .error
            .iter()
            .map(|reason| (folder, &**reason))
            .chain(broken)
        {
            errors.push(format!(
                "cannot list {}: {reason}; fix or remove it",
                paths::name(path)
            ));
        }
        let is_empty = scanned.folder.cases.is_empty() && scanned.names().next().is_none();
        let mut unused = Vec::from_iter(
            is_empty
                .then(|| submodule::not_checked_out(folder))
                .flatten(),
        );
        if scanned.has("input") || scanned.has("gen") {
            unused.extend(package::task_without_manifest(folder));
        }
        // The list above a folder `problems` counts even if only that is named.
        let has_list = contest::LIST_FILES.iter().any(|name| scanned.has(name));
        let has_own_turn =
            |own: &Path| own != folder && self.named.iter().any(|named| own.starts_with(named));
        let places = contest::folders_of_lists(folder).skip(usize::from(!has_list));
        for folder in places.filter(|own| !has_own_turn(own)) {
            let has_cases = |own: &Path| self.scan.cases_below(own).next().is_some();
            match contest::missing_problems(folder, has_cases) {
                Ok(missing) => unused.extend(missing),
                Err(error) => errors.push(format!("{error:#}")),
            }
        }
        for (path, kind) in leftovers {
            unused.extend(match path {
                _ if archive::is_archive(path) => self.of_archive(path, folder, scanned),
                _ if cargo_compete::is_suite(path) => cargo_compete::omission(path),
                _ => self.of_leftover(path, *kind, folder),
            });
        }
        unused.extend(cph::files_without_source(folder).iter().map(|file| {
            let (fault, remedy) = (
                "holds tests of a source that is not there",
                "restore the source, remove the file",
            );
            Omission::new(Reason::NoSolution, file, fault, remedy)
        }));
        let mut idle = Vec::from_iter(self.idle_defaults(folder, scanned));
        for hidden in scanned.hidden().filter(|own| self.scan.get(own).is_none()) {
            match hidden_folder::look_into(hidden) {
                Contents::MayHoldCases => {
                    let (fault, remedy) = ("is hidden, and may hold cases", "name it");
                    unused.push(Omission::new(Reason::HiddenFolder, hidden, fault, remedy));
                }
                Contents::Settings(files) => idle.extend(files),
            }
        }
        unused.extend(idle.iter().map(|file| {
            let fault = "is not used, since no case lies below its folder";
            let remedy = "make it a casecheck.toml beside or above the cases";
            Omission::new(Reason::UnusedSettings, file, fault, remedy)
        }));
        unused
    }

    /// Finds a file of defaults below which there is nothing to judge. Any other settings file is a problem's.
    fn idle_defaults(&self, folder: &Path, scanned: &Scanned) -> Option<PathBuf> {
        let is_bare = |(_, own): (_, &Scanned)| {
            own.folder.cases.is_empty()
                && own.folder.sources.is_empty()
                && !own.names().any(package::is_marker)
                && !own
                    .folder
                    .leftovers
                    .iter()
                    .any(|(file, _)| archive::is_archive(file))
        };
        let file = scanned
            .has(config::FILE_NAME)
            .then(|| folder.join(config::FILE_NAME))?;
        let is_idle = mounts::original(&file) == file
            && self.scan.below(folder).all(is_bare)
            && config::read(&file).is_ok_and(|read| !read.describes_problem);
        is_idle.then_some(file)
    }

    fn of_archive(&self, path: &Path, folder: &Path, scanned: &Scanned) -> Option<Omission> {
        let mut near = vec![folder.to_owned(), path.with_extension("")];
        let subfolders = scanned.folder.subfolders.iter().map(|(inner, _)| inner);
        near.extend(
            subfolders
                .filter(|inner| pairing::is_folder_of_cases(inner))
                .cloned(),
        );
        let fault =
            "is an archive that may hold cases or solutions which do not lie unpacked beside it";
        let remedy = match archive::is_zip(path) {
            true => "name it to judge its cases, unpack it",
            false => "unpack it",
        };
        let is_named = self.named.iter().any(|named| named.starts_with(path));
        (!is_named && archive::may_hold_cases(path, &near))
            .then(|| Omission::new(Reason::Archive, path, fault, remedy))
    }

    fn of_leftover(&self, path: &PathBuf, kind: Leftover, folder: &Path) -> Option<Omission> {
        let (reason, fault, remedy) = match kind {
            Leftover::Orphan => (
                Reason::UnpairedFile,
                "is an answer without an input",
                "add the input, remove the answer",
            ),
            Leftover::Unknown if self.unknown.contains(path) => (
                Reason::UnknownFile,
                "is text of no known purpose, and may be a part of a case",
                "name an input X.in and its answer X.out, move other text into a folder `notes`",
            ),
            Leftover::LinkAsText => (
                Reason::UnknownFile,
                "is a link to a folder that was checked out as text",
                "clone with `git -c core.symlinks=true`, copy the folder there",
            ),
            Leftover::Unpaired => (
                Reason::UnpairedFile,
                "looks like a part of a case, in no layout that is known",
                "name an input X.in and its answer X.out, remove a scratch file",
            ),
            Leftover::Ordinary | Leftover::Unknown
                if companion::has_other_tests(path, self.scan.cases_below(folder)) =>
            {
                (
                    Reason::UnpairedFile,
                    "holds tests that are not among the cases",
                    "make cases of them (`casecheck import` reads Competitive Companion's JSON)",
                )
            }
            _ => return None,
        };
        // `validate` makes a finding of an orphan.
        let concern = match kind {
            Leftover::Orphan => Concern::Orphans,
            _ => Concern::Everything,
        };
        Some(Omission::new(reason, path, fault, remedy).concerning(concern))
    }
}
