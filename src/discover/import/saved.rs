//! Imports a problem from Competitive Companion or cph: its tests, and its limits as settings.

use std::path::Path;

use anyhow::{Result, bail};

use super::destination::{self, ImportFolder};
use crate::base::files::{atomic, paths, read};
use crate::base::text::phrase;
use crate::discover::companion::SavedProblem;
use crate::discover::plan;
use crate::model::config;
use crate::model::note::Note;

const STEM: &str = "sample";

pub fn add(folder: &mut ImportFolder, problem: &SavedProblem) -> Result<()> {
    let keys = format!(
        "problem = \"none\"\n{}{}",
        problem.kind(),
        problem.limits()?
    );
    if let Some(other) = other_problem(folder, problem) {
        bail!(
            "{} holds {other}; give this one a folder of its own, with --into",
            paths::name(folder.path)
        );
    }
    let had_cases = folder.has_cases();
    for (test, number) in problem.tests.iter().zip(1..) {
        let answer = problem.answer(test);
        if answer.is_none() {
            folder.note_missing_answer(number);
        }
        folder.add(&format!("test {number}"), STEM, &test.input(), answer)?;
    }
    add_settings(folder, problem, &keys, had_cases)?;
    if let Some(path) = problem.custom_checker() {
        let message = format!(
            "the problem's customCheckerPath, {path}, is not used, since cph calls a \
             checker in a way of its own"
        );
        folder
            .log
            .note(&Note::new("imported-checker", message).with_help("name one with --checker"));
    }
    if !problem.kind().is_empty() {
        folder.log.note(
            &Note::new("imported-interactive", "the problem is interactive")
                .with_help("judging it needs --interactor"),
        );
    }
    Ok(())
}

/// Whether the problem was imported into this folder before, or its samples were.
pub fn is_held_by(path: &Path, problem: &SavedProblem) -> bool {
    if let Some(title) = marked_title(path) {
        return title == problem.title();
    }
    let known = destination::known_inputs(path);
    let mut inputs = problem
        .tests
        .iter()
        .map(|test| destination::identity(&test.input()));
    inputs.any(|input| known.contains_key(&input))
}

/// Without a mark, only imported samples tell of a problem. Other cases may be the user's own.
fn other_problem(folder: &ImportFolder, problem: &SavedProblem) -> Option<String> {
    if is_held_by(folder.path, problem) {
        return None;
    }
    let has_samples = folder.path.join(format!("{STEM}-1.in")).exists();
    match marked_title(folder.path) {
        Some(title) => Some(format!("another problem, {title}")),
        None => has_samples.then(|| "the samples of another problem".to_owned()),
    }
}

fn marked_title(folder: &Path) -> Option<String> {
    let settings = read::text(&folder.join(config::FILE_NAME)).ok()?;
    let mut lines = settings.lines();
    lines
        .find_map(|line| line.strip_prefix(config::TITLE_MARK))
        .map(String::from)
}

/// A new settings file would hide the one that the folder's earlier cases are judged by.
fn add_settings(
    folder: &mut ImportFolder,
    problem: &SavedProblem,
    keys: &str,
    had_cases: bool,
) -> Result<()> {
    let log = folder.log;
    let own = paths::absolute(&folder.path.join(config::FILE_NAME));
    let current = plan::settings_file(&paths::absolute(folder.path));
    let path = current.as_ref().filter(|_| had_cases).unwrap_or(&own);
    let settings = match problem.title() {
        title if title.is_empty() => keys.to_owned(),
        title => format!("{}{title}\n{keys}", config::TITLE_MARK),
    };
    if atomic::create(path, |file| file.write_all(settings.as_bytes()))? {
        log.step(&format!("limits: wrote {}", paths::name(path)));
        if let Some(hidden) = &current {
            let message = format!(
                "of {}, only the limits, the languages and the defaults apply to the \
                 imported cases, which have settings of their own",
                paths::name(hidden)
            );
            log.note(
                &Note::new("hidden-settings", message)
                    .with_help("copy any other keys that they need"),
            );
        }
    } else if !problem.kind().is_empty() && config::read(path)?.own.interactive.is_none() {
        let name = paths::name(path);
        folder.refuse(&format!(
            "the problem is interactive, and {name} is kept; add `interactive = true` at its top"
        ));
    } else if !read::text(path)?.contains(keys) {
        let message = format!(
            "{} is kept; the problem has: {}",
            paths::name(path),
            phrase::listed(keys.lines())
        );
        log.note(&Note::new("kept-settings", message));
    }
    Ok(())
}
