//! Reads the sources and the settings files of a scan, for the rules of ownership.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::layers::Layers;
use super::locator::{Locator, ProblemFiles};
use super::scope::Scope;
use crate::config::Settings;
use crate::files::{mounts, read};
use crate::scan::{self, Name, Ownership, Source, Sources};
use crate::toolchain::Languages;

#[derive(Default)]
pub struct Survey {
    pub ownership: Ownership,
    /// The sources that count as lying in each folder.
    pub homes: BTreeMap<PathBuf, Vec<Source>>,
}

/// Returns the path by which a file goes, which for one in a zip leads through the zip.
pub fn original(path: &Path) -> PathBuf {
    mounts::original(path).unwrap_or_else(|| path.to_owned())
}

/// Lists the tables of languages under which some file of the scan may be a source.
pub fn added_languages<'a>(
    files: impl IntoIterator<Item = &'a ProblemFiles>,
    locator: &Locator,
) -> Vec<Languages> {
    let mut seen = BTreeSet::new();
    let layers = |files| Layers::with_package(None, files, &Settings::default(), locator).ok();
    let tables = files
        .into_iter()
        .flat_map(layers)
        .map(|layers| layers.merged.language);
    let extensions = |tables: &crate::config::LanguageTables| {
        Vec::from_iter(
            tables
                .0
                .iter()
                .flat_map(|table| table.language.extensions.clone()),
        )
    };
    tables
        .filter(|tables| seen.insert(extensions(tables)))
        .flat_map(|tables| Languages::new(&tables))
        .collect()
}

pub fn languages_of(scope: &Scope) -> Vec<Languages> {
    let files: BTreeSet<_> = scope
        .scan
        .all()
        .map(|(folder, _)| scope.files_for(folder))
        .collect();
    added_languages(files.iter().map(|files| &**files), &scope.locator)
}

impl Survey {
    /// With solutions named, only the sources that lie above some case or beside one of those are read.
    pub fn of(scope: &Scope, flags: &Settings) -> Self {
        let mut survey = Self::default();
        let mut known = Sources::default();
        known
            .solutions
            .extend(flags.solution.iter().flatten().cloned());
        known
            .helpers
            .extend(flags.helpers().map(|(_, path)| path.clone()));
        let mut settings_files = BTreeSet::new();
        for (folder, _) in scope.scan.all() {
            let files = scope.files_for(folder);
            settings_files.extend(files.own_settings.clone());
            survey.ownership.folders.insert(original(folder));
            if files.describe_problem_in(folder) {
                let own = files
                    .own_settings
                    .iter()
                    .filter(|file| file.parent() == Some(folder));
                let title = own
                    .flat_map(|file| scope.locator.read(file))
                    .find_map(|file| file.title.clone());
                let name = title
                    .as_ref()
                    .map(|title| Name::of(title.split(" http").next().unwrap_or(title)));
                let is_package = files
                    .manifest
                    .as_ref()
                    .is_some_and(|manifest| manifest.root == *folder);
                survey
                    .ownership
                    .add_description(&original(folder), name, is_package);
            }
        }
        for file in settings_files
            .iter()
            .flat_map(|file| scope.locator.read(file))
        {
            known
                .helpers
                .extend(file.own.helpers().map(|(_, path)| path.clone()));
        }

        let languages = languages_of(scope);
        let mut by_home = BTreeMap::<_, BTreeSet<_>>::new();
        for (folder, scanned) in scope.scan.all().filter(|(folder, _)| {
            scope
                .files_for(folder)
                .manifest
                .as_ref()
                .is_none_or(|manifest| manifest.unread.is_some())
        }) {
            let added = scanned.folder.leftovers.iter().map(|(path, _)| path);
            let added = added.filter(|path| {
                languages.iter().any(|table| table.knows(path))
                    || scan::is_unknown_main(path, &scanned.folder.sources)
            });
            for source in scanned
                .folder
                .sources
                .iter()
                .chain(added)
                .filter(|path| scope.locator.trusts(path))
            {
                for home in [folder, scan::home(source)] {
                    by_home.entry(home).or_default().insert(source.clone());
                }
            }
        }
        for source in known.solutions.iter().filter(|path| path.is_file()) {
            by_home
                .entry(scan::home(source))
                .or_default()
                .insert(source.clone());
        }
        for (home, files) in by_home {
            let is_needed = !flags.names_solutions()
                || scope.has_cases_below(home)
                || files.iter().any(|file| known.solutions.contains(file));
            if is_needed && (scope.scan.get(home).is_some() || flags.names_solutions()) {
                let read = |file: &Path| read::text(file).unwrap_or_default();
                let sources = known.in_folder(&original(home), Vec::from_iter(files), read);
                survey.ownership.add_sources(&original(home), &sources);
                survey.homes.insert(home.to_owned(), sources);
            }
        }
        survey
    }
}
