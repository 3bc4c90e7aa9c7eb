//! `--watch`: runs again whenever something that the run depends on changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecursiveMode, Watcher};
use parking_lot::Mutex;

use super::{Arguments, Memory, once};
use crate::cancel::{self, Cancel};
use crate::commands::publish::Publisher;
use crate::exit::ExitStatus;
use crate::files::paths;
use crate::outcome::Baseline;
use crate::plan::Problem;
use crate::{corpus, toolchain};

/// An editor's save is several events. A run starts once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(80);

#[derive(Default)]
struct State {
    /// Files, and folders whose cases and sources count.
    sources: BTreeSet<PathBuf>,
    /// The reports that each run writes.
    own_files: Vec<PathBuf>,
    last_change: Option<Instant>,
    cancel: Cancel,
}

impl State {
    fn is_concerned(&self, path: &Path) -> bool {
        let Some(source) = path
            .ancestors()
            .find(|source| self.sources.contains(*source))
        else {
            return false;
        };
        let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
        // A solution may write anything into a watched folder, and must not set off the next run.
        let may_matter =
            || corpus::may_be_part_of_case(path) || toolchain::is_in_builtin_language(path);
        !self.own_files.iter().any(|own| own == path)
            && (source == path
                || (!path
                    .strip_prefix(source)
                    .unwrap_or(path)
                    .iter()
                    .any(is_hidden)
                    && (may_matter() || path.is_dir())))
    }
}

pub fn watch(
    arguments: &Arguments,
    publisher: &Publisher,
    baseline: Option<&Baseline>,
) -> Result<ExitStatus> {
    let own_files = arguments
        .reports
        .paths()
        .map(|path| real(&paths::absolute(path)))
        .collect();
    let state = Arc::new(Mutex::new(State {
        own_files,
        ..State::default()
    }));
    let shared = state.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let mut state = shared.lock();
        let is_change = |event: &Event| {
            !matches!(
                event.kind,
                EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
            )
        };
        if event.is_ok_and(|event| {
            event.need_rescan()
                || (is_change(&event) && event.paths.iter().any(|path| state.is_concerned(path)))
        }) {
            state.last_change = Some(Instant::now());
            state.cancel.request();
        }
    })
    .context("cannot watch files")?;
    let mut memory = Memory::default();
    let mut watched = BTreeSet::new();
    loop {
        let cancel = Cancel::default();
        {
            let mut state = state.lock();
            (state.cancel, state.last_change) = (cancel.clone(), None);
        }
        let on_sources = |sources: BTreeSet<PathBuf>| {
            let sources: BTreeSet<_> = sources
                .iter()
                .flat_map(|path| [real(path), real(&paths::link_target(path))])
                .collect();
            state.lock().sources.extend(sources.iter().cloned());
            // An editor may save by renaming, so it is a file's folder that is watched.
            let parents = sources
                .iter()
                .filter_map(|path| Some((path.parent().filter(|folder| folder.is_dir())?, false)));
            let folders = sources
                .iter()
                .filter(|path| path.is_dir())
                .map(|path| (path.as_path(), true));
            let is_covered =
                |folder: &Path| folder.ancestors().any(|above| sources.contains(above));
            for (folder, is_deep) in parents
                .filter(|(folder, _)| !is_covered(folder))
                .chain(folders)
                .collect::<BTreeSet<_>>()
            {
                let mode = if is_deep {
                    RecursiveMode::Recursive
                } else {
                    RecursiveMode::NonRecursive
                };
                match watcher.watch(folder, mode) {
                    Err(error) if watched.insert(folder.to_owned()) => publisher
                        .console
                        .note(&format!("cannot watch {}: {error}", paths::name(folder))),
                    _ => {}
                }
            }
        };
        let code = once(
            arguments,
            publisher,
            baseline,
            cancel,
            &mut memory,
            on_sources,
        )?;
        if let Some(code) = code.filter(|_| state.lock().sources.is_empty()) {
            return Ok(code);
        }
        if !cancel::is_interrupted() {
            publisher.console.aside(if code.is_some() {
                "watching for changes; Ctrl-C stops"
            } else {
                "changed: starting again"
            });
        }
        while !cancel::is_interrupted()
            && state
                .lock()
                .last_change
                .is_none_or(|change| change.elapsed() < QUIET)
        {
            std::thread::sleep(QUIET / 4);
        }
        if cancel::is_interrupted() {
            return Ok(ExitStatus::Interrupted);
        }
        publisher.console.print("\n");
    }
}

/// The path as events give it: with the links among its folders resolved.
fn real(path: &Path) -> PathBuf {
    let resolved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    resolved().unwrap_or_else(|| path.to_owned())
}

/// Lists the files of every program that a problem runs.
pub fn programs(problem: &Problem) -> Vec<PathBuf> {
    let mut programs = problem.helpers.clone();
    for solution in &problem.solutions {
        programs.extend(solution.solver.files());
    }
    programs
        .iter()
        .flat_map(|path| problem.toolchain.dependencies(path))
        .collect()
}
