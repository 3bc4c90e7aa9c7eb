//! Says why a file or a hidden folder that may hold cases is not judged.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::companion::{self, cargo_compete};
use super::pairing::{self, Leftover};
use super::scan::{Scan, Scanned};
use super::{archive, hidden_folder, submodule};
use crate::base::files::paths;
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
        let mut cannot_list = |path: &Path, reason: &str| {
            errors.push(format!(
                "cannot list {}: {reason}; fix or remove it",
                paths::name(path)
            ));
        };
        scanned
            .error
            .iter()
            .for_each(|reason| cannot_list(folder, reason));
        let is_empty = scanned.folder.cases.is_empty() && scanned.names().next().is_none();
        let mut unused =
            Vec::from_iter(is_empty.then(|| submodule::missing_cases(folder)).flatten());
        for (path, kind) in &scanned.folder.leftovers {
            let omit = |reason, fault, remedy| Omission::new(reason, path, fault, remedy);
            let omission = match kind {
            _ if archive::is_archive(path) => {
                let mut near = vec![folder.to_owned(), path.with_extension("")];
                near.extend(
                    scanned
                        .folder
                        .subfolders
                        .iter()
                        .map(|(inner, _)| inner.clone())
                        .filter(|inner| pairing::is_folder_of_cases(inner)),
                );
                let remedy = if archive::is_zip(path) {
                    "name it to judge them"
                } else {
                    "unpack it"
                };
                let is_named = self.named.iter().any(|named| named.starts_with(path));
                (!is_named && archive::may_hold_cases(path, &near))
                    .then(|| omit(Reason::Archive, "is an archive that may hold cases", remedy))
            }
            _ if cargo_compete::is_suite(path) => cargo_compete::omission(path),
            // `validate` makes a finding of it.
            Leftover::Orphan => Some(
                omit(
                    Reason::UnpairedFile,
                    "is an answer without an input",
                    "add the input, remove the answer",
                )
                .concerning(Concern::Orphans),
            ),
            Leftover::Unknown => self.unknown.contains(path).then(|| {
                omit(
                    Reason::UnknownFile,
                    "is text of no known purpose, and may be a part of a case",
                    "name an input X.in and its answer X.out, move other text into a folder `notes`",
                )
            }),
            Leftover::Unpaired => Some(omit(
                Reason::UnpairedFile,
                "looks like a part of a case, in no layout that is known",
                "name an input X.in and its answer X.out",
            )),
            Leftover::BrokenLink => {
                cannot_list(path, "it is a link to nothing");
                None
            }
            Leftover::Ordinary => companion::has_other_tests(path, self.scan.cases_below(folder))
                .then(|| {
                    omit(
                        Reason::UnpairedFile,
                        "holds tests that are not among the cases",
                        "make cases of them (`casecheck import` reads the JSON of Competitive Companion)",
                    )
                }),
        };
            unused.extend(omission);
        }
        for hidden in scanned.hidden().filter(|hidden| {
            self.scan.get(hidden).is_none() && hidden_folder::may_hold_cases(hidden)
        }) {
            let omission = Omission::new(
                Reason::HiddenFolder,
                hidden,
                "is hidden, and may hold cases",
                "name it",
            );
            unused.push(omission);
        }
        unused
    }
}
