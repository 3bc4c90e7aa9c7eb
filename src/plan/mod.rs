//! Works out what the user's paths mean: which cases, under which settings, for which solutions.

mod arguments;
mod home;
mod solutions;
mod suite;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::slice::ParallelSliceMut;

use home::{Home, Homes};
pub use solutions::{Entrant, Solution};
pub use suite::{BuiltinRole, Suite};

use crate::config::Settings;
use crate::corpus::{self, Corpus, Filter, Unreadable};
use crate::files::paths;
use crate::text::phrase;

/// What was asked for on the command line.
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub flags: Settings,
    pub filter: Filter,
    pub sanitize: bool,
}

#[derive(Default)]
pub struct Plan {
    pub suites: Vec<Suite>,
    /// Problems that are broken, and folders that cannot be read. The rest can still run.
    pub errors: Vec<String>,
    pub notes: Vec<String>,
    pub hidden: Vec<PathBuf>,
    /// Answers without an input.
    pub orphans: Vec<PathBuf>,
    /// The folders that were searched, and the files that describe their problems.
    pub sources: Vec<PathBuf>,
}

/// What was found below one home.
#[derive(Default)]
struct Found {
    cases: Vec<corpus::Case>,
    orphans: Vec<PathBuf>,
    /// The paths by which the user reached it.
    scopes: Vec<PathBuf>,
}

impl Plan {
    pub fn make(request: &Request) -> Result<Self> {
        let mut plan = Self::default();
        let mut homes = Homes::default();
        let arguments::Sorted {
            searches,
            solutions,
        } = arguments::sort(&request.paths, &mut homes)?;
        let mut flags = request.flags.clone();
        if !solutions.is_empty() {
            flags.solution.get_or_insert_default().extend(solutions);
        }
        flags.anchor(Path::new(""));
        let mut found = BTreeMap::new();
        // Paths may overlap, and a case belongs to the first that reaches it.
        let (mut seen, may_overlap) = (HashSet::new(), searches.len() > 1);
        for (scope, mut corpus) in searches {
            if may_overlap && !corpus.cases.is_empty() {
                corpus.cases.retain(|case| seen.insert(case.id.clone()));
                if corpus.cases.is_empty() {
                    continue;
                }
            }
            plan.gather(&scope, corpus, &mut homes, &mut found)?;
        }
        plan.notes.append(&mut homes.warnings);
        for (home, found) in found {
            plan.sources.extend(home.files().cloned());
            if let Err(error) = plan.add_suite(&home, found, &flags, request) {
                plan.errors.push(format!("{error:#}"));
            }
        }
        plan.suites
            .sort_by(|left, right| corpus::natural(&left.name, &right.name));
        if !plan.suites.is_empty() && plan.suites.iter().all(|suite| suite.selected.is_empty()) {
            let example = plan
                .suites
                .iter()
                .flat_map(|suite| &suite.cases)
                .map(|case| &*case.id)
                .next();
            let example = example.unwrap_or_default();
            bail!(
                "--filter and --skip leave no case; they match a name such as `{example}`, or a trailing part of it"
            );
        }
        Ok(plan)
    }

    /// For work that needs a problem's settings and not its cases: those of `case`, of the package that
    /// holds the solution, or else of the default case folder.
    pub fn settings_only(flags: &Settings, sanitize: bool, case: Option<&Path>) -> Result<Suite> {
        let mut flags = flags.clone();
        flags.anchor(Path::new(""));
        let mut homes = Homes::default();
        let mut beside = |path: Option<&Path>| {
            path.and_then(Path::parent)
                .map(|folder| homes.of(folder, folder))
        };
        let of_case = beside(case).filter(Home::is_described);
        let solution = flags.solution.iter().flatten().next().map(PathBuf::as_path);
        let described = of_case.or_else(|| beside(solution).filter(|home| home.package.is_some()));
        let home = match described {
            Some(home) => home,
            None => arguments::settings_folder().map(|folder| homes.of(&folder, &folder))?,
        };
        let mut suite = Suite::read(&home, &flags, sanitize)?;
        suite.notes.append(&mut homes.warnings);
        Ok(suite)
    }

