//! Finds the folder in which the settings of a source's problem are kept, where that is not above the source.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::companion::cph;
use super::pairing;
use super::saved_tests::SavedTests;
use super::scan::{self, Name, Scan, SourceRole, Sources};
use crate::base::files::{paths, read};
use crate::model::config;

#[derive(Default)]
pub struct SourceSettings {
    /// The stores of cph above the sources' own folders that have been read.
    stores: HashSet<PathBuf>,
    /// What those hold, by source.
    from_above: HashMap<PathBuf, SavedTests>,
    /// What is kept for the sources of each folder that was asked about.
    places: HashMap<PathBuf, HashMap<For, Place>>,
    found: HashMap<PathBuf, Option<PathBuf>>,
    /// Why some of them cannot be read.
    pub errors: Vec<String>,
}

/// The sources that some settings are for.
#[derive(PartialEq, Eq, Hash)]
enum For {
    Source(PathBuf),
    /// Those with this joined name, and their variants.
    Name(String),
    Mains,
}

enum Place {
    Saved(SavedTests),
    Folder(PathBuf),
}

impl SourceSettings {
    pub fn folder_for(&mut self, source: &Path, scan: &Scan) -> Option<PathBuf> {
        if !self.found.contains_key(source) && source.is_file() {
            let folder = self.find(source, scan).unwrap_or_else(|error| {
                self.errors.push(format!("{error:#}"));
                None
            });
            self.found.insert(source.to_owned(), folder);
        }
        self.found.get(source)?.clone()
    }

    fn find(&mut self, source: &Path, scan: &Scan) -> Result<Option<PathBuf>> {
        let (name, home) = (Name::of_source(source), scan::home(source));
        let folder = source.parent().unwrap_or(source);
        for store in cph::stores_above(folder).filter(|store| self.stores.insert(store.clone())) {
            let saved = SavedTests::of_store_above(&store).into_iter();
            self.from_above
                .extend(saved.map(|tests| (tests.source.clone(), tests)));
        }
        let places = self
            .places
            .entry(folder.to_owned())
            .or_insert_with_key(|folder| places_for(folder, home, scan));
        let bases = name.starts().rev().filter(|base| name.is_variant_of(base));
        let mut keys = vec![For::Source(source.to_owned())];
        keys.extend(bases.map(|base| For::Name(base.joined())));
        keys.extend(name.is_main_of(home).then_some(For::Mains));
        match keys.iter().find_map(|key| places.get(key)) {
            Some(Place::Saved(tests)) => tests.mount().map(Some),
            Some(Place::Folder(folder)) => Ok(Some(folder.clone())),
            None => self
                .from_above
                .get(source)
                .map(SavedTests::mount)
                .transpose(),
        }
    }
}

fn places_for(folder: &Path, home: &Path, scan: &Scan) -> HashMap<For, Place> {
    let mut places = HashMap::new();
    let mut subfolders = match scan.get(home) {
        Some(scanned) => Vec::from_iter(scanned.folder.subfolders.iter().map(|own| own.0.clone())),
        None => paths::children(home),
    };
    subfolders.push(home.join(pairing::IMPORTED_FOLDER));
    for inner in subfolders {
        let file = inner.join(config::FILE_NAME);
        if !file.is_file() {
            continue;
        }
        let title = config::read(&file).ok().and_then(|file| file.title);
        let title = title.as_deref().map(Name::of_title);
        let names = title.iter().flat_map(Name::as_titles);
        let mut keys = Vec::from_iter(names.map(For::Name));
        keys.push(For::Name(Name::of_folder(&inner).joined()));
        let is_usual =
            pairing::is_folder_of_cases(&inner) || inner.ends_with(pairing::IMPORTED_FOLDER);
        if is_usual && title.is_some() {
            keys.push(For::Mains);
            keys.extend(only_problem(folder, home).map(|name| For::Name(name.joined())));
        }
        for key in keys {
            places.entry(key).or_insert(Place::Folder(inner.clone()));
        }
    }
    for tests in SavedTests::of_sources_in(folder) {
        let name = Name::of_source(&tests.source);
        let mut keys = vec![For::Source(tests.source.clone()), For::Name(name.joined())];
        keys.extend(name.is_main_of(home).then_some(For::Mains));
        for key in keys {
            places.entry(key).or_insert(Place::Saved(tests.clone()));
        }
    }
    places
}

/// Returns the name that all the solutions in a folder are variants of, if there is one.
fn only_problem(folder: &Path, home: &Path) -> Option<Name> {
    let mut files = paths::children(folder);
    files.retain(|file| file.is_file() && scan::is_source(file));
    let read = |file: &Path| read::text(file).unwrap_or_default();
    let mut sources = Sources::default().in_folder(home, files, read);
    sources.retain(|source| source.role == SourceRole::Solution);
    let base = sources.iter().map(|source| &source.name).min()?;
    let is_only = sources.iter().all(|own| own.name.is_variant_of(base));
    is_only.then(|| base.clone())
}
