//! Lays a problem's sources of settings over each other: the flags, the nearest file, the package,
//! and the defaults.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::locator::ProblemFiles;
use super::provenance::Provenance;
use super::request::Purpose;
use crate::compare::Mode;
use crate::config::{self, Allowed, ProblemChoice, ProtocolName, Settings};
use crate::files::paths;
use crate::note::{Feature, Note, Notes};
use crate::package::{self, MissingProgram, Package, Submission};

pub struct Layers<'a> {
    /// This is the name of the problem.
    pub name: String,
    pub folder: PathBuf,
    pub flags: &'a Settings,
    pub merged: Settings,
    /// What the flags allow, and what the settings do.
    pub allowed: Vec<Allowed>,
    /// This is the folder of the nearest settings file.
    pub settings_folder: PathBuf,
    /// The shell lines among the solutions run here.
    pub commands_folder: PathBuf,
    /// Whether a settings file or a package describes the problem.
    pub is_described: bool,
    pub package: Option<Package>,
    pub provenance: Vec<Provenance>,
}

/// Whether Snake fills the roles that are left open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SnakesPart {
    Chosen,
    /// Nothing describes another problem, so the cases are taken for games.
    Assumed,
    Aside,
}

impl<'a> Layers<'a> {
    pub fn read(files: &ProblemFiles, flags: &'a Settings) -> Result<Self> {
        let mut provenance = Vec::new();
        let mut from_file = Settings::default();
        let mut settings_folder = std::env::current_dir()?;
        if let Some(path) = &files.settings {
            from_file = config::read(path)?;
            settings_folder = path.parent().unwrap_or(path).to_owned();
            provenance.push(Provenance::of(path, &from_file));
        }
        let package = files.manifest.as_deref().map(package::read).transpose()?;
        let mut from_package = Settings::default();
        if let Some(package) = &package {
            from_package = package.settings.clone();
            provenance.push(Provenance::of(&package.manifest, &from_package));
        }
        let mut defaults = read_defaults(files, &mut provenance)?;
        // A package has its own way of comparing, its streams and its time, even where it only
        // implies them.
        if let Some(package) = &package {
            defaults.forget_comparing();
            defaults.forget_files();
            defaults
                .time_limit
                .take_if(|_| package.derivation.is_some());
        }
        let stated = from_file.allow.as_ref().or(defaults.allow.as_ref());
        let allowed = flags
            .allow
            .iter()
            .chain(stated)
            .flatten()
            .cloned()
            .collect();
        let own = flags.clone().over(from_file).over(from_package);
        let merged = own.over_defaults(defaults);
        let layers = Self {
            name: paths::name(&files.folder),
            folder: files.folder.clone(),
            flags,
            merged,
            allowed,
            commands_folder: match flags.command {
                Some(_) => std::env::current_dir()?,
                None => settings_folder.clone(),
            },
            settings_folder,
            is_described: files.exist(),
            package,
            provenance,
        };
        layers.check_missing_programs()?;
        check_agreement(&layers.merged)
            .with_context(|| format!("the settings for {} disagree", layers.name))?;
        Ok(layers)
    }

    pub fn without_package(&self) -> Self {
        Self {
            name: self.name.clone(),
            folder: self.folder.clone(),
            merged: self.merged.clone(),
            allowed: self.allowed.clone(),
            settings_folder: self.settings_folder.clone(),
            commands_folder: self.commands_folder.clone(),
            package: None,
            provenance: self.provenance.clone(),
            ..*self
        }
    }

    pub fn snakes_part(&self) -> SnakesPart {
        let is_other_problem = self.package.is_some()
            || self.merged.input_format.is_some()
            || self.merged.helpers().next().is_some();
        match self.merged.problem {
            Some(ProblemChoice::Builtin) => SnakesPart::Chosen,
            None if !is_other_problem => SnakesPart::Assumed,
            _ => SnakesPart::Aside,
        }
    }

