//! Works out what the user's paths mean: which cases, under which settings, for which solutions.
//!
//! Settings are resolved here, once. What comes after sees only the plain fields of a [`Problem`].

mod arguments;
mod assignment;
mod assumption;
mod casting;
mod choosing;
mod cph;
mod describing;
mod gather;
mod layers;
mod locator;
mod mounting;
mod nearby;
mod ownership;
mod parts;
mod problem;
mod provenance;
mod repository;
mod request;
mod resolve;
mod search;
mod solutions;
mod unused;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use arguments::is_solution;
use assignment::Assignment;
pub use describing::guess as guess_format;
use gather::{Found, Gathered};
use layers::Layers;
use locator::{Locator, ProblemFiles};
pub use mounting::open as open_path;
use ownership::Owner;
pub use ownership::is_folder_of_cases;
pub use problem::{Problem, Provider, Solution, Solver, Streams};
pub use request::{Purpose, Request};
use search::Search;

use crate::config::{self, Settings};
use crate::corpus;
use crate::files::paths;
use crate::note::Notes;
use crate::text::phrase;

#[derive(Default)]
pub struct Plan {
    pub problems: Vec<Problem>,
    /// These tell of broken problems and of folders that cannot be read. The rest can still run.
    pub errors: Vec<String>,
    pub hidden: Vec<PathBuf>,
    /// These are answers without an input.
    pub orphans: Vec<PathBuf>,
    /// The plan was made from these folders and files, so a change to one may change it.
    pub sources: Vec<PathBuf>,
    /// These were found for cases that no solution was named for.
    owners: Vec<Owner>,
}

impl Plan {
    pub fn make(request: &Request, notes: &Notes) -> Result<Self> {
        let mut locator = Locator::new(notes);
        let mut plan = Self::default();
        let zips = request.paths.iter().flat_map(|path| mounting::zip_of(path));
        plan.sources.extend(zips);
        // A settings file may yet be made here.
        plan.sources
            .push(paths::absolute(Path::new(config::FILE_NAME)));
        plan.sources.extend(config::users_file());
        let sorted = arguments::sort(&request.paths, &mut locator)?;
        let flags = anchored_flags(request, sorted.solutions.clone());
        for assignment in
            assignment::assign(sorted, flags, request.purpose, &mut plan.sources, notes)?
        {
            plan.add_assignment(assignment, request, &mut locator)?;
        }
        plan.problems
            .sort_by(|left, right| corpus::natural(&left.name, &right.name));
        for files in [&mut plan.hidden, &mut plan.orphans] {
            files.sort();
            files.dedup();
        }
        plan.check_selection()?;
        Ok(plan)
    }

    /// cph's tests are cases too where no solution is named, unless the cases are Snake's.
    fn add_assignment(
        &mut self,
        assignment: Assignment,
        request: &Request,
        locator: &mut Locator,
    ) -> Result<()> {
        let notes = locator.notes;
        let Assignment { searches, flags } = &assignment;
        let flags = flags.clone();
        let scopes: Vec<_> = searches.iter().map(|search| search.scope.clone()).collect();
        self.sources.extend_from_slice(&scopes);
        let mut with_tests = cph::sources_in(searches);
        if request.purpose != Purpose::Judge || flags.names_solutions() {
            with_tests
                .retain(|source| flags.solution.iter().flatten().any(|named| named == source));
            cph::note_unjudged(&with_tests, &scopes, notes);
            return self.add_problems(assignment, request, locator);
        }

        let has_only_cph = !with_tests.is_empty() && searches.iter().all(Search::is_empty);
        if !has_only_cph {
            self.add_problems(assignment, request, locator)?;
        }
        if self.owners.is_empty() && !has_only_cph {
            cph::note_unjudged(&with_tests, &scopes, notes);
            return Ok(());
        }
        with_tests.extend(
            self.owners
                .iter()
                .flat_map(|owner| owner.candidates.clone()),
        );
        for source in &with_tests {
            if let Some(assignment) = Assignment::of_cph(source, &flags, notes)? {
                self.sources.push(cph::store_of(source));
                self.add_problems(assignment, request, locator)?;
            }
        }
        repository::note_unjudged(&self.owners, &with_tests, &scopes, notes);
        Ok(())
    }

    fn add_problems(
        &mut self,
        Assignment { searches, flags }: Assignment,
        request: &Request,
        locator: &mut Locator,
    ) -> Result<()> {
        let notes = locator.notes;
        let Gathered {
            problems,
            orphans,
            hidden,
            errors,
        } = gather::gather(searches, locator, notes)?;
        self.orphans.extend(orphans);
        self.hidden.extend(hidden);
        self.errors.extend(errors);
        let outer_files = gather::outer_settings(&problems);
        for (files, found) in problems {
            self.sources.extend(files.all().cloned());
            let layers = read_layers(&files, &flags, request.purpose);
            let added = layers.and_then(|layers| self.add(layers, found, request, notes));
            self.keep_error(added);
        }
        if request.purpose == Purpose::Judge && !flags.names_solutions() {
            for file in outer_files {
                unused::note_hidden_solutions(&file, &self.problems, notes);
            }
        }
        Ok(())
    }

