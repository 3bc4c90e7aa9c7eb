//! Notices when something that a plan depends on changes.
//!
//! It polls the files by their paths, as a fresh run would find them, so a link or a folder that is
//! replaced needs no special care.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::base::cancel::Cancel;
use crate::base::files::paths;
use crate::discover::plan::Plan;
use crate::discover::{companion, package, pairing, scan};
use crate::exec::toolchain;
use crate::model::config;
use crate::problem::Problem;

/// An editor's save has several steps, so a run starts once a look finds nothing new.
#[derive(Clone, Copy, Default, PartialEq)]
enum Change {
    #[default]
    None,
    UnderWay,
    Settled,
}

#[derive(Default)]
pub struct Watcher {
    /// Files, and folders whose cases, sources and settings count.
    sources: BTreeSet<PathBuf>,
    /// Of the sources, `--read` names these, so all that is in them counts.
    read: BTreeSet<PathBuf>,
    reports: Vec<PathBuf>,
    /// The state of each file at the last look.
    seen: BTreeMap<PathBuf, String>,
    change: Change,
    cancel: Cancel,
}

impl Watcher {
    /// Each run writes the `reports`, so they are not watched.
    pub fn new(reports: Vec<PathBuf>) -> Self {
        Self {
            reports,
            ..Self::default()
        }
    }

    pub fn has_plan(&self) -> bool {
        !self.sources.is_empty()
    }

    /// Whether something has changed, and a later look has found nothing new.
    pub fn has_settled_change(&self) -> bool {
        self.change == Change::Settled
    }

    /// Returns the flag that the next change will raise.
    pub fn begin_run(&mut self) -> Cancel {
        (self.change, self.cancel) = (Change::None, Cancel::default());
        self.cancel.clone()
    }

    pub fn look(&mut self) {
        let files = self.files().into_iter();
        let seen = files
            .map(|(path, facts)| (path, toolchain::state_of(&facts)))
            .collect();
        if seen != self.seen {
            (self.seen, self.change) = (seen, Change::UnderWay);
            self.cancel.request();
        } else if self.change == Change::UnderWay {
            self.change = Change::Settled;
        }
    }

    /// `started` is when the run of this plan began.
    pub fn follow(&mut self, plan: &Plan, started: SystemTime) {
        self.look();
        for problem in &plan.problems {
            self.sources.extend(inputs(problem));
            self.read
                .extend(problem.toolchain.boundary.read.iter().cloned());
        }
        self.sources.extend(plan.sources.iter().cloned());
        for (path, facts) in self.files() {
            // A file that is only now known to count may have been saved since it was read.
            let was_saved = toolchain::has_changed(&facts, started)
                && !toolchain::has_changed(&facts, SystemTime::now());
            if let Entry::Vacant(new) = self.seen.entry(path) {
                new.insert(toolchain::state_of(&facts));
                if was_saved {
                    self.change = Change::UnderWay;
                }
            }
        }
    }

    fn files(&self) -> BTreeMap<PathBuf, Metadata> {
        let mut files = BTreeMap::new();
        for source in &self.sources {
            let is_whole = self.read.contains(source);
            let mut walked = BTreeSet::new();
            let entries = WalkDir::new(source)
                .follow_links(true)
                .into_iter()
                .filter_entry(|entry| {
                    let path = entry.path();
                    if !entry.file_type().is_dir() {
                        return entry.depth() == 0 || is_whole || is_of_interest(path);
                    }
                    let is_aside = || {
                        (entry.is_hidden() && entry.file_name() != companion::CPH_FOLDER)
                            || scan::is_built_by_cargo(path)
                            || self.sources.contains(path)
                    };
                    (entry.depth() == 0 || is_whole || !is_aside())
                        && walked.insert(path.canonicalize().ok())
                });
            for entry in entries
                .flatten()
                .filter(|entry| !entry.file_type().is_dir())
            {
                if !self.reports.iter().any(|report| report == entry.path()) {
                    files.extend(
                        entry
                            .path()
                            .metadata()
                            .map(|facts| (entry.into_path(), facts)),
                    );
                }
            }
        }
        files
    }
}

/// A shell line may write anything into a watched folder, and must not set off the next run.
fn is_of_interest(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    let is_settings = name == config::FILE_NAME
        || name == ".timelimit"
        || package::is_marker(name)
        || ["yaml", "ini"].contains(&&*paths::extension(file));
    is_settings
        || companion::source_name(file).is_some()
        || (!paths::is_hidden(file)
            && (pairing::may_be_part_of_case(file) || scan::is_source(file)))
}

/// Lists what every program of a problem is made of or may read.
fn inputs(problem: &Problem) -> BTreeSet<PathBuf> {
    let blobs = problem
        .cases
        .iter()
        .flat_map(|case| [&case.input, &case.answer]);
    let makers = blobs.flat_map(|blob| blob.maker()?.file());
    let helpers: BTreeSet<_> = makers
        .map(Path::to_owned)
        .chain(problem.helpers.clone())
        .collect();
    let programs: BTreeSet<_> = problem
        .programs()
        .into_iter()
        .chain(helpers.clone())
        .collect();
    let toolchain = &problem.toolchain;
    let inputs = programs
        .iter()
        .flat_map(|path| toolchain.inputs(path, !helpers.contains(path)));
    inputs.chain(toolchain.paths_read()).collect()
}
