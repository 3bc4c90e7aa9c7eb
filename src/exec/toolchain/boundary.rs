//! Whether a problem's programs are confined, and what is kept from all of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use etcetera::BaseStrategy;

use super::hidden::{CaseFolders, Hidden};
use super::installation;
use crate::base::files::{mounts, paths, temporary};
use crate::exec::cache::{self, Cache};
use crate::exec::process::{self, Confinement, Isolation};
use crate::model::config::Settings;
use crate::model::corpus::{Case, Maker};
use crate::model::note::{Note, Notes};

const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

#[derive(Debug, Default)]
pub struct Boundary {
    pub is_confined: bool,
    /// `--read` names these.
    pub read: Vec<PathBuf>,
    /// The problem is in this folder.
    pub folder: PathBuf,
    pub is_package: bool,
    /// The inputs and the answers.
    case_files: Vec<PathBuf>,
    /// Answers that are made come from these.
    answer_sources: Vec<PathBuf>,
    /// Whether some of the cases are made, and so lie in the cache.
    has_made_cases: bool,
    case_folders: CaseFolders,
    cases: OnceLock<Hidden>,
    shared: OnceLock<Vec<PathBuf>>,
}

/// What one program may read of the user's files.
#[derive(Clone, Debug, Default)]
pub struct OwnFiles {
    /// A folder among these stands for all below it.
    pub paths: BTreeSet<PathBuf>,
    /// All the libraries on `LD_LIBRARY_PATH`, which may be many and large.
    pub linked: BTreeSet<PathBuf>,
    /// Modules are looked for in these folders, so the names in them can be read.
    pub searched: BTreeSet<PathBuf>,
}

impl OwnFiles {
    pub fn of_build(entry: &Path) -> Self {
        Self {
            paths: [entry.to_owned()].into(),
            ..Self::default()
        }
    }
}

impl Boundary {
    /// `cases` is `None` where no program is run, so that a large corpus costs nothing.
    pub fn new(
        settings: &Settings,
        folder: &Path,
        is_package: bool,
        cases: Option<&[Case]>,
        case_folders: CaseFolders,
        notes: &Notes,
    ) -> Result<Self> {
        const NEEDS: &str = "that needs Linux 6.2 or later, with Landlock";
        let read = settings.read.clone().unwrap_or_default();
        if let Some(missing) = read.iter().find(|path| !path.exists()) {
            bail!(
                "--read or `read` names {}, which does not exist; check the path",
                paths::name(missing)
            );
        }
        match settings.confine {
            _ if process::can_confine() => {}
            Some(true) => bail!(
                "programs cannot be confined on this system, since {NEEDS}; drop --confine or `confine`"
            ),
            None if cases.is_some() => {
                let message = format!("programs are not confined here, since {NEEDS}");
                let help = "run only code that you trust; `confine = false` in the settings hides this note";
                notes.add(Note::new("not-confined", message).with_help(help));
            }
            _ => {}
        }
        let cases = cases.unwrap_or_default();
        let answer_source = |case: &Case| match case
            .answer
            .maker()
            .or_else(|| case.rule.as_ref()?[1].as_ref())?
        {
            Maker::Copy(file) => Some(file.clone()),
            Maker::Text(_) => Some(folder.join("generators/generators.yaml")),
            _ => None,
        };
        Ok(Self {
            is_confined: settings.confine.unwrap_or(true) && process::can_confine(),
            read,
            folder: folder.to_owned(),
            is_package,
            case_folders,
            case_files: cases
                .iter()
                .flat_map(|case| [case.input.path(), case.answer.path()])
                .collect(),
            answer_sources: cases.iter().filter_map(answer_source).collect(),
            has_made_cases: cases
                .iter()
                .any(|case| case.has_made_file() || case.rule.is_some()),
            ..Self::default()
        })
    }

    fn cases(&self) -> &Hidden {
        self.cases.get_or_init(|| {
            let mut folders = BTreeMap::<_, HashSet<_>>::new();
            for file in &self.case_files {
                folders
                    .entry(file.parent().unwrap_or(file))
                    .or_default()
                    .insert(file.as_path());
            }
            let mut files: HashSet<_> = self
                .answer_sources
                .iter()
                .flat_map(|file| file.canonicalize())
                .collect();
            if self.has_made_cases {
                files
                    .extend(Cache::of_tests().and_then(|cache| Ok(cache.folder().canonicalize()?)));
            }
            let mut listed = Vec::new();
            for (folder, own) in folders {
                // The cases may be a copy of those in a zip.
                let original = mounts::mounted_from(folder).unwrap_or_default();
                let archive = original.ancestors().find(|path| path.is_file());
                files.extend(archive.and_then(|file| file.canonicalize().ok()));
                let alike = self.case_folders.cases_in(folder, &own);
                let real = folder.canonicalize().unwrap_or_default();
                let is_listed =
                    |file: &Path| alike.contains(&real.join(file.file_name().unwrap_or_default()));
                let rest = own
                    .into_iter()
                    .filter(|file| !is_listed(file) && file.is_file());
                files.extend(rest.flat_map(Path::canonicalize));
                listed.push(alike);
            }
            let mut hidden = Hidden::new(files);
            listed.into_iter().for_each(|alike| hidden.add(alike));
            hidden
        })
    }

