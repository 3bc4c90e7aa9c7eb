//! Finds the settings file and the package that a folder's cases belong to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::config::{self, Outline};
use crate::files::{mounts, paths};
use crate::note::{Note, Notes};
use crate::{package, process};

/// The files that describe a problem. The cases that share them are one problem.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProblemFiles {
    /// This is the folder of the nearer of the two files, or else the one that was searched.
    pub folder: PathBuf,
    pub settings: Option<PathBuf>,
    pub manifest: Option<PathBuf>,
    /// These lie above the nearest settings file, and the nearest of them comes first.
    pub farther_settings: Vec<PathBuf>,
    /// These have a `[defaults]` table, and the nearest of them comes first.
    pub defaults: Vec<PathBuf>,
}

impl ProblemFiles {
    pub fn none(folder: PathBuf) -> Self {
        Self {
            folder,
            settings: None,
            manifest: None,
            farther_settings: Vec::new(),
            defaults: Vec::new(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.settings
            .iter()
            .chain(&self.manifest)
            .chain(&self.farther_settings)
            .chain(&self.defaults)
    }

    pub fn exist(&self) -> bool {
        self.settings.is_some() || self.manifest.is_some()
    }
}

/// What one folder itself holds.
#[derive(Clone)]
struct Listing {
    settings: Option<(PathBuf, Outline)>,
    manifest: Option<PathBuf>,
    unused: Vec<Note>,
    is_repository_root: bool,
}

impl Listing {
    fn of(folder: &Path) -> Self {
        Self {
            settings: settings_in(folder),
            manifest: package::manifest_in(folder),
            unused: misnamed_in(folder)
                .chain(package::unused_manifest_in(folder))
                .collect(),
            is_repository_root: [".git", ".hg", ".jj"]
                .iter()
                .any(|name| folder.join(name).exists()),
        }
    }
}

fn settings_in(folder: &Path) -> Option<(PathBuf, Outline)> {
    let file = folder.join(config::FILE_NAME);
    file.symlink_metadata().ok()?;
    let outline = Outline::of(&file);
    Some((file, outline))
}

/// Names the files that were meant to describe a problem, as editors and habit misname them.
fn misnamed_in(folder: &Path) -> impl Iterator<Item = Note> {
    const SLIPS: [(&str, &str); 10] = [
        ("casecheck.toml.txt", "casecheck.toml"),
        (".casecheck.toml", "casecheck.toml"),
        ("Casecheck.toml", "casecheck.toml"),
        ("problem.yml", "problem.yaml"),
        ("Problem.yaml", "problem.yaml"),
        ("problem.yaml.txt", "problem.yaml"),
        ("Problem.xml", "problem.xml"),
        ("problem.xml.txt", "problem.xml"),
        ("testdata.yml", "testdata.yaml"),
        ("test_group.yml", "test_group.yaml"),
    ];
    let is_made =
        |(wrong, right): &(&str, &str)| folder.join(wrong).exists() && !folder.join(right).exists();
    SLIPS
        .into_iter()
        .filter(is_made)
        .map(|(wrong, right)| Note::Misnamed {
            file: paths::name(&folder.join(wrong)),
            right,
        })
}

pub struct Locator<'a> {
    seen: HashMap<PathBuf, Listing>,
    pub notes: &'a Notes,
}

impl<'a> Locator<'a> {
    pub fn new(notes: &'a Notes) -> Self {
        Self {
            seen: HashMap::new(),
            notes,
        }
    }

    /// `searched` is the folder that the user named, at or above `folder`.
    pub fn files_for(&mut self, folder: &Path, searched: &Path) -> ProblemFiles {
        let mut files = ProblemFiles::none(searched.to_owned());
        for ancestor in mounts::ancestors(folder) {
            let ancestor = ancestor.as_path();
            let listing = self
                .seen
                .entry(ancestor.to_owned())
                .or_insert_with(|| Listing::of(ancestor))
                .clone();
            let is_trusted = |file: &PathBuf| ancestor.starts_with(searched) || self.is_own(file);
            let were_found = files.exist();
            let settings = listing.settings.filter(|(file, _)| is_trusted(file));
            if let Some((file, outline)) = settings
                .as_ref()
                .filter(|(_, outline)| outline.describes_problem)
            {
                self.add_settings(&mut files, file, *outline);
            }
            if files.manifest.is_none() {
                self.notes.add_all(&listing.unused);
            }
            files.manifest = files
                .manifest
                .or_else(|| listing.manifest.filter(is_trusted));
            // Defaults reach the problems in and below their folder, and no problem above it.
            if files.exist() && !were_found {
                files.folder = ancestor.to_owned();
                files.defaults.clear();
            }
            if let Some((file, _)) = settings.filter(|(_, outline)| outline.has_defaults) {
                if !files.exist() && files.defaults.is_empty() && ancestor.starts_with(searched) {
                    files.folder = ancestor.to_owned();
                }
                files.defaults.push(file);
            }
            if listing.is_repository_root {
                break;
            }
        }
        files
    }

    fn add_settings(&self, files: &mut ProblemFiles, file: &Path, outline: Outline) {
        if files.settings.is_none() {
            files.settings = Some(file.to_owned());
            return;
        }
        files.farther_settings.push(file.to_owned());
        if outline.has_languages {
            self.notes.add(Note::UnusedLanguages(paths::name(file)));
        }
    }

    /// Gives the real path of a folder that is reached through a link, if only there is it part of a
    /// problem that some file describes. It would otherwise lose its limits and its checker.
    pub fn described_target(&mut self, folder: &Path) -> Option<PathBuf> {
        let is_linked = folder.is_dir() && folder.ancestors().any(Path::is_symlink);
        let real = folder.canonicalize().ok().filter(|_| is_linked)?;
        let is_lost =
            !self.files_for(folder, folder).exist() && self.files_for(&real, &real).exist();
        is_lost.then_some(real)
    }

    /// Such a file can name programs to run, and anyone can put one in a shared folder such as
    /// `/tmp`.
    fn is_own(&self, file: &Path) -> bool {
        let is_own = process::is_own(file);
        if !is_own {
            self.notes.add(Note::StrangersFile {
                file: paths::name(file),
            });
        }
        is_own
    }
}

/// Whether the folder itself has the settings of a problem, or is a package.
pub fn is_described(folder: &Path) -> bool {
    let has_settings = settings_in(folder).is_some_and(|(_, outline)| outline.describes_problem);
    has_settings || package::manifest_in(folder).is_some()
}
