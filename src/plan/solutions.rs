//! Lists a problem's solutions, and what is expected of each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::problem::{Origin, Solution, Solver};
use crate::config::Settings;
use crate::corpus::{self, Case};
use crate::expectation::Expectation;
use crate::files::{paths, read};
use crate::omission::{Concern, Omission, Reason};
use crate::package::Submission;
use crate::scan;
use crate::text::{phrase, shell};
use crate::toolchain::{self, Toolchain};

pub struct Solutions<'a> {
    pub toolchain: &'a Toolchain,
    pub submissions: &'a [Submission],
    pub list: Vec<Solution>,
    pub omissions: Vec<Omission>,
}

impl Solutions<'_> {
    /// Adds the ones that flags or a settings file name. Their shell lines run in `folder`.
    pub fn add_named(&mut self, settings: &Settings, folder: &Path, origin: Origin) -> Result<()> {
        let before = self.list.len();
        for path in settings.solution.iter().flatten() {
            if path.is_dir() {
                self.add_below(path, origin)?;
            } else {
                self.list
                    .push(Solution::new(Solver::File(path.clone()), origin));
            }
        }
        for line in settings.command.iter().flatten() {
            if line.trim().is_empty() {
                bail!("a command is empty; give the shell line that runs the solution");
            }
            let solver = Solver::Command {
                line: line.clone(),
                folder: folder.to_owned(),
            };
            self.list.push(Solution::new(solver, origin));
        }
        if self.list.len() == before && self.omissions.is_empty() {
            bail!(
                "the settings in {} list no solution; name one, or remove the empty list",
                paths::name(folder)
            );
        }
        Ok(())
    }

    /// Adds a solution that was not named by itself, unless it cannot be built here.
    pub fn offer(&mut self, path: &Path, origin: Origin, expectation: Option<Expectation>) {
        match self.toolchain.obstacle(path) {
            Some(omission) => self.omissions.push(omission.concerning(Concern::Solutions)),
            None => self.list.push(Solution {
                expectation,
                ..Solution::new(Solver::File(path.to_owned()), origin)
            }),
        }
    }

    pub fn add_submissions(&mut self) {
        for Submission {
            path, expectation, ..
        } in self.submissions
        {
            self.offer(path, Origin::Package, Some(expectation.clone()));
        }
    }

    /// Each source below `folder` is one solution, and the nearest verdict folder says what it must
    /// get. A package knows better of its own submissions, which may be folders of several files.
    fn add_below(&mut self, folder: &Path, origin: Origin) -> Result<()> {
        let before = (self.list.len(), self.omissions.len());
        let mut entries = WalkDir::new(folder).follow_links(true).into_iter();
        let mut walked = HashSet::new();
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let path = entry.path();
            let submission = self.submissions.iter().find(|own| own.path == path);
            let is_hidden = entry.depth() > 0 && entry.is_hidden();
            let is_folder = entry.file_type().is_dir();
            if is_folder
                && (is_hidden || submission.is_some() || !walked.insert(path.canonicalize()?))
            {
                entries.skip_current_dir();
            }
            if is_hidden
                && paths::children(path)
                    .iter()
                    .any(|file| scan::is_source(file))
            {
                let omission = Omission::new(
                    Reason::HiddenFolder,
                    path,
                    "is hidden, and holds sources",
                    "name it",
                );
                self.omissions.push(omission.concerning(Concern::Solutions));
            }
            let is_offered = submission.is_some()
                || self.toolchain.is_solution(path)
                || (!is_folder && !is_bystander(path));
            if is_hidden
                || !is_offered
                || self.toolchain.graders.iter().any(|grader| grader == path)
            {
                continue;
            }
            let mut folders = path.ancestors().skip(1).take(entry.depth());
            // Named alone, a submission is simply a solution.
            let expectation = match submission.filter(|_| path != folder) {
                Some(submission) => Some(submission.expectation.clone()),
                None => {
                    folders.find_map(|name| Expectation::of_folder(name.file_name()?.to_str()?))
                }
            };
            self.offer(path, origin, expectation);
        }
        if before == (self.list.len(), self.omissions.len()) {
            bail!(
                "{} holds no source in a known language; name a solution's file",
                paths::name(folder)
            );
        }
        self.list[before.0..].sort_by(|left, right| corpus::natural(&left.name, &right.name));
        Ok(())
    }

    /// Leaves each solution once. A submission that the settings name too keeps what is expected of it.
    pub fn finish(mut self, allowed_languages: &[String]) -> (Vec<Solution>, Vec<Omission>) {
        let mut seen = HashSet::<Arc<str>>::new();
        self.list
            .retain(|solution| seen.insert(solution.name.clone()));
        for path in self
            .list
            .iter()
            .flat_map(|solution| solution.solver.files())
        {
            let is_code_of = |code: &String, name: &str| {
                code == name || (name != "c" && name != "java" && code.starts_with(name))
            };
            let is_allowed = |name| {
                allowed_languages.is_empty()
                    || allowed_languages.iter().any(|code| is_code_of(code, name))
            };
            if let Some(name) = toolchain::builtin_name(&path).filter(|name| !is_allowed(name)) {
                let fault = format!("is in {name}, which the package's `languages` does not list");
                let omission =
                    Omission::new(Reason::Unsupported, &path, fault, "use one that it lists");
                self.omissions.push(omission.concerning(Concern::Verdicts));
            }
        }
        (self.list, self.omissions)
    }
}

/// Whether a file lies among solutions as a matter of course.
fn is_bystander(path: &Path) -> bool {
    let is_data =
        ["", "txt"].contains(&&*paths::extension(path)) || corpus::may_be_part_of_case(path);
    !scan::is_source(path) && (is_data || corpus::is_ordinary(path) || read::is_machine_code(path))
}

/// Lists the submissions of a package that can be built here and are such.
pub fn usable<'a>(
    submissions: &'a [Submission],
    toolchain: &'a Toolchain,
    is_wanted: impl Fn(&Submission) -> bool + 'a,
) -> impl Iterator<Item = &'a Submission> {
    submissions.iter().filter(move |submission| {
        is_wanted(submission) && toolchain.obstacle(&submission.path).is_none()
    })
}

/// Says that the rules do not tell which of several sources is the solution for some cases.
pub fn unclear(cases: &[Case], candidates: &[PathBuf]) -> Omission {
    let names = corpus::sorted_names(candidates);
    let fault = format!(
        "is not judged, since the solution for {} could be any of {}",
        phrase::listed(cases.iter().map(|case| &*case.id)),
        phrase::listed(&names),
    );
    let remedy = format!(
        "name it, as in `casecheck {}`, list those to judge as `solution` in casecheck.toml",
        shell::quote(&names[0])
    );
    Omission::of_name(Reason::UnclearSolution, names[0].clone(), fault, &remedy)
        .concerning(Concern::Solutions)
}