    /// Files further up are not inherited, but the built-in solver must not stand in for a solution
    /// that one of them names.
    pub fn take_farther_solutions(&mut self, files: &ProblemFiles) -> Result<()> {
        let has_solutions = self.merged.names_solutions() || !self.submissions().is_empty();
        if has_solutions || self.snakes_part() == SnakesPart::Aside {
            return Ok(());
        }
        for path in &files.farther_settings {
            let Settings {
                solution, command, ..
            } = config::read(path)?;
            let named = Settings {
                solution,
                command,
                ..Settings::default()
            };
            if named.names_solutions() {
                self.provenance.push(Provenance::of(path, &named));
                self.commands_folder = path.parent().unwrap_or(path).to_owned();
                self.merged = named.over(self.merged.clone());
                break;
            }
        }
        Ok(())
    }

    pub fn submissions(&self) -> &[Submission] {
        self.package
            .as_ref()
            .map_or(&[], |package| &package.submissions)
    }

    /// Fails if the package cannot be judged from these paths. `validate` goes on, with a note.
    pub fn check_refusal(&self, scopes: &[PathBuf], purpose: Purpose, notes: &Notes) -> Result<()> {
        let Some(refusal) = self
            .package
            .as_ref()
            .and_then(|package| package.refusal.as_ref())
        else {
            return Ok(());
        };
        let is_overruled =
            refusal.yields && (self.merged.problem.is_some() || self.merged.checker.is_some());
        let is_reached = refusal
            .only_for
            .iter()
            .all(|folder| scopes.iter().any(|scope| folder.starts_with(scope)));
        if is_overruled || !is_reached || purpose == Purpose::Solve {
            return Ok(());
        }
        if purpose != Purpose::Validate {
            bail!(
                "nothing is judged in {}, since {}",
                self.name,
                refusal.reason
            );
        }
        notes.add(Note::Unsupported {
            package: self.name.clone(),
            feature: Feature::Judging(refusal.reason.clone()),
        });
        Ok(())
    }

    fn check_missing_programs(&self) -> Result<()> {
        for MissingProgram { key, reason } in
            self.package.iter().flat_map(|package| &package.missing)
        {
            if !self.merged.helpers().any(|(supplied, _)| supplied == *key) {
                bail!(
                    "{}: the package needs its {key}, but {reason}; get the whole package, \
                     or name one with --{key}",
                    self.name
                );
            }
        }
        Ok(())
    }
}

/// Lays the `[defaults]` tables and the user's file over each other, and adds each to `provenance`.
pub fn read_defaults(files: &ProblemFiles, provenance: &mut Vec<Provenance>) -> Result<Settings> {
    let mut merged = Settings::default();
    for path in &files.defaults {
        let defaults = config::read_defaults(path)?;
        provenance.push(Provenance::of_defaults(path, &defaults));
        merged = merged.over_defaults(defaults);
    }
    if let Some(path) = config::users_file() {
        let defaults = config::read_users_file(&path)?;
        provenance.push(Provenance::of_defaults(&path, &defaults));
        merged = merged.over_defaults(defaults);
    }
    Ok(merged)
}

/// Two keys may come from different layers, so only the merged settings can be checked.
fn check_agreement(settings: &Settings) -> Result<()> {
    if settings.compare == Some(Mode::Exact) && settings.has_tolerance() {
        bail!("`compare = exact` allows no tolerance; use lines or tokens");
    }
    if settings.input_file.is_some() && settings.input_file == settings.output_file {
        bail!("--input-file and --output-file are the same; give each its own name");
    }
    if settings.interactor.is_none() {
        return Ok(());
    }
    if settings.input_file.is_some() || settings.output_file.is_some() {
        bail!(
            "an interactor talks through standard input and output; \
             drop --input-file and --output-file"
        );
    }
    if settings.protocol == Some(ProtocolName::Cms) {
        bail!("CMS's interactors are not supported; use --protocol testlib or kattis");
    }
    if settings.protocol == Some(ProtocolName::Kattis) && settings.checker.is_some() {
        bail!("a Kattis interactor gives the verdict itself; drop the checker");
    }
    Ok(())
}
