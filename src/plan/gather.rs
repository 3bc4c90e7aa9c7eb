//! Sorts what the searches found by the problem that it belongs to.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::locator::{Locator, ProblemFiles};
use super::search::{self, Search};
use crate::archive::Zip;
use crate::corpus::{self, Case, Corpus, Unreadable};
use crate::files::paths;
use crate::note::{Note, Notes};
use crate::package::Tests;

/// What was found of one problem.
#[derive(Default)]
pub struct Found {
    pub cases: Vec<Case>,
    pub orphans: Vec<PathBuf>,
    /// The user reached it by these paths.
    pub scopes: Vec<PathBuf>,
    /// Among other problems that no file describes, new cases of this one belong below this folder.
    pub own_folder: Option<PathBuf>,
    /// These are known to hold no files but its cases.
    pub full_folders: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Gathered {
    pub problems: BTreeMap<ProblemFiles, Found>,
    /// These answers have no input, and belong to none of the problems.
    pub orphans: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    pub errors: Vec<String>,
}

pub fn gather(searches: Vec<Search>, locator: &mut Locator, notes: &Notes) -> Result<Gathered> {
    let mut gathered = Gathered::default();
    let may_overlap = searches.len() > 1;
    let mut seen = HashSet::new();
    for Search { scope, mut corpus } in searches {
        let caseless = caseless_problems(&scope, &corpus, locator);
        // A case belongs to the first path that reaches it.
        if may_overlap && !corpus.cases.is_empty() {
            corpus.cases.retain(|case| seen.insert(case.input.path()));
        } else if corpus.cases.is_empty() && caseless.iter().all(|files| files.manifest.is_none()) {
            bail!(search::nothing_found(&scope, &corpus));
        }
        for files in caseless {
            gathered.reach(files, &scope);
        }
        notes.add_files(Note::LinkLoops, corpus::sorted_names(&corpus.loops));
        notes.add_files(Note::StrayInputs, corpus::sorted_names(&corpus.strays));
        notes.add_files(
            Note::UnknownPairs,
            corpus::sorted_names(&corpus.unknown_pairs),
        );
        notes.add_files(
            Note::UnknownAnswers,
            corpus::sorted_names(&corpus.unknown_answers),
        );
        corpus
            .zips
            .retain(|zip| Zip::open(zip).is_ok_and(|zip| zip.may_hold_cases()));
        notes.add_files(Note::Zips, corpus::sorted_names(&corpus.zips));
        gathered.add(&scope, corpus, locator);
    }
    Ok(gathered)
}

impl Gathered {
    fn add(&mut self, scope: &Path, corpus: Corpus, locator: &mut Locator) {
        let searched = searched_folder(scope);
        // The cases of one folder lie together. They are moved rather than copied, since there may
        // be hundreds of thousands.
        let mut cases = corpus.cases;
        while let Some(last) = cases.last() {
            let is_elsewhere = |case: &Case| !case.was_found_with(last);
            let start = cases
                .iter()
                .rposition(is_elsewhere)
                .map_or(0, |index| index + 1);
            let found = self.reach(locator.files_for(last.input.folder(), searched), scope);
            found
                .full_folders
                .extend(corpus.full_folders.get(last.input.folder()).cloned());
            if start == 0 && found.cases.is_empty() {
                found.cases = std::mem::take(&mut cases);
            } else {
                found.cases.extend(cases.drain(start..));
            }
        }

        for orphan in corpus.orphans {
            let files = locator.files_for(orphan.parent().unwrap_or(searched), searched);
            match self.problems.get_mut(&files) {
                Some(found) => found.orphans.push(orphan),
                None => self.orphans.push(orphan),
            }
        }
        for Unreadable { path, reason } in corpus.unreadable {
            self.errors.push(format!(
                "cannot list {}: {reason}; mend or remove it",
                paths::name(&path)
            ));
        }
        self.hidden.extend(corpus.hidden);
    }

    fn reach(&mut self, files: ProblemFiles, scope: &Path) -> &mut Found {
        let found = self.problems.entry(files).or_default();
        if found.scopes.last().is_none_or(|last| last != scope) {
            found.scopes.push(scope.to_owned());
        }
        found
    }
}

/// Lists the settings files within the searches that are the nearest to no case.
pub fn outer_settings(problems: &BTreeMap<ProblemFiles, Found>) -> BTreeSet<PathBuf> {
    let mut outer = BTreeSet::new();
    for (files, found) in problems {
        let is_searched =
            |file: &&PathBuf| found.scopes.iter().any(|scope| file.starts_with(scope));
        outer.extend(files.farther_settings.iter().filter(is_searched).cloned());
    }
    for nearest in problems.keys().flat_map(|files| &files.settings) {
        outer.remove(nearest);
    }
    outer
}

fn searched_folder(scope: &Path) -> &Path {
    if scope.is_dir() {
        scope
    } else {
        scope.parent().unwrap_or(scope)
    }
}

/// Lists the problems that are described in a search and have no case in it.
fn caseless_problems(scope: &Path, corpus: &Corpus, locator: &mut Locator) -> Vec<ProblemFiles> {
    let searched = searched_folder(scope);
    let mut problems = Vec::new();
    for folder in corpus.descriptions.iter().filter_map(|file| file.parent()) {
        // Settings above other problems may serve only those, and so need no cases of their own.
        if !corpus
            .cases
            .iter()
            .any(|case| case.input.folder().starts_with(folder))
        {
            problems.push(locator.files_for(folder, searched));
        }
    }
    // A package may list tests that no layout finds.
    let own = locator.files_for(searched, searched);
    let is_at_tests = own.folder == scope
        || ["tests", "data"]
            .iter()
            .any(|name| scope.starts_with(own.folder.join(name)));
    if corpus.cases.is_empty() && own.manifest.is_some() && is_at_tests {
        problems.push(own);
    }
    problems.retain(ProblemFiles::exist);
    problems
}

impl Found {
    /// Keeps what the package counts as its own, and adds the cases that it lists. Gives the names
    /// of the inputs that it lists and lacks.
    pub fn conform_to(&mut self, tests: &Tests, notes: &Notes) -> Vec<String> {
        let is_in_scope = |path: &Path| self.scopes.iter().any(|scope| path.starts_with(scope));
        let listed: HashSet<_> = tests.listed.iter().map(|case| case.input.path()).collect();
        let mut left_out = BTreeSet::new();
        self.cases.retain(|case| {
            let input = case.input.path();
            let is_listed = listed.contains(&input);
            let is_held = tests.conventions.holds(&input);
            if !is_listed && !is_held {
                left_out.extend(tests.conventions.leaves_out(&input));
            }
            is_held && !is_listed
        });
        notes.add_files(
            Note::OutsideTests,
            corpus::sorted_names(&Vec::from_iter(left_out)),
        );
        for case in &mut self.cases {
            case.expect_answer_in(tests.new_cases.answer_extension);
        }
        self.cases.extend(
            tests
                .listed
                .iter()
                .filter(|case| is_in_scope(&case.input.path()))
                .cloned(),
        );
        corpus::make_ids_unique(&mut self.cases);
        // A sample of an interactive problem may have an answer and no input.
        self.orphans.retain(|orphan| {
            tests.conventions.holds(orphan) && !orphan.with_extension("interaction").exists()
        });
        let absent = tests.absent.inputs.iter().filter(|path| is_in_scope(path));
        absent.map(|path| paths::name(path)).collect()
    }
}