    /// Whether a file is an input or an answer, or a link to one.
    pub fn is_case(&self, file: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|real| real.ancestors().any(|path| self.cases().contains(path)))
    }

    /// Returns what may be read of these files and folders, which is all but the cases.
    fn without_cases<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
        let real = paths.into_iter().flat_map(|path| path.canonicalize());
        let parts = real.flat_map(|path| {
            if path.is_dir() {
                own_storage().parts_of(path)
            } else {
                vec![path]
            }
        });
        parts.flat_map(|path| self.cases().parts_of(path)).collect()
    }

    /// The user's work may lie within the system's folders, as it does in `/usr/src/app`.
    fn without_work(&self, installed: Vec<PathBuf>) -> Vec<PathBuf> {
        let places = [
            std::env::current_dir().ok(),
            std::env::home_dir(),
            cache::home().ok(),
            Some(std::env::temp_dir()),
            Some(self.folder.clone()),
        ];
        let real = places
            .iter()
            .flatten()
            .flat_map(|place| place.canonicalize());
        let work = Hidden::new(
            real.filter(|place| !installation::is_system_folder(place))
                .collect(),
        );
        let real = installed.iter().flat_map(|path| path.canonicalize());
        let parts: BTreeSet<_> = real.flat_map(|path| work.parts_of(path)).collect();
        let is_covered = |part: &Path| part.ancestors().skip(1).any(|above| parts.contains(above));
        let largest = parts.iter().filter(|part| !is_covered(part));
        largest
            .flat_map(|part| self.cases().parts_of(part.clone()))
            .collect()
    }

    /// Returns `None` where programs are not confined.
    pub(super) fn for_run(
        &self,
        own: &OwnFiles,
        tools: &[PathBuf],
        has_shared_memory: bool,
    ) -> Option<Arc<Confinement>> {
        if !self.is_confined {
            return None;
        }
        let shared = self
            .shared
            .get_or_init(|| self.without_work(installation::shared()));
        let of_tools = self.without_work(
            tools
                .iter()
                .flat_map(|tool| installation::of_tool(tool))
                .collect(),
        );
        let mut readable = [
            shared.clone(),
            of_tools,
            self.without_cases(own.paths.iter().chain(&own.linked)),
        ]
        .concat();
        let mut listable = Vec::from_iter(own.searched.iter().chain(&self.read).cloned());
        listable.retain(|folder| folder.is_dir());
        readable.sort();
        readable.dedup();
        // A mount there would hide what lies there.
        let is_in_shared_memory = |path: &PathBuf| path.starts_with("/dev/shm");
        let is_in_use = readable
            .iter()
            .chain([&std::env::temp_dir()])
            .any(is_in_shared_memory);
        Some(Arc::new(Confinement {
            readable: as_words(readable),
            listable: as_words(listable),
            writable: DEVICES.map(OsString::from).into(),
            isolation: Isolation::OfRun {
                has_shared_memory: has_shared_memory && !is_in_use,
            },
        }))
    }

    /// A build is kept from the cases alone, since nothing tells what else its tools need. The folders
    /// that it works in must exist by now.
    pub(super) fn for_build(&self) -> Option<Arc<Confinement>> {
        if !self.is_confined {
            return None;
        }
        // Nothing new can be made in a folder above the cases, so these tools get their caches now.
        let is_used = |tool: &str| which::which(tool).is_ok();
        let caches = [("go-build", "go"), ("ccache", "ccache")]
            .into_iter()
            .filter(|(_, tool)| is_used(tool));
        for (name, _) in caches {
            let _ = etcetera::choose_base_strategy()
                .map(|base| fs::create_dir_all(base.cache_dir().join(name)));
        }
        Some(Arc::new(Confinement {
            listable: vec!["/".into()],
            writable: as_words(self.cases().parts_of("/".into())),
            ..Confinement::default()
        }))
    }
}

/// The cache holds made answers, and a run's temporary folder holds a checker's copies of answers.
fn own_storage() -> Hidden {
    let places = cache::home().into_iter().chain(temporary::roots());
    let mut paths: HashSet<_> = places.flat_map(|place| place.canonicalize()).collect();
    // This stands for the temporary folders that are yet to be made.
    paths.extend(
        std::env::temp_dir()
            .canonicalize()
            .map(|folder| folder.join("casecheck-")),
    );
    Hidden::new(paths)
}

fn as_words(paths: Vec<PathBuf>) -> Vec<OsString> {
    paths.into_iter().map(OsString::from).collect()
}
