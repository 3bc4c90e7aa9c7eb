//! Reads the sources and the settings files of a scan, for the rules of ownership.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::scope::Scope;
use crate::base::files::mounts::original;
use crate::base::files::read;
use crate::discover::scan::{self, Name, Ownership, Source, Sources};
use crate::model::config::Settings;

#[derive(Default)]
pub struct Survey {
    pub ownership: Ownership,
    /// The sources that count as lying in each folder.
    pub homes: BTreeMap<PathBuf, Vec<Source>>,
}

impl Survey {
    /// With solutions named, only the sources that lie above some case or beside one of those are read.
    pub fn of(scope: &Scope, flags: &Settings) -> Self {
        let mut survey = Self::default();
        let known = Sources {
            solutions: flags.solutions().iter().cloned().collect(),
            helpers: survey
                .add_folders(scope)
                .chain([flags.clone()])
                .flat_map(helpers)
                .collect(),
        };
        let mut by_home = sources_by_home(scope);
        for source in known.solutions.iter().filter(|path| path.is_file()) {
            by_home
                .entry(scan::home(source))
                .or_default()
                .insert(source);
        }
        for (home, files) in by_home {
            let has_named = files.iter().any(|&file| known.solutions.contains(file));
            if has_named || !flags.names_solutions() || scope.has_cases_below(home) {
                let read = |file: &Path| read::text(file).unwrap_or_default();
                let sources =
                    known.in_folder(&original(home), files.into_iter().cloned().collect(), read);
                survey.ownership.add_sources(&original(home), &sources);
                survey.homes.insert(home.to_owned(), sources);
            }
        }
        survey
    }

    /// Returns the settings that apply to any of them.
    fn add_folders(&mut self, scope: &Scope) -> impl Iterator<Item = Settings> {
        let mut settings_files = BTreeSet::new();
        for (folder, _) in scope.scan.all() {
            let files = scope.files_for(folder);
            settings_files.extend(files.own_settings.clone());
            self.ownership.add_folder(original(folder));
            if files.describe_problem_in(folder) {
                let own = files
                    .own_settings
                    .as_ref()
                    .filter(|file| file.parent() == Some(folder));
                let read = own.and_then(|file| scope.locator.read(file).ok());
                let title = read.and_then(|file| file.title.as_deref().map(Name::of_title));
                let is_package = files
                    .manifest
                    .as_ref()
                    .is_some_and(|package| package.root == *folder);
                self.ownership
                    .add_description(&original(folder), title, is_package);
            }
        }
        settings_files
            .into_iter()
            .flat_map(|file| Some(scope.locator.read(&file).ok()?.own.clone()))
    }
}

fn helpers(settings: Settings) -> Vec<PathBuf> {
    settings.helpers().map(|(_, path)| path.clone()).collect()
}

/// A package says itself what its sources are for, so they are not among these.
fn sources_by_home(scope: &Scope) -> BTreeMap<&Path, BTreeSet<&PathBuf>> {
    let languages = scope.added_languages();
    let mut by_home = BTreeMap::<_, BTreeSet<_>>::new();
    for (folder, scanned) in scope.scan.all() {
        if scope.files_for(folder).package().is_some() {
            continue;
        }
        let usual = &scanned.folder.sources;
        let is_source = |path: &&PathBuf| {
            languages.iter().any(|table| table.knows(path)) || scan::is_unknown_source(path, usual)
        };
        let others = scanned
            .folder
            .leftovers
            .iter()
            .map(|(path, _)| path)
            .filter(is_source);
        let is_trusted =
            |path: &&PathBuf| path.starts_with(&scope.here) || scope.locator.trusts(path);
        for source in usual.iter().chain(others).filter(is_trusted) {
            for home in [folder, scan::home(source)] {
                by_home.entry(home).or_default().insert(source);
            }
        }
    }
    by_home
}
