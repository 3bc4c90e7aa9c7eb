//! Which solutions a problem's cases are run on, and what is expected of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::suite::{BuiltinRole, Suite};
use crate::corpus::natural;
use crate::expectation::Expectation;
use crate::files::paths;
use crate::note::Note;
use crate::package::Submission;
use crate::text::phrase;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    Builtin,
    /// A source or an executable, or a package's folder that is one program.
    File(PathBuf),
    Command(String),
}

#[derive(Clone, Debug)]
pub struct Entrant {
    /// As in reports.
    pub name: Arc<str>,
    pub solution: Solution,
    /// Without one, every case must pass.
    pub expectation: Option<Expectation>,
}

impl Entrant {
    pub fn new(solution: Solution, expectation: Option<Expectation>) -> Self {
        let name = match &solution {
            Solution::Builtin => "builtin".into(),
            Solution::File(path) => paths::name(path).into(),
            Solution::Command(line) => line.as_str().into(),
        };
        Self {
            name,
            solution,
            expectation,
        }
    }
}

impl Suite {
    /// The solutions that the flags or the settings name. What is skipped goes into `notes`.
    pub fn named_entrants(&self, notes: &mut Vec<String>) -> Result<Vec<Entrant>> {
        let mut entrants = Vec::new();
        for path in self.settings.solution.iter().flatten() {
            // In a package, a submission may be a folder of several files.
            let submissions = self.package.iter().flat_map(|package| &package.submissions);
            let below: Vec<_> = submissions
                .filter(|submission| submission.path.starts_with(path))
                .collect();
            if below.iter().any(|submission| submission.path.is_dir()) {
                entrants.extend(below.iter().map(
                    |Submission {
                         path: own,
                         expectation,
                         ..
                     }| {
                        Entrant::new(
                            Solution::File(own.clone()),
                            (own != path).then(|| expectation.clone()),
                        )
                    },
                ));
            } else if path.is_dir() {
                entrants.extend(self.entrants_below(path, notes)?);
            } else {
                entrants.push(Entrant::new(Solution::File(path.clone()), None));
            }
        }
        for line in self.settings.command.iter().flatten() {
            if line.trim().is_empty() {
                bail!("a command is empty; give the shell line that runs the solution");
            }
            entrants.push(Entrant::new(Solution::Command(line.clone()), None));
        }
        let mut seen = std::collections::HashSet::new();
        entrants.retain(|entrant| seen.insert(entrant.name.clone()));
        Ok(entrants)
    }

    pub fn judges_submissions(&self) -> bool {
        self.package.is_some()
            && self.settings.solution.is_none()
            && self.settings.command.is_none()
    }

    /// The named solutions; or else a package's own, the built-in one, or the reference.
    pub fn entrants(&self, notes: &mut Vec<String>) -> Result<Vec<Entrant>> {
        let mut entrants = self.named_entrants(notes)?;
        if let Some(package) = self.package.as_ref().filter(|_| self.judges_submissions()) {
            notes.extend(package.omissions.of_submissions.iter().map(Note::to_string));
            for submission in &package.submissions {
                match self
                    .toolchain
                    .obstacle(&submission.path)
                    .filter(|_| submission.path.exists())
                {
                    Some(obstacle) => notes.push(format!(
                        "skipped {}: {obstacle}",
                        paths::name(&submission.path)
                    )),
                    None => entrants.push(Entrant::new(
                        Solution::File(submission.path.clone()),
                        Some(submission.expectation.clone()),
                    )),
                }
            }
        }
        if !entrants.is_empty() {
            return Ok(entrants);
        }
        if self.settings.solution.is_some() || self.settings.command.is_some() {
            bail!(
                "the settings of {} list no solution; name one, or remove the empty list",
                self.name
            );
        }
        let solution = match (self.builtin, &self.settings.reference) {
            (BuiltinRole::Aside, Some(reference)) => Solution::File(reference.clone()),
            (BuiltinRole::Aside, None) => {
                bail!(
                    "{} has no solution to judge; name a source, or use -s or -c",
                    self.name
                )
            }
            _ => {
                self.check_assumption(
                    "name your own solution with -s or -c, or give --problem snake to see each refusal",
                )?;
                Solution::Builtin
            }
        };
        Ok(vec![Entrant::new(solution, None)])
    }

    /// Each source below `folder` is one solution, and the nearest verdict folder says what it must get.
    fn entrants_below(&self, folder: &Path, notes: &mut Vec<String>) -> Result<Vec<Entrant>> {
        let mut entrants = Vec::new();
        let mut skipped = Vec::new();
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden())
        {
            let entry = entry?;
            let path = entry.path();
            let mut folders = path.ancestors().skip(1).take(entry.depth());
            let expectation =
                folders.find_map(|folder| Expectation::of_folder(folder.file_name()?.to_str()?));
            if self.toolchain.is_solution(path) {
                entrants.push(Entrant::new(Solution::File(path.to_owned()), expectation));
            } else if path.is_file()
                && ![
                    "md", "txt", "h", "hpp", "toml", "yaml", "in", "out", "ans", "pyc",
                ]
                .contains(&&*paths::extension(path))
            {
                skipped.push(paths::name(path));
            }
        }
        if entrants.is_empty() {
            bail!(
                "{} holds no source in a known language; name a solution's file",
                paths::name(folder)
            );
        }
        if !skipped.is_empty() {
            skipped.sort();
            notes.push(format!(
                "not judged, since it is no source in a known language: {}",
                phrase::listed(skipped)
            ));
        }
        entrants.sort_by(|left, right| natural(&left.name, &right.name));
        Ok(entrants)
    }
}
