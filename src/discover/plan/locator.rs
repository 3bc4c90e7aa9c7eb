//! Finds the settings files and the package that a folder's cases belong to.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};

use crate::base::files::{mounts, paths};
use crate::discover::companion::cargo_compete;
use crate::discover::misnamed;
use crate::discover::package::{self, Manifest};
use crate::discover::scan::{REPOSITORY_STORES, Scan, is_repository};
use crate::exec::process;
use crate::model::config::{self, Settings, SettingsFile, atcoder_tools};
use crate::model::omission::{Omission, Reason};

/// The files that apply to a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProblemFiles {
    /// Every settings file in and above the folder, the nearest first.
    pub settings: Vec<PathBuf>,
    /// The nearest of them that has more than `[defaults]`.
    pub own_settings: Option<PathBuf>,
    pub manifest: Option<Manifest>,
    /// The folder of the nearest of all these files.
    pub folder: Option<PathBuf>,
}

impl ProblemFiles {
    pub fn describe_problem(&self) -> bool {
        self.own_settings.is_some() || self.manifest.is_some()
    }

    /// Adds the settings file of `folder`, to which `theirs` apply. It comes after the own settings, and before
    /// the files above both.
    pub fn with_kept(&self, theirs: &Self, folder: &Path) -> Self {
        let mut files = self.clone();
        let is_new =
            |file: &&PathBuf| file.parent() == Some(folder) && !self.settings.contains(file);
        if theirs.manifest.is_none() {
            let is_first = |file: &PathBuf| {
                self.own_settings.as_ref() == Some(file) || !theirs.settings.contains(file)
            };
            let place = self
                .settings
                .iter()
                .rposition(is_first)
                .map_or(0, |last| last + 1);
            let new = theirs.settings.iter().filter(is_new).cloned();
            files.settings.splice(place..place, new);
            let own = theirs.own_settings.as_ref().filter(is_new);
            files.own_settings = files.own_settings.or(own.cloned());
        }
        files
    }

    /// Returns its manifest, if that is in a format that is read.
    pub fn package(&self) -> Option<&Manifest> {
        self.manifest
            .as_ref()
            .filter(|manifest| manifest.unread.is_none())
    }

    /// Whether `folder` itself holds the settings of a problem, or is a package.
    pub fn describe_problem_in(&self, folder: &Path) -> bool {
        self.own_settings
            .as_ref()
            .is_some_and(|file| file.parent() == Some(folder))
            || self
                .manifest
                .as_ref()
                .is_some_and(|manifest| manifest.root == folder)
    }
}

#[derive(Default)]
pub struct Locator {
    /// The user named these folders, so a file in one is used whoever owns it.
    pub trusted: Vec<PathBuf>,
    folders: RefCell<HashMap<PathBuf, Rc<ProblemFiles>>>,
    settings: RefCell<HashMap<PathBuf, Result<Rc<SettingsFile>, String>>>,
    /// The files that look as if they applied to their folder, and do not.
    unused: RefCell<HashMap<PathBuf, Vec<Omission>>>,
}

impl Locator {
    pub fn read(&self, file: &Path) -> Result<Rc<SettingsFile>> {
        let read = || {
            config::read(file)
                .map(Rc::new)
                .map_err(|error| format!("{error:#}"))
        };
        let mut known = self.settings.borrow_mut();
        let settings = known.entry(file.to_owned()).or_insert_with(read);
        settings.clone().map_err(|error| anyhow!(error))
    }

    /// Whether the problem has settings of its own, and they pass the test.
    pub fn states(&self, files: &ProblemFiles, test: impl Fn(&Settings) -> bool) -> bool {
        let mut read = files.own_settings.iter().flat_map(|file| self.read(file));
        read.any(|file| test(&file.own))
    }

    pub fn names_solutions(&self, file: &Path) -> bool {
        self.read(file).is_ok_and(|file| file.own.names_solutions())
    }

    /// `scan` only saves looking for files in the folders that it has listed.
    pub fn files_for(&self, folder: &Path, scan: &Scan) -> Rc<ProblemFiles> {
        if let Some(known) = self.folders.borrow().get(folder) {
            return known.clone();
        }
        let is_of_interest = |name: &OsStr| {
            name == config::FILE_NAME
                || name == atcoder_tools::FILE_NAME
                || package::is_marker(name)
                || REPOSITORY_STORES.iter().any(|store| name == *store)
                || misnamed::right_name(name).is_some()
        };
        let is_plain = scan
            .get(folder)
            .is_some_and(|listed| listed.error.is_none() && !listed.names().any(is_of_interest));
        let above = mounts::ancestors(folder)
            .nth(1)
            .filter(|_| is_plain || !is_repository(folder));
        let mut files = above
            .map(|above| self.files_for(&above, scan))
            .unwrap_or_default();
        if folder.is_symlink() && files.manifest.is_none() {
            files = Rc::new(self.with_files_of_target(folder, (*files).clone(), scan));
        }
        if let Some(suite) = cargo_compete::suite_of(folder) {
            files = Rc::new(self.with_suite(&suite, folder, (*files).clone()));
        }
        if !is_plain {
            files = Rc::new(self.with_files_in(folder, (*files).clone(), scan));
        }
        self.folders
            .borrow_mut()
            .insert(folder.to_owned(), files.clone());
        files
    }

