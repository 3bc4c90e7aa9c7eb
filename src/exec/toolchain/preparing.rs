//! Applies a package's build rules to one program, before its language's driver builds it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::assembly::{self, Assembly};
use super::languages::Languages;
use super::package_rules::{PackageBuildRules, ProgramOverrides, folder_of_included};
use super::{scripted, staging};
use crate::base::files::paths;
use crate::exec::cache::Cache;

/// A program as it is to be built.
pub struct Prepared {
    /// A copy in the cache, if the program's files had to be changed.
    pub path: PathBuf,
    pub entry: Option<String>,
}

pub struct Preparation<'a> {
    pub package_rules: &'a PackageBuildRules,
    pub overrides: &'a ProgramOverrides,
    pub languages: &'a Languages,
    pub is_solution: bool,
    /// This is built in place of the text of the main source.
    pub variant: Option<&'a str>,
}

impl Preparation<'_> {
    /// `own_files` lists the program's files, with those that it names.
    pub fn prepare(
        &self,
        path: &Path,
        own_files: impl FnOnce() -> BTreeSet<PathBuf>,
    ) -> Result<Prepared> {
        let PackageBuildRules {
            constants,
            constants_in,
            ..
        } = self.package_rules;
        let mut prepared = Prepared {
            path: path.to_owned(),
            entry: self.overrides.entry.clone(),
        };
        let included = self.included_folders(path);
        let has_constants =
            !constants.0.is_empty() && constants_in.iter().any(|place| path.starts_with(place));
        if included.is_empty() && !has_constants && self.overrides.files.is_empty() {
            return Ok(prepared);
        }

        let folder = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        let files = match &self.overrides.files[..] {
            [] if path.is_dir() => assembly::files_below(path),
            [] => Vec::from_iter(own_files()),
            files => files.to_vec(),
        };
        let mut assembly = Assembly::default();
        assembly.add(folder, files, has_constants.then_some(constants))?;
        if !included.is_empty() {
            prepared.entry = Some(self.entry_among(path, &included)?);
        }
        for source in &included {
            assembly.add(source, assembly::files_below(source), Some(constants))?;
        }
        let is_gathered = !included.is_empty() || !self.overrides.files.is_empty();
        if is_gathered || assembly.is_changed() {
            prepared.path = assembly.write(&Cache::open()?, folder)?;
            if !is_gathered && path.is_file() {
                prepared.path.extend(path.file_name());
            }
        }
        Ok(prepared)
    }

    /// Lists the folders whose files are laid over a solution, with the one that wins last.
    fn included_folders(&self, path: &Path) -> Vec<PathBuf> {
        let root = self
            .package_rules
            .included
            .as_ref()
            .filter(|_| self.is_solution && !scripted::is_scripted(path));
        let Some((root, language)) = root.and_then(|root| Some((root, self.language_of(path)?)))
        else {
            return Vec::new();
        };
        let folders = ["default", folder_of_included(&language)].map(|name| root.join(name));
        folders
            .into_iter()
            .filter(|folder| folder.is_dir())
            .collect()
    }

    fn language_of(&self, path: &Path) -> Option<String> {
        let source = staging::read(path, self.languages, self.overrides.entry.as_deref()).ok()?;
        Some(self.languages.for_file(&source.path)?.name)
    }

    /// An included driver is what runs, if there is one in the solution's language.
    fn entry_among(&self, path: &Path, included: &[PathBuf]) -> Result<String> {
        let own = staging::read(path, self.languages, self.overrides.entry.as_deref())?.path;
        let language = self.language_of(path);
        let is_driver =
            |file: &PathBuf| staging::is_named_main(file) && self.language_of(file) == language;
        let driver = included.iter().rev().find_map(|folder| {
            let drivers = assembly::files_below(folder).into_iter().filter(is_driver);
            let nearest = drivers.min_by_key(|file| file.components().count())?;
            Some(
                nearest
                    .strip_prefix(folder)
                    .ok()?
                    .to_string_lossy()
                    .into_owned(),
            )
        });
        Ok(driver.unwrap_or_else(|| paths::lossless(own.file_name().unwrap_or_default())))
    }
}
