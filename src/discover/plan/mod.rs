//! Works out what the user's paths mean: which cases, under which settings, for which solutions, and
//! what is left out.
//!
//! The result is the same for every command. What comes after sees only the plain fields of a [`Problem`].

mod audit;
mod gather;
mod idle_settings;
mod items;
mod layers;
mod locator;
mod near;
mod package_cases;
mod request;
mod resolve;
mod roles;
mod scope;
mod single;
mod solutions;
mod survey;
mod unjudged;
mod unused;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::problem::{Problem, Solver};
use audit::Audit;
use gather::{Gathered, ProblemKey};
pub use near::settings_file;
pub use request::Request;
use resolve::Resolver;
pub use scope::is_solution;
use scope::{Root, Scope};
use survey::Survey;

use crate::discover::archive;
use crate::discover::companion::cph;
use crate::model::config::{self, Settings};
use crate::model::corpus;
use crate::model::note::{Note, Notes};
use crate::model::omission::{Concern, Omission, Reason};

pub struct Plan {
    pub problems: Vec<Problem>,
    /// The problems that are broken and the folders that cannot be read. The rest can still run.
    pub errors: Vec<String>,
    /// The omissions that belong to no single problem.
    omissions: Vec<Omission>,
    /// Each other file that was met, with what it was taken for.
    pub bystanders: Vec<(PathBuf, String)>,
    /// The plan was made from these folders and files, so a change to one may change it.
    pub sources: Vec<PathBuf>,
}

/// What is pointed at, sorted into groups of cases. Every command makes its plan from one of these.
#[derive(Default)]
struct Draft {
    scope: Scope,
    survey: Survey,
    flags: Settings,
    gathered: Gathered,
}

impl Draft {
    fn of(paths: &[PathBuf], mut flags: Settings) -> Result<Self> {
        let scope = Scope::of(paths, &mut flags)?;
        let needs_owners =
            !flags.names_solutions() || !scope.sources_with_own_cases(&flags).is_empty();
        let survey = if needs_owners {
            Survey::of(&scope, &flags)
        } else {
            Survey::default()
        };
        let gathered = gather::gather(&scope, &survey, &flags);
        Ok(Self {
            scope,
            survey,
            flags,
            gathered,
        })
    }

    fn finish(self, request: &Request, notes: &Notes) -> Result<Plan> {
        let Self {
            scope,
            survey,
            flags,
            mut gathered,
        } = self;
        let resolver = Resolver {
            scope: &scope,
            flags: &flags,
            request,
            notes,
        };
        let (mut keys, mut problems) = (Vec::new(), Vec::new());
        let mut errors = std::mem::take(&mut gathered.errors);
        errors.append(&mut gathered.sources_without_cases);
        for (key, group) in std::mem::take(&mut gathered.groups) {
            match resolver.resolve(&key, group) {
                Ok(mut problem) => {
                    errors.append(&mut problem.errors);
                    problems.push(problem);
                }
                Err(error) => errors.push(format!("{error:#}")),
            }
            keys.push(key);
        }
        name_apart(&mut problems);
        problems.sort_by(|left, right| corpus::natural(&left.name, &right.name));

        let filter = &request.filter;
        let names = problems
            .iter()
            .flat_map(|problem| &problem.cases)
            .map(|case| &*case.id);
        for pattern in filter.skipped.idle(names) {
            notes.add(Note::new(
                "idle-skip",
                format!("--skip {pattern} matches no case"),
            ));
        }
        let audit = Audit {
            scope: &scope,
            survey: &survey,
            flags: &flags,
            filter,
            keys: &keys,
            problems: &problems,
        };
        let (omissions, bystanders) = audit.settle(gathered);
        let says_why =
            |omission: &Omission| !omission.allowed && omission.reason != Reason::SelectsNothing;
        if keys.is_empty() && errors.is_empty() && !omissions.iter().any(says_why) {
            bail!(audit.nothing_found());
        }
        let mut sources = watched(&scope, &keys, &problems);
        sources.extend(request.paths.iter().flat_map(|path| archive::zip_of(path)));
        Ok(Plan {
            problems,
            errors,
            omissions,
            bystanders,
            sources,
        })
    }
}

impl Plan {
    pub fn make(request: &Request, notes: &Notes) -> Result<Self> {
        Draft::of(&request.paths, request.anchored_flags())?.finish(request, notes)
    }

    /// Lists the problems that have a case which is pointed at and passes the filter.
    pub fn selected_problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems
            .iter()
            .filter(|problem| !problem.selected.is_empty())
    }

    /// Lists what is left out, as far as it could change the result of this work.
    pub fn omissions(&self, work: &[Concern]) -> Vec<Omission> {
        let of_problems = self.problems.iter().flat_map(|problem| &problem.omissions);
        let all = self.omissions.iter().chain(of_problems);
        all.filter(|omission| omission.concerns(work))
            .cloned()
            .collect()
    }
}

/// A result is known by its problem and its solution, so two problems of one folder that share a
/// solution cannot both have that folder's name.
fn name_apart(problems: &mut [Problem]) {
    let mut taken = HashSet::new();
    for problem in problems {
        let first = problem.cases.first();
        let of_cases = first.into_iter().flat_map(|case| [&case.group, &case.id]);
        let pairs = |name: &Arc<str>| {
            let solutions = problem.solutions.iter();
            Vec::from_iter(solutions.map(|solution| (name.clone(), solution.name.clone())))
        };
        let names = std::iter::once(&problem.name).chain(of_cases);
        let is_free = |name: &&Arc<str>| !pairs(name).iter().any(|pair| taken.contains(pair));
        let free = names.into_iter().find(is_free).cloned();
        if let Some(name) = free {
            taken.extend(pairs(&name));
            problem.name = name;
        }
    }
}

/// Beside a default folder, only the files that are in use are watched if a shell line may write there.
fn watched(scope: &Scope, keys: &[ProblemKey], problems: &[Problem]) -> Vec<PathBuf> {
    let mut solutions = problems.iter().flat_map(|problem| &problem.solutions);
    let has_line = solutions.any(|solution| matches!(solution.solver, Solver::Command { .. }));
    let is_watched =
        |folder: &Path| !(scope.has_default_folder && has_line) || folder != scope.here;
    // A settings file may yet be made in any of these.
    let above = scope.roots.iter().flat_map(|root| root.path.ancestors());
    let mut sources: Vec<_> = above.map(|folder| folder.join(config::FILE_NAME)).collect();
    sources.extend(config::users_file());
    let roots = scope.roots.iter().filter(|root| is_watched(&root.path));
    sources.extend(roots.flat_map(Root::watched));
    for ProblemKey { files, .. } in keys {
        sources.extend_from_slice(&files.settings);
        sources.extend(files.manifest.iter().map(|manifest| manifest.file.clone()));
    }
    for problem in problems {
        sources.extend(
            problem
                .programs()
                .iter()
                .map(|source| cph::store_of(source)),
        );
        let folders = problem
            .case_folders()
            .into_iter()
            .filter(|_| scope.has_default_folder);
        let (whole, here): (Vec<_>, Vec<_>) = folders.partition(|folder| is_watched(folder));
        sources.extend(whole.into_iter().map(Path::to_owned));
        let beside = problem
            .cases
            .iter()
            .filter(|case| here.contains(&case.input.folder()));
        sources.extend(beside.flat_map(|case| [case.input.path(), case.answer.path()]));
    }
    sources
}

#[cfg(test)]
mod tests;