    /// The files above the target of a link apply too, after those on the way to the link.
    fn with_files_of_target(
        &self,
        link: &Path,
        mut files: ProblemFiles,
        scan: &Scan,
    ) -> ProblemFiles {
        let target = link.canonicalize().ok().filter(|real| !is_repository(real));
        let Some(above) = target.as_deref().and_then(Path::parent) else {
            return files;
        };
        let theirs = (*self.files_for(above, scan)).clone();
        files
            .settings
            .retain(|file| !theirs.settings.contains(file));
        let nearer = files
            .own_settings
            .filter(|file| files.settings.contains(file));
        if nearer.is_none() && theirs.own_settings.is_some() {
            files.folder = theirs.folder;
        }
        files.own_settings = nearer.or(theirs.own_settings);
        files.settings.extend(theirs.settings);
        let mut unused = self.unused_above(above, scan);
        unused.extend(
            theirs
                .manifest
                .filter(|_| package::manifest_in(link).is_none())
                .map(|manifest| {
                    let fault = format!(
                        "is not used, since {} is only a link into its package",
                        paths::name(link)
                    );
                    let remedy = "name that link and the solution";
                    Omission::new(Reason::UnusedSettings, &manifest.file, fault, remedy)
                }),
        );
        self.unused.borrow_mut().insert(link.to_owned(), unused);
        files
    }

    /// A suite that cannot be read stands as the settings file itself, so that it is an error.
    fn with_suite(&self, suite: &Path, folder: &Path, mut files: ProblemFiles) -> ProblemFiles {
        let file =
            cargo_compete::mount(suite).map_or(suite.into(), |own| own.join(config::FILE_NAME));
        self.add_settings(&mut files, file, folder);
        files
    }

    /// A file that cannot be read is taken to describe a problem, so that its fault is shown.
    fn add_settings(&self, files: &mut ProblemFiles, file: PathBuf, folder: &Path) {
        if self.read(&file).map_or(true, |read| read.describes_problem) {
            files.own_settings = Some(file.clone());
        }
        files.settings.insert(0, file);
        files.folder = Some(folder.to_owned());
    }

    fn with_files_in(&self, folder: &Path, mut files: ProblemFiles, scan: &Scan) -> ProblemFiles {
        let mut unused = Vec::new();
        let mut leave_out = |file: &Path, fault: &str, remedy: &str| {
            unused.push(Omission::new(Reason::UnusedSettings, file, fault, remedy));
        };
        let names: Vec<_> = match scan.get(folder) {
            Some(listed) => listed.names().map(OsStr::to_owned).collect(),
            None => folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.file_name())
                .collect(),
        };
        for name in names {
            let file = folder.join(name);
            if let Some(remedy) = misnamed::remedy(&file) {
                leave_out(&file, "is not used", &remedy);
            }
        }
        const STRANGERS: &str = "is not used, since another user owns it";
        match package::manifest_in(folder) {
            Some(manifest) if !self.trusts(&manifest.file) => {
                leave_out(&manifest.file, STRANGERS, "name its folder")
            }
            Some(manifest) => {
                (files.manifest, files.folder) = (Some(manifest), Some(folder.to_owned()))
            }
            None => {}
        }
        let metadata = folder.join(atcoder_tools::FILE_NAME);
        if files.package().is_none() && atcoder_tools::is_own(&metadata) {
            self.add_settings(&mut files, metadata, folder);
        }
        let file = folder.join(config::FILE_NAME);
        if file.symlink_metadata().is_ok() {
            if !self.trusts(&file) {
                leave_out(&file, STRANGERS, "name its folder");
            } else if files.package().is_some_and(|own| own.root != folder) {
                let fault = "is not used, since a package is judged as a whole";
                leave_out(&file, fault, "move it up beside the package's manifest");
            } else {
                self.add_settings(&mut files, file, folder);
            }
        }
        unused.extend(
            files
                .manifest
                .is_none()
                .then(|| package::unused_manifest_in(folder))
                .flatten(),
        );
        let mut all = self.unused.borrow_mut();
        all.entry(folder.to_owned()).or_default().extend(unused);
        files
    }

    /// Such a file can name programs to run, and anyone can put one in a shared folder such as `/tmp`.
    pub fn trusts(&self, file: &Path) -> bool {
        process::is_own(file) || self.trusted.iter().any(|folder| file.starts_with(folder))
    }

    /// Lists the unused files in and above a folder.
    pub fn unused_above(&self, folder: &Path, scan: &Scan) -> Vec<Omission> {
        self.files_for(folder, scan);
        let unused = self.unused.borrow();
        mounts::ancestors(folder)
            .flat_map(|above| unused.get(&above).cloned())
            .flatten()
            .collect()
    }

    /// Returns the real path of a folder if a link leads from it into a package, which lists its cases by
    /// their real paths. Any other folder stays as it is.
    pub fn within_package(&self, folder: &Path) -> PathBuf {
        let has_manifest =
            |folder: &Path| self.files_for(folder, &Scan::default()).manifest.is_some();
        let is_linked = folder.ancestors().any(Path::is_symlink) && !has_manifest(folder);
        let real = is_linked.then(|| folder.canonicalize().ok()).flatten();
        real.filter(|real| has_manifest(real))
            .unwrap_or(folder.to_owned())
    }
}
