//! Resolves the one problem in a folder, for a command that works on only one. It may have no cases yet.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::gather::{CaseGroup, Choice, ProblemKey};
use super::request::Request;
use super::scope::Scope;
use super::{Draft, Plan};
use crate::base::files::paths;
use crate::base::text::phrase;
use crate::discover::scan;
use crate::model::corpus::Filter;
use crate::model::note::Notes;
use crate::model::omission::{Concern, Omission, Reason};
use crate::problem::Problem;

impl Plan {
    /// The cases in `save`, to which new ones are to be written, count too.
    pub fn of_folder(request: &Request, save: Option<&Path>, notes: &Notes) -> Result<Self> {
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
        let mut plan = if is_empty && saved.is_none() {
            let choice = Choice::Stated;
            let mut draft = Draft {
                flags: request.anchored_flags(),
                ..Draft::default()
            };
            draft.gathered.groups.insert(
                ProblemKey {
                    folder,
                    files,
                    choice,
                },
                CaseGroup::default(),
            );
            draft.finish(&request, notes)?
        } else {
            Self::make(&request, notes)?
        };
        if let [only] = &mut plan.problems[..] {
            let known: HashSet<_> = only.cases.iter().map(|case| case.input.path()).collect();
            let saved = save.map(scan::cases_below).unwrap_or_default().into_iter();
            for case in saved.filter(|case| !known.contains(&case.input.path())) {
                only.selected.push(only.cases.len());
                only.cases.push(case);
            }
        }
        Ok(plan)
    }

    /// Returns the only problem, and what is left out as far as that concerns `work`. That work makes its
    /// own inputs, so it needs no stored ones.
    pub fn into_only(mut self, work: &[Concern]) -> Result<(Problem, Vec<Omission>)> {
        if let Some(error) = self.errors.pop() {
            bail!(error);
        }
        let mut omissions = self.omissions(work);
        omissions.retain(|omission| omission.reason != Reason::NoData);
        match <[_; 1]>::try_from(self.problems) {
            Ok([only]) => Ok((only, omissions)),
            Err(several) => bail!(
                "this command works on one problem, and these cases are of {}: {}; name the folder of one",
                several.len(),
                phrase::listed(several.iter().map(|problem| &*problem.name))
            ),
        }
    }
}
