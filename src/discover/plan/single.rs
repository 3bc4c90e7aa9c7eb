//! Resolves the one problem in a folder, for a command that works on only one. It may have no cases yet.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Plan;
use super::gather::{CaseGroup, Choice, ProblemKey};
use super::request::Request;
use super::resolve::Resolver;
use super::scope::Scope;
use crate::base::files::paths;
use crate::base::text::phrase;
use crate::discover::scan;
use crate::model::corpus::Filter;
use crate::model::note::Notes;
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::Problem;

/// The cases in `save`, to which new ones are to be written, count too. The problem comes with what is
/// left out of it, as far as that concerns `work`.
pub fn single_problem(
    request: &Request,
    save: Option<&Path>,
    work: &[Concern],
    notes: &Notes,
) -> Result<(Problem, Vec<Omission>)> {
    let mut request = Request {
        paths: request.paths.clone(),
        flags: request.flags.clone(),
        filter: Filter::default(),
        ..*request
    };
    let named = request.paths.first().map(|path| paths::absolute(path));
    let is_apart = |save: &&Path| named.as_ref().is_some_and(|named| !save.starts_with(named));
    let saved = save
        .filter(is_apart)
        .filter(|save| !scan::cases_below(save).is_empty());
    let folder = named.clone().unwrap_or(paths::absolute(Path::new(".")));
    let files = Scope::default().files_for(&folder);
    let is_bare = |path: &PathBuf| {
        !path.is_file()
            && scan::cases_below(path).is_empty()
            && (path.exists() || save == Some(path))
    };
    let is_empty = is_bare(&folder) && files.manifest.is_none();
    if is_empty || request.paths.is_empty() {
        request.paths = Vec::from_iter(saved.map(Path::to_owned));
    }
    let (problems, mut omissions) = if is_empty && saved.is_none() {
        let resolver = Resolver {
            scope: &Scope::default(),
            flags: &request.anchored_flags(),
            request: &request,
            notes,
        };
        let key = ProblemKey {
            folder,
            files,
            choice: Choice::Stated,
        };
        let problem = resolver.resolve(&key, CaseGroup::default())?;
        let omissions = problem.omissions.clone();
        (vec![problem], omissions)
    } else {
        let mut plan = Plan::make(&request, notes)?;
        if let Some(error) = plan.errors.pop() {
            bail!(error);
        }
        let omissions = plan.omissions(work);
        (plan.problems, omissions)
    };
    omissions.retain(|omission| omission.reason != Reason::NoData && omission.concerns(work));
    match <[_; 1]>::try_from(problems) {
        Ok([mut only]) => {
            let known: HashSet<_> = only.cases.iter().map(|case| case.input.path()).collect();
            let saved = save.map(scan::cases_below).unwrap_or_default().into_iter();
            for case in saved.filter(|case| !known.contains(&case.input.path())) {
                only.selected.push(only.cases.len());
                only.cases.push(case);
            }
            Ok((only, omissions))
        }
        Err(several) => bail!(
            "this command works on one problem, and these cases are of {}: {}; name the folder of one",
            several.len(),
            phrase::listed(several.iter().map(|problem| &*problem.name))
        ),
    }
}