    fn keep_error(&mut self, result: Result<()>) {
        self.errors
            .extend(result.err().map(|error| format!("{error:#}")));
    }

    /// Lists the problems that have a case which passes the filter.
    pub fn selected_problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems
            .iter()
            .filter(|problem| !problem.selected.is_empty())
    }

    fn add(
        &mut self,
        layers: Layers,
        mut found: Found,
        request: &Request,
        notes: &Notes,
    ) -> Result<()> {
        if let Some(package) = &layers.package {
            self.sources.push(package.tests.absent.listed_in.clone());
            layers.check_refusal(&found.scopes, request.purpose, notes)?;
            if request.purpose == Purpose::Validate {
                let probes: HashSet<_> = package
                    .probes
                    .iter()
                    .map(|probe| probe.case.input.path())
                    .collect();
                found
                    .cases
                    .retain(|case| !probes.contains(&case.input.path()));
            }
            let absent = found.conform_to(&package.tests, notes);
            // `--bless` is asked to store the answers that would otherwise be made.
            if request.purpose == Purpose::Bless {
                let stored = found
                    .cases
                    .iter_mut()
                    .filter(|case| case.input.maker().is_none());
                stored.for_each(corpus::Case::forget_made_answer);
            }
            if !absent.is_empty() {
                self.errors.push(format!(
                    "{} lists tests that are missing: {}; {}",
                    paths::name(&package.tests.absent.listed_in),
                    phrase::listed(absent),
                    package.tests.absent.remedy
                ));
            }
        }
        if found.cases.is_empty() {
            bail!(
                "the problem in {} has no case to judge here; add some, \
                 or name a folder that has them",
                layers.name
            );
        }
        self.orphans.append(&mut found.orphans);
        let parts = match request.purpose {
            Purpose::Judge => repository::part(&layers, &found),
            _ => None,
        };
        let Some(parts) = parts else {
            return self.resolve(layers, found, request, notes);
        };
        for (owner, found) in parts {
            self.owners.push(owner.clone());
            let layers = repository::layers_of(&layers, owner, &found.cases);
            let added = layers.and_then(|layers| self.resolve(layers, found, request, notes));
            self.keep_error(added);
        }
        Ok(())
    }

    fn resolve(
        &mut self,
        layers: Layers,
        found: Found,
        request: &Request,
        notes: &Notes,
    ) -> Result<()> {
        self.sources
            .extend(layers.merged.solution.iter().flatten().cloned());
        self.problems
            .push(resolve::resolve(layers, found, request, notes)?);
        Ok(())
    }

    fn check_selection(&self) -> Result<()> {
        // A problem that is broken may hold the very cases that the filter asks for.
        let is_empty = self.errors.is_empty() && self.selected_problems().next().is_none();
        match self
            .problems
            .iter()
            .find_map(|problem| problem.cases.first())
        {
            Some(example) if is_empty => bail!(
                "--filter and --skip leave no case; they match a name such as `{}`, \
                 or a trailing part of it",
                example.id
            ),
            _ => Ok(()),
        }
    }
}

/// Resolves the problem that `stress` or `solve` is about, with the cases that it has. `case` is the one to
/// start from, and `save` the folder that a new one is to be written to.
pub fn problem_near(
    case: Option<&Path>,
    save: Option<&Path>,
    request: &Request,
    notes: &Notes,
) -> Result<Problem> {
    let flags = anchored_flags(request, Vec::new());
    let mut locator = Locator::new(notes);
    let files = nearby::files(case, &flags, &mut locator)?;
    let layers = read_layers(&files, &flags, request.purpose)?;
    layers.check_refusal(&[], request.purpose, notes)?;
    if request.purpose == Purpose::Solve {
        return resolve::resolve(layers, Found::default(), request, notes);
    }
    assumption::check_surroundings(&layers, case, save)?;
    let found = nearby::cases(&layers, &files, case, save);
    resolve::resolve(layers, found, request, notes)
}

/// Finds the settings file that applies to the cases in a folder.
pub fn settings_file(folder: &Path) -> Option<PathBuf> {
    let unshown = Notes::unshown();
    Locator::new(&unshown).files_for(folder, folder).settings
}

fn read_layers<'a>(
    files: &ProblemFiles,
    flags: &'a Settings,
    purpose: Purpose,
) -> Result<Layers<'a>> {
    let mut layers = Layers::read(files, flags)?;
    if purpose != Purpose::Validate {
        layers.take_farther_solutions(files)?;
    }
    Ok(layers)
}

/// Gives the flags with absolute paths, and with the solutions that were among the PATH arguments.
fn anchored_flags(request: &Request, solutions: Vec<PathBuf>) -> Settings {
    let mut flags = request.flags.clone();
    if !solutions.is_empty() {
        flags.solution.get_or_insert_default().extend(solutions);
    }
    flags.anchor(Path::new(""));
    flags
}

#[cfg(test)]
mod tests;
