//! Says which solutions get the tests that cph or cargo-compete keeps for a source.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::companion::{self, CPH_FOLDER, LOCAL_TITLE, SavedProblem, cargo_compete, cph};
use super::scan::{self, Name, Scan};
use crate::base::files::{paths, read};
use crate::model::config::Settings;
use crate::model::corpus::Case;
use crate::model::omission::{Omission, Reason};

/// The tests of one source.
#[derive(Clone)]
pub struct SavedTests {
    pub source: PathBuf,
    store: Store,
}

#[derive(Clone)]
enum Store {
    Suite(PathBuf),
    Cph(Vec<PathBuf>),
}

impl SavedTests {
    /// Finds those that are pointed at, and those that lie further up for a source that is.
    pub fn find(scan: &Scan, is_pointed_at: impl Fn(&Path) -> bool) -> Vec<Self> {
        let files = scan.all().flat_map(|(_, own)| &own.folder.leftovers);
        let suites = files
            .flat_map(|(file, _)| Self::of_suite(file))
            .filter(|tests| is_pointed_at(&tests.place()));
        let hidden = scan.all().flat_map(|(_, own)| own.hidden());
        let of_cph = hidden
            .filter(|store| is_pointed_at(store))
            .flat_map(|store| Self::of_cph(cph::files_by_source(store)));
        let is_top = |folder: &&PathBuf| {
            is_pointed_at(&folder.join(CPH_FOLDER))
                && !folder
                    .parent()
                    .is_some_and(|above| is_pointed_at(&above.join(CPH_FOLDER)))
        };
        let tops = scan.all().map(|(folder, _)| folder).filter(is_top);
        let stores: BTreeSet<_> = tops.flat_map(|top| cph::stores_above(top)).collect();
        let from_above = stores
            .iter()
            .filter(|store| !is_pointed_at(store))
            .flat_map(|store| Self::of_store_above(store))
            .filter(|tests| is_pointed_at(&tests.source));
        suites.chain(of_cph).chain(from_above).collect()
    }

    pub fn of_sources_in(folder: &Path) -> Vec<Self> {
        let suites = cargo_compete::files_for_sources_in(folder);
        let mut all = Self::of_cph(cph::files_by_source(&folder.join(CPH_FOLDER)));
        all.extend(suites.iter().flat_map(|file| Self::of_suite(file)));
        all.retain(|tests| tests.source.parent() == Some(folder));
        all
    }

    fn of_suite(file: &Path) -> Option<Self> {
        let suite = cargo_compete::is_suite(file).then_some(file)?;
        Some(Self {
            source: cargo_compete::source_of(suite)?,
            store: Store::Suite(suite.to_owned()),
        })
    }

    pub fn of_store_above(store: &Path) -> Vec<Self> {
        Self::of_cph(cph::files_by_stated_source(store))
    }

    fn of_cph(files_by_source: BTreeMap<PathBuf, Vec<PathBuf>>) -> Vec<Self> {
        let of_source = |(source, files)| Self {
            source,
            store: Store::Cph(files),
        };
        files_by_source.into_iter().map(of_source).collect()
    }

    /// Returns the file or the folder that holds them.
    pub fn place(&self) -> PathBuf {
        match &self.store {
            Store::Suite(file) => file.clone(),
            Store::Cph(files) => files[0].parent().unwrap_or(&files[0]).to_owned(),
        }
    }

    /// Returns an omission for each of their files with a test that is none of a package's `cases`.
    pub fn beyond(&self, cases: &[Case]) -> Vec<Omission> {
        let files = match &self.store {
            Store::Suite(file) => std::slice::from_ref(file),
            Store::Cph(files) => files,
        };
        let fault = format!(
            "holds tests of {} that are not among its package's",
            paths::name(&self.source)
        );
        let remedy = "add them to the package's tests";
        // A package's checker may accept other answers than its own.
        files
            .iter()
            .filter(|file| companion::has_test_beyond(file, cases.iter(), false))
            .map(|file| Omission::new(Reason::OutsideTests, file, &fault, remedy))
            .collect()
    }

