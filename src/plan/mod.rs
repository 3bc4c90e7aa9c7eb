//! Works out what the user's paths mean: which cases, under which settings, for which solutions, and
//! what is left out.
//!
//! The result is the same for every command. What comes after sees only the plain fields of a [`Problem`].

mod accounts;
mod cph;
mod gather;
mod items;
mod layers;
mod locator;
mod mounting;
mod near;
mod parts;
mod problem;
mod provenance;
mod request;
mod resolve;
mod roles;
mod scope;
mod solutions;
mod sources;
mod unused;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use mounting::open as open_path;
pub use near::{problem_near, settings_file};
pub use problem::{Kind, Origin, Problem, Provider, Solution, Solver, Streams};
pub use request::Request;
use resolve::Resolver;
pub use roles::guess_format;
use scope::Scope;
pub use scope::is_solution;
use sources::Survey;

use crate::config;
use crate::corpus;
use crate::files::paths;
use crate::note::Notes;
use crate::omission::{Concern, Omission};
use crate::scan::Depth;

#[derive(Default)]
pub struct Plan {
    pub problems: Vec<Problem>,
    /// These tell of broken problems and of folders that cannot be read. The rest can still run.
    pub errors: Vec<String>,
    /// Those that are of no one problem.
    omissions: Vec<Omission>,
    /// Each other file that was met, with what it was taken for.
    pub bystanders: Vec<(PathBuf, String)>,
    /// The plan was made from these folders and files, so a change to one may change it.
    pub sources: Vec<PathBuf>,
}

impl Plan {
    pub fn make(request: &Request, notes: &Notes) -> Result<Self> {
        let mut flags = request.flags.clone();
        flags.anchor(Path::new(""));
        let scope = Scope::of(&request.paths, &mut flags, Depth::AllBelow)?;
        for path in &scope.programs {
            scope::check_program(path, || {
                sources::languages_of(&scope)
                    .iter()
                    .any(|added| added.knows(path))
            })?;
        }
        let needs_owners =
            !flags.names_solutions() || !gather::telling_sources(&scope, &flags).is_empty();
        let survey = if needs_owners {
            Survey::of(&scope, &flags)
        } else {
            Survey::default()
        };
        let mut gathered = gather::gather(&scope, &survey, &flags);

        let mut plan = Self {
            errors: std::mem::take(&mut gathered.errors),
            ..Self::default()
        };
        plan.sources = [paths::absolute(Path::new(config::FILE_NAME))]
            .into_iter()
            .chain(config::users_file())
            .chain(request.paths.iter().flat_map(|path| mounting::zip_of(path)))
            .chain(scope.roots.iter().flat_map(|root| root.watched()))
            .chain(
                flags
                    .solution
                    .iter()
                    .flatten()
                    .map(|source| cph::store_of(source)),
            )
            .collect();
        let resolver = Resolver {
            scope: &scope,
            flags: &flags,
            request,
            notes,
        };
        let mut keys = Vec::new();
        for (key, group) in std::mem::take(&mut gathered.groups) {
            plan.sources.extend(key.files.settings.iter().cloned());
            plan.sources.extend(
                key.files
                    .manifest
                    .iter()
                    .map(|manifest| manifest.file.clone()),
            );
            match resolver.resolve(&key, group) {
                Ok(problem) => plan.problems.push(problem),
                Err(error) => plan.errors.push(format!("{error:#}")),
            }
            keys.push(key);
        }
        plan.errors.extend(
            plan.problems
                .iter()
                .flat_map(|problem| problem.errors.clone()),
        );
        plan.problems
            .sort_by(|left, right| corpus::natural(&left.name, &right.name));
        if keys.is_empty()
            && plan.errors.is_empty()
            && gathered.omissions.is_empty()
            && !scope
                .roots
                .iter()
                .any(|root| !scope.locator.unused_above(&root.path).is_empty())
        {
            bail!(accounts::nothing_found(&scope));
        }
        let accounts = accounts::Accounts {
            resolver: &resolver,
            survey: &survey,
            keys: &keys,
        };
        (plan.omissions, plan.bystanders) =
            accounts.settle(&plan.problems, !plan.errors.is_empty(), gathered);
        Ok(plan)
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

#[cfg(test)]
mod tests;
