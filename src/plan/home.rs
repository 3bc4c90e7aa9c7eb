//! Finds the settings file and the package that a folder's cases belong to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::files::paths;
use crate::{config, package, process};

/// The cases that share one are one problem.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    /// That of the settings or the package, whichever is nearer, or else the searched one.
    pub folder: PathBuf,
    pub settings: Option<PathBuf>,
    pub package: Option<PathBuf>,
}

impl Home {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.settings.iter().chain(&self.package)
    }

    pub fn is_described(&self) -> bool {
        self.files().next().is_some()
    }
}

#[derive(Default)]
pub struct Homes {
    /// For each folder seen: its settings file, its package, and whether it is a repository's root.
    seen: HashMap<PathBuf, (Option<PathBuf>, Option<PathBuf>, bool)>,
    pub warnings: Vec<String>,
}

impl Homes {
    /// `searched` is the folder that the user named, at or above `folder`.
    pub fn of(&mut self, folder: &Path, searched: &Path) -> Home {
        let mut home = Home {
            folder: searched.to_owned(),
            settings: None,
            package: None,
        };
        for ancestor in folder.ancestors() {
            let (settings, package, is_root) = self
                .seen
                .entry(ancestor.to_owned())
                .or_insert_with(|| look_in(ancestor))
                .clone();
            let mut trusted = |file: &PathBuf| ancestor.starts_with(searched) || self.is_own(file);
            let was_described = home.is_described();
            home.settings = home.settings.or_else(|| settings.filter(&mut trusted));
            home.package = home.package.or_else(|| package.filter(&mut trusted));
            if home.is_described() && !was_described {
                ancestor.clone_into(&mut home.folder);
            }
            if is_root {
                break;
            }
        }
        home
    }

    /// Such a file can name programs to run, and anyone can put one in a shared folder such as `/tmp`.
    fn is_own(&mut self, file: &Path) -> bool {
        let warning = format!(
            "{} was skipped, since another user owns it; name its folder to use it",
            paths::name(file)
        );
        let is_own = process::is_own(file);
        if !is_own && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        is_own
    }
}

fn look_in(folder: &Path) -> (Option<PathBuf>, Option<PathBuf>, bool) {
    let settings =
        Some(folder.join(config::FILE_NAME)).filter(|file| file.symlink_metadata().is_ok());
    (
        settings,
        package::manifest_in(folder),
        [".git", ".hg", ".jj"]
            .iter()
            .any(|name| folder.join(name).exists()),
    )
}