    /// Whether the tests of two tries are of one problem. cph titles one that comes from no judge after its
    /// source, and then only a number tells problems apart, as in `E1` and `E2`.
    fn shares_problem(&self, other: &Self) -> bool {
        let Some((own, others)) = self.title().zip(other.title()) else {
            return false;
        };
        let digits = |tests: &Self| {
            Name::of_source(&tests.source)
                .joined()
                .replace(char::is_alphabetic, "")
        };
        let is_local = [&own, &others]
            .iter()
            .any(|title| title.starts_with(LOCAL_TITLE));
        own == others || (is_local && digits(self) == digits(other))
    }

    fn title(&self) -> Option<String> {
        self.of_problem(|problem| problem.name)
    }

    /// Returns the title and the address of their problem, if a judge gave it both.
    fn identity(&self) -> Option<String> {
        let is_of_judge = |own: &SavedProblem| {
            own.name.is_some() && own.url.as_ref().is_some_and(|url| url.starts_with("http"))
        };
        self.of_problem(|problem| is_of_judge(&problem).then(|| problem.title()))
    }

    /// Returns what `read` says of their problem, if it says the same of each file that cph keeps.
    fn of_problem(&self, read: impl Fn(SavedProblem) -> Option<String>) -> Option<String> {
        let Store::Cph(files) = &self.store else {
            return None;
        };
        let of_file = |file: &PathBuf| read(SavedProblem::read(&read::text(file).ok()?).ok()?);
        let mut said = BTreeSet::from_iter(files.iter().map(of_file));
        said.pop_first()?.filter(|_| said.is_empty())
    }

    /// Returns a folder that holds them as cases, with their settings.
    pub fn mount(&self) -> Result<PathBuf> {
        match &self.store {
            Store::Suite(file) => cargo_compete::mount(file),
            Store::Cph(files) => cph::mount(&self.source, files),
        }
    }

    /// Does the same, unless cph keeps only limits.
    pub fn mount_cases(&self) -> Result<Option<PathBuf>> {
        let is_suite = matches!(self.store, Store::Suite(_));
        Ok(Some(self.mount()?).filter(|folder| is_suite || !scan::cases_in(folder).is_empty()))
    }
}

/// Lists, for each of `saved`, the sources that get its tests: first its own source, and then the other
/// tries at that problem. One with saved tests of its own is such a try only if those are of the same problem.
/// If solutions are named, only those count.
pub fn takers(saved: &[SavedTests], scan: &Scan, flags: &Settings) -> Vec<Vec<PathBuf>> {
    let with_tests: HashMap<_, _> = saved.iter().map(|tests| (&tests.source, tests)).collect();
    let scanned = scan.all().flat_map(|(_, own)| &own.folder.sources);
    let sources: BTreeSet<_> = match flags.names_solutions() {
        true => flags.solutions().iter().collect(),
        false => scanned.chain(with_tests.keys().copied()).collect(),
    };
    let mut by_home = HashMap::<_, Vec<_>>::new();
    for &source in &sources {
        let named = (Name::of_source(source), source);
        by_home.entry(scan::home(source)).or_default().push(named);
    }
    let identities = saved
        .iter()
        .filter_map(|own| Some((&own.source, own.identity()?)));
    let identities = HashMap::<_, _>::from_iter(identities);
    let of_tests = |tests: &SavedTests| {
        let source = &tests.source;
        let (name, home) = (Name::of_source(source), scan::home(source));
        let is_main = name.is_main_of(home);
        let tries = by_home
            .get(home)
            .into_iter()
            .flatten()
            .filter(|(other, path)| {
                identities
                    .get(source)
                    .is_some_and(|own| identities.get(path) == Some(own))
                    || other.is_variant_of(&name)
                    || name.is_variant_of(other)
                    || (is_main && other.is_main_of(home))
            })
            .filter(|(_, other)| {
                *other != source
                    && with_tests
                        .get(other)
                        .is_none_or(|own| own.shares_problem(tests))
            });
        let first = sources.get(source).into_iter();
        let all = first.chain(tries.map(|(_, path)| path));
        all.map(|&path| path.clone()).collect()
    };
    saved.iter().map(of_tests).collect()
}
