//! `--watch`: runs again whenever something that the run depends on changes.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use super::session::Session;
use crate::cancel::{self, Cancel};
use crate::exit::ExitStatus;
use crate::files::paths;
use crate::note::Note;
use crate::plan::{Plan, Problem};
use crate::ui::Console;
use crate::{companion, corpus, toolchain};

/// An editor's save is several events. A run starts once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(80);

pub fn watch(session: &mut Session) -> Result<ExitStatus> {
    let console = session.publisher.console;
    let reports = session.arguments.reports.paths();
    let mut lookout = Lookout::new(
        reports
            .map(|path| as_in_events(&paths::absolute(path)))
            .collect(),
    )?;
    loop {
        let started = SystemTime::now();
        let cancel = lookout.begin_run();
        let status = session.run_once(cancel, |plan| lookout.follow(plan, started, console))?;
        match status {
            _ if cancel::is_interrupted() => return Ok(ExitStatus::Interrupted),
            // No plan has ever been made, so there is nothing to wait for.
            Some(status) if lookout.state.lock().sources.is_empty() => return Ok(status),
            Some(_) => console.aside("watching for changes; Ctrl-C stops"),
            None => console.aside("changed: starting again"),
        }
        while !lookout.has_settled_change() {
            if cancel::is_interrupted() {
                return Ok(ExitStatus::Interrupted);
            }
            std::thread::sleep(QUIET / 4);
        }
        console.start_afresh();
    }
}

struct Lookout {
    watcher: RecommendedWatcher,
    state: Arc<Mutex<State>>,
    /// The user has been told once that these folders cannot be watched.
    unwatchable: HashSet<PathBuf>,
}

impl Lookout {
    fn new(own_files: Vec<PathBuf>) -> Result<Self> {
        let state = Arc::new(Mutex::new(State {
            own_files,
            ..State::default()
        }));
        let shared = state.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Ok(event) = event {
                shared.lock().take_in(&event);
            }
        });
        Ok(Self {
            watcher: watcher.context("cannot watch files")?,
            state,
            unwatchable: HashSet::new(),
        })
    }

    /// Gives the flag that the next change will raise.
    fn begin_run(&self) -> Cancel {
        let mut state = self.state.lock();
        state.cancel = Cancel::default();
        state.last_change = None;
        state.cancel.clone()
    }

    fn has_settled_change(&self) -> bool {
        self.state
            .lock()
            .last_change
            .is_some_and(|change| change.elapsed() >= QUIET)
    }

    /// `started` is when the run of this plan began.
    fn follow(&mut self, plan: &Plan, started: SystemTime, console: Console) {
        let mut sources = BTreeSet::new();
        for path in plan
            .problems
            .iter()
            .flat_map(programs)
            .chain(plan.sources.clone())
        {
            sources.extend([
                as_in_events(&path),
                as_in_events(&paths::link_target(&path)),
            ]);
        }
        let known = self.state.lock().sources.clone();
        self.state.lock().sources.extend(sources.iter().cloned());

        // An editor may save by renaming, so it is a file's folder that is watched.
        let is_covered = |folder: &Path| folder.ancestors().any(|above| sources.contains(above));
        let parents: BTreeSet<_> = sources.iter().filter_map(|path| path.parent()).collect();
        for folder in parents {
            if folder.is_dir() && !is_covered(folder) {
                self.watch(folder, RecursiveMode::NonRecursive, console);
            }
        }
        for folder in sources.iter().filter(|path| path.is_dir()) {
            self.watch(folder, RecursiveMode::Recursive, console);
        }

        // A file that a compiler has only now reported may have been saved since it was read.
        let was_missed = |path: &PathBuf| {
            let changed = |facts: fs::Metadata| {
                facts.is_file()
                    && toolchain::has_changed(&facts, started)
                    && !toolchain::has_changed(&facts, SystemTime::now())
            };
            fs::metadata(path).is_ok_and(changed)
        };
        if sources.difference(&known).any(was_missed) {
            self.state.lock().last_change = Some(Instant::now());
        }
    }

    fn watch(&mut self, folder: &Path, mode: RecursiveMode, console: Console) {
        if let Err(error) = self.watcher.watch(folder, mode)
            && self.unwatchable.insert(folder.to_owned())
        {
            let message = format!("cannot watch {}: {error}", paths::name(folder));
            console.note(&Note::new("cannot-watch", message));
        }
    }
}

#[derive(Default)]
struct State {
    /// These are files, and folders whose cases and sources count.
    sources: BTreeSet<PathBuf>,
    /// Each run writes these reports.
    own_files: Vec<PathBuf>,
    last_change: Option<Instant>,
    cancel: Cancel,
}

impl State {
    fn take_in(&mut self, event: &Event) {
        let is_change = !matches!(
            event.kind,
            EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
        );
        if event.need_rescan() || (is_change && event.paths.iter().any(|path| self.matters(path))) {
            self.last_change = Some(Instant::now());
            self.cancel.request();
        }
    }

    fn matters(&self, path: &Path) -> bool {
        if self.own_files.iter().any(|own| own == path) {
            return false;
        }
        let Some(source) = path
            .ancestors()
            .find(|source| self.sources.contains(*source))
        else {
            return false;
        };
        let mut parts = path.strip_prefix(source).unwrap_or(path).iter();
        let is_hidden = parts.any(|part| part.as_encoded_bytes().starts_with(b"."));
        // A solution may write anything into a watched folder, and must not set off the next run.
        let is_of_interest = || {
            corpus::may_be_part_of_case(path)
                || toolchain::is_in_builtin_language(path)
                || path.is_dir()
        };
        source == path || companion::source_name(path).is_some() || (!is_hidden && is_of_interest())
    }
}

/// Events give a path with the links among its folders resolved.
fn as_in_events(path: &Path) -> PathBuf {
    let resolved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    resolved().unwrap_or_else(|| path.to_owned())
}

/// Lists the files of every program that a problem runs.
fn programs(problem: &Problem) -> Vec<PathBuf> {
    let mut programs = problem.programs();
    for maker in problem
        .cases
        .iter()
        .flat_map(|case| [case.input.maker(), case.answer.maker()])
        .flatten()
    {
        programs.extend(maker.file().map(Path::to_owned));
    }
    programs.sort();
    programs.dedup();
    programs
        .iter()
        .flat_map(|path| problem.toolchain.dependencies(path))
        .chain(problem.toolchain.paths_read())
        .collect()
}
