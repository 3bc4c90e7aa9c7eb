//! Lists the solutions that settings or a package name, and what is expected of each.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::layers::Layers;
use super::problem::{Solution, Solver};
use crate::corpus;
use crate::expectation::Expectation;
use crate::files::paths;
use crate::note::{Note, Notes};
use crate::package::Submission;
use crate::toolchain::Toolchain;

/// Files with these extensions lie among solutions as a matter of course.
const BYSTANDERS: [&str; 10] = [
    "md", "txt", "h", "hpp", "toml", "yaml", "in", "out", "ans", "pyc",
];

/// Lists the solutions that the flags or the settings file name.
pub fn named(layers: &Layers, toolchain: &Toolchain, notes: &Notes) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    for path in layers.merged.solution.iter().flatten() {
        if path.is_dir() {
            solutions.extend(below(path, layers.submissions(), toolchain, notes)?);
        } else {
            solutions.push(Solution::new(Solver::File(path.clone()), None));
        }
    }
    for line in layers.merged.command.iter().flatten() {
        if line.trim().is_empty() {
            bail!("a command is empty; give the shell line that runs the solution");
        }
        solutions.push(Solution::new(
            Solver::Command {
                line: line.clone(),
                folder: layers.commands_folder.clone(),
            },
            None,
        ));
    }
    let mut seen = HashSet::new();
    solutions.retain(|solution| seen.insert(solution.name.clone()));
    Ok(solutions)
}

/// Lists a package's own submissions, but for those that cannot be built here.
pub fn submissions(layers: &Layers, toolchain: &Toolchain, notes: &Notes) -> Vec<Solution> {
    let Some(package) = &layers.package else {
        return Vec::new();
    };
    notes.add_all(&package.omissions.of_submissions);
    let mut solutions = Vec::new();
    for Submission {
        path,
        expectation,
        sets_time_limit,
    } in package.submissions.iter().cloned()
    {
        // One that is missing is kept, so that building it fails.
        match toolchain.obstacle(&path).filter(|_| path.exists()) {
            Some(reason) => notes.add(Note::SkippedSubmission {
                name: paths::name(&path),
                reason,
            }),
            None => solutions.push(Solution {
                sets_time_limit,
                ..Solution::new(Solver::File(path), Some(expectation))
            }),
        }
    }
    let mut expectations = solutions.iter().flat_map(|solution| &solution.expectation);
    if !solutions.is_empty() && !expectations.any(Expectation::must_pass) {
        notes.add(Note::NoneMustPass(layers.name.clone()));
    }
    solutions
}

/// Each source below `folder` is one solution, and the nearest verdict folder says what it must
/// get. A package knows better of its own submissions, which may be folders of several files.
fn below(
    folder: &Path,
    submissions: &[Submission],
    toolchain: &Toolchain,
    notes: &Notes,
) -> Result<Vec<Solution>> {
    // Only some of the submissions would give another time limit than the package has.
    let has_all = submissions.iter().all(|own| own.path.starts_with(folder));
    let mut solutions = Vec::new();
    let mut skipped = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).into_iter();
    let mut entries = entries.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden());
    while let Some(entry) = entries.next() {
        let entry = entry?;
        let path = entry.path();
        if toolchain.graders.iter().any(|grader| grader == path) {
            continue;
        }
        let submission = submissions.iter().find(|own| own.path == path);
        if submission.is_some() && path.is_dir() {
            entries.skip_current_dir();
        } else if !toolchain.is_solution(path) {
            if path.is_file() && !BYSTANDERS.contains(&paths::extension(path).as_str()) {
                skipped.push(path.to_owned());
            }
            continue;
        }
        let mut folders = path.ancestors().skip(1).take(entry.depth());
        // Named alone, a submission is simply a solution.
        let expectation = match submission.filter(|_| path != folder) {
            Some(submission) => Some(submission.expectation.clone()),
            None => folders.find_map(|name| Expectation::of_folder(name.file_name()?.to_str()?)),
        };
        solutions.push(Solution {
            sets_time_limit: has_all && submission.is_some_and(|own| own.sets_time_limit),
            ..Solution::new(Solver::File(path.to_owned()), expectation)
        });
    }
    if solutions.is_empty() {
        bail!(
            "{} holds no source in a known language; name a solution's file",
            paths::name(folder)
        );
    }
    notes.add_files(Note::NotSolutions, corpus::sorted_names(&skipped));
    solutions.sort_by(|left, right| corpus::natural(&left.name, &right.name));
    Ok(solutions)
}
