//! Lays a problem's sources of settings over each other: the flags, the nearest file, the package,
//! and what is inherited.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::locator::{Locator, ProblemFiles};
use crate::base::files::mounts;
use crate::discover::package::{self, MissingProgram, Package};
use crate::model::config::{self, Allowed, Provenance, Settings};

pub struct Layers {
    pub merged: Settings,
    /// The same without what is inherited.
    pub stated: Settings,
    /// What the flags allow, and what the settings do.
    pub allowed: Vec<Allowed>,
    pub package: Option<Package>,
    pub provenance: Vec<Provenance>,
}

impl Layers {
    /// `name` is that of the problem.
    pub fn read(
        name: &str,
        files: &ProblemFiles,
        flags: &Settings,
        locator: &Locator,
    ) -> Result<Self> {
        let manifest = files.package();
        let package = manifest
            .map(|manifest| package::read(&manifest.file))
            .transpose()?;
        let layers = Self::with_package(package, files, flags, locator)?;
        for MissingProgram { key, reason } in
            layers.package.iter().flat_map(|package| &package.missing)
        {
            if !layers
                .merged
                .helpers()
                .any(|(supplied, _)| supplied == *key)
            {
                bail!(
                    "{name}: the package needs its {key}, but {reason}; get the whole package, \
                     or name one with --{key}"
                );
            }
        }
        config::check_agreement(&layers.merged)
            .with_context(|| format!("the settings for {name} disagree"))?;
        Ok(layers)
    }

    pub fn with_package(
        package: Option<Package>,
        files: &ProblemFiles,
        flags: &Settings,
        locator: &Locator,
    ) -> Result<Self> {
        let mut provenance = Vec::new();
        let mut own = Settings::default();
        if let Some(path) = &files.own_settings {
            own = locator.read(path)?.own.clone();
            provenance.push(Provenance::of(path, &own));
        }
        if let Some(package) = &package {
            provenance.push(Provenance::of(&package.manifest, &package.settings));
            own = own.over(package.settings.clone());
        } else if let Some(nearest) = &files.own_settings {
            // The user's keys outrank what another tool keeps. Otherwise the nearest value of a key
            // wins, even if that is only a default.
            let is_users = |path: &&PathBuf| mounts::original(path).ends_with(config::FILE_NAME);
            let of_user = files.settings.iter().filter(is_users);
            let mut above = of_user.flat_map(|path| locator.read(path).ok()?.own.inheritable());
            if let Some(limits) = above.next().filter(|_| !is_users(&nearest)) {
                own = own.over(limits);
            }
            let nearer = Vec::from_iter(files.settings.iter().take_while(|path| *path != nearest));
            for path in nearer.into_iter().filter(is_users).rev() {
                let defaults = locator.read(path)?.defaults.clone();
                own = defaults.unwrap_or_default().over_defaults(own);
            }
        }
        let mut inherited = inherited(files, locator, &mut provenance)?;
        // A package has its own way of comparing, its streams and its time, even where it only
        // implies them.
        if let Some(package) = &package {
            inherited.forget_comparing();
            inherited.forget_files();
            inherited
                .time_limit
                .take_if(|_| package.derivation.is_some());
        }
        let allowed = own.allow.as_ref().or(inherited.allow.as_ref());
        let allowed = flags
            .allow
            .iter()
            .chain(allowed)
            .flatten()
            .cloned()
            .collect();
        let stated = flags.clone().over(own);
        Ok(Self {
            allowed,
            merged: stated.clone().over_defaults(inherited),
            stated,
            package,
            provenance,
        })
    }
}

/// Each file hands down its limits, its languages and its `[defaults]`. The user's own file comes last.
fn inherited(
    files: &ProblemFiles,
    locator: &Locator,
    provenance: &mut Vec<Provenance>,
) -> Result<Settings> {
    let mut merged = Settings::default();
    for path in &files.settings {
        let file = locator.read(path)?;
        let is_own = files.own_settings.as_ref() == Some(path);
        if let Some(limits) = file.own.inheritable().filter(|_| !is_own) {
            provenance.push(Provenance::of(path, &limits));
            merged = merged.over_defaults(limits);
        }
        if let Some(defaults) = &file.defaults {
            provenance.push(Provenance::of_defaults(path, defaults));
            merged = merged.over_defaults(defaults.clone());
        }
    }
    if let Some(path) = config::users_file() {
        let defaults = config::read_users_file(&path)?;
        provenance.push(Provenance::of_defaults(&path, &defaults));
        merged = merged.over_defaults(defaults);
    }
    Ok(merged)
}