    /// Sorts what one search found by the problem that it belongs to.
    fn gather(
        &mut self,
        scope: &Path,
        corpus: Corpus,
        homes: &mut Homes,
        found: &mut BTreeMap<Home, Found>,
    ) -> Result<()> {
        let folder = if scope.is_dir() {
            scope
        } else {
            scope.parent().unwrap_or(scope)
        };
        let mut reach = |home: Home| {
            let entry: &mut Found = found.entry(home.clone()).or_default();
            entry.scopes.push(scope.to_owned());
            home
        };
        let mut described: Vec<_> = corpus
            .descriptions
            .iter()
            .filter_map(|file| file.parent())
            .collect();
        // Settings above other problems may serve only those, and so need no cases of their own.
        described.retain(|folder| {
            !corpus
                .cases
                .iter()
                .any(|case| case.input.folder().starts_with(folder))
        });
        let caseless = described
            .into_iter()
            .map(|inner| homes.of(inner, folder))
            .filter(Home::is_described);
        let mut reached: Vec<_> = caseless.map(&mut reach).collect();
        let own = homes.of(folder, folder);
        // A package may list tests that no layout finds.
        if corpus.cases.is_empty()
            && own.package.is_some()
            && (own.folder == scope || scope.starts_with(own.folder.join("tests")))
        {
            reached.push(reach(own));
        }
        if corpus.cases.is_empty() && reached.iter().all(|home| home.package.is_none()) {
            bail!(arguments::nothing_found(scope, &corpus));
        }
        let mut cases = corpus.cases;
        while let Some(last) = cases.last() {
            let start = cases
                .iter()
                .rposition(|case| !Arc::ptr_eq(&case.group, &last.group))
                .map_or(0, |at| at + 1);
            let entry = found
                .entry(homes.of(last.input.folder(), folder))
                .or_default();
            entry.scopes.push(scope.to_owned());
            if start == 0 && entry.cases.is_empty() {
                entry.cases = std::mem::take(&mut cases);
            } else {
                entry.cases.extend(cases.drain(start..));
            }
        }
        for orphan in corpus.orphans {
            match found.get_mut(&homes.of(orphan.parent().unwrap_or(folder), folder)) {
                Some(entry) => entry.orphans.push(orphan),
                None => self.orphans.push(orphan),
            }
        }
        let unreadable = corpus.unreadable.iter();
        self.errors
            .extend(unreadable.map(|Unreadable { path, reason }| {
                format!(
                    "cannot list {}: {reason}; mend or remove it",
                    paths::name(path)
                )
            }));
        self.note(
            "not followed, since it leads back to its own folder",
            &corpus.loops,
        );
        self.note(
            "not judged, since it has no answer and is not named like the cases",
            &corpus.strays,
        );
        self.hidden.extend(corpus.hidden);
        self.sources.push(scope.to_owned());
        Ok(())
    }

    fn add_suite(
        &mut self,
        home: &Home,
        mut found: Found,
        flags: &Settings,
        request: &Request,
    ) -> Result<()> {
        let mut suite = Suite::read(home, flags, request.sanitize)?;
        if let Some(package) = &mut suite.package {
            let is_in_scope =
                |path: &Path| found.scopes.iter().any(|scope| path.starts_with(scope));
            found
                .cases
                .retain(|case| package.tests.conventions.holds(&case.input.path()));
            let extension = package.tests.new_cases.answer_extension;
            found
                .cases
                .iter_mut()
                .for_each(|case| case.expect_answer_in(extension));
            found.orphans.retain(|orphan| {
                package.tests.conventions.holds(orphan)
                    && !orphan.with_extension("interaction").exists()
            });
            if !package.tests.listed.is_empty() || !package.tests.absent.is_empty() {
                let (listed, absent) = (package.tests.listed.clone(), &package.tests.absent);
                let names: HashSet<_> = listed.iter().map(|case| case.input.path()).collect();
                found
                    .cases
                    .retain(|case| !names.contains(&case.input.path()));
                found.cases.extend(
                    listed
                        .into_iter()
                        .filter(|case| is_in_scope(&case.input.path())),
                );
                let absent: Vec<_> = absent
                    .iter()
                    .filter(|path| is_in_scope(path))
                    .map(|path| paths::name(path))
                    .collect();
                if !absent.is_empty() {
                    self.errors.push(format!(
                        "{} lists tests that are missing: {}; get the full package, or correct <test-count>",
                        paths::name(&package.manifest),
                        phrase::listed(absent)
                    ));
                }
            }
        }
        if found.cases.is_empty() {
            bail!(
                "the problem in {} has no case to judge here; add some, or name a folder that has them",
                suite.name
            );
        }
        found
            .cases
            .par_sort_unstable_by(|left, right| corpus::natural(&left.id, &right.id));
        found.scopes.dedup();
        if let [only] = &found.scopes[..]
            && only.starts_with(&home.folder)
        {
            suite.scope = paths::name(only);
        }
        // In a package, some case that is left out may be the one that catches a submission.
        let data = home.folder.join("data");
        suite.is_partial = suite.package.is_some()
            && !found
                .scopes
                .iter()
                .any(|scope| data.starts_with(scope) || scope.ends_with("tests"));
        suite.set_cases(found.cases, &request.filter)?;
        self.orphans.extend(found.orphans);
        self.suites.push(suite);
        Ok(())
    }

    pub fn note(&mut self, what: &str, paths: &[PathBuf]) {
        let mut names: Vec<_> = paths.iter().map(|path| paths::name(path)).collect();
        names.sort_by(|left, right| corpus::natural(left, right));
        if !names.is_empty() {
            self.notes
                .push(format!("{what}: {}", phrase::listed(names)));
        }
    }
}
