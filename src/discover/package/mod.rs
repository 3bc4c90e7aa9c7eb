//! Problem packages, which bring their own limits, programs and expectations.
//!
//! Each format has a reader, and all of them give the same description.

mod cms;
pub mod contest;
mod description;
mod kattis;
mod keys;
mod library_checker;
mod listing;
mod polygon;
mod unread;
mod unused_helpers;
pub(super) mod yaml;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use description::{MissingProgram, Package, Submission, child_towards};

use crate::base::files::paths;
use crate::model::omission::{Concern, Omission, Reason};

const KATTIS_FILE: &str = "problem.yaml";
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const TIME_LIMIT_FILE: &str = ".timelimit";

struct Format {
    manifest_in: fn(&Path) -> Option<PathBuf>,
    /// Takes the package's folder and its manifest.
    read: fn(&Path, &Path) -> Result<Package>,
}

/// Of several manifests in one folder, the first counts.
const FORMATS: [Format; 4] = [
    Format {
        manifest_in: kattis::manifest_in,
        read: kattis::read,
    },
    Format {
        manifest_in: polygon::manifest_in,
        read: polygon::read,
    },
    Format {
        manifest_in: cms::manifest_in,
        read: cms::read,
    },
    Format {
        manifest_in: library_checker::manifest_in,
        read: library_checker::read,
    },
];

/// The file that makes a folder a package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Manifest {
    pub root: PathBuf,
    pub file: PathBuf,
    /// Why the package is not judged, if its format is not read.
    pub unread: Option<Omission>,
}

/// Whether a file of this name may be the manifest of a format that is read.
pub fn is_manifest(name: &OsStr) -> bool {
    let read = [
        KATTIS_FILE,
        "problem.xml",
        "task.yaml",
        "task.yml",
        "task.yaml.orig",
        "info.toml",
    ];
    read.iter().any(|manifest| name == *manifest)
}

/// Whether a file or a folder of this name may make the folder that holds it a package.
pub fn is_marker(name: &OsStr) -> bool {
    let mut others = unread::markers().chain([DOMJUDGE_FILE, TIME_LIMIT_FILE, "generators"]);
    is_manifest(name) || others.any(|marker| name == marker)
}

pub fn manifest_in(folder: &Path) -> Option<Manifest> {
    let read = FORMATS
        .iter()
        .find_map(|format| (format.manifest_in)(folder));
    // task-maker writes a `task.yaml` from its `task.toml`, with only a part of what that says.
    let may_be_written = |file: &PathBuf| file.file_stem().is_some_and(|stem| stem == "task");
    let unread = read
        .iter()
        .all(may_be_written)
        .then(|| unread::manifest_in(folder));
    let (file, unread) = match unread.flatten() {
        Some((file, omission)) => (file, Some(omission)),
        None => (read?, None),
    };
    Some(Manifest {
        root: folder.to_owned(),
        file,
        unread,
    })
}

/// Names a part of a CMS task that has no manifest in its folder. Older versions kept that beside the folder.
pub fn task_without_manifest(folder: &Path) -> Option<Omission> {
    let beside = folder.with_added_extension("yaml");
    let (file, fault, remedy) = if cms::is_manifest_of(&beside, folder) {
        (
            beside,
            "is not used, since it lies outside its task",
            "move it into the task's folder as task.yaml",
        )
    } else {
        (
            cms::lists_of_tests(folder).pop()?,
            "is not used, since it lies in no task",
            "put a task.yaml beside its folder",
        )
    };
    manifest_in(folder)
        .is_none()
        .then(|| Omission::new(Reason::UnusedSettings, &file, fault, remedy))
}

/// Names a file that is called like a manifest, in a folder that is no package.
pub fn unused_manifest_in(folder: &Path) -> Option<Omission> {
    let kinds = [
        (
            KATTIS_FILE,
            Reason::NoData,
            "has no folder `data` beside it, so it is not used",
            "get the whole package",
        ),
        (
            "generators/generators.yaml",
            Reason::NoData,
            "is not used, since it lies in no package",
            "put a problem.yaml beside its folder",
        ),
        (
            "problem.xml",
            Reason::UnreadFormat,
            "has no <judging>, as Polygon's has, so it is not used",
            "put its limits into casecheck.toml and remove it",
        ),
        (
            DOMJUDGE_FILE,
            Reason::UnusedSettings,
            "is not used, since it lies in no package",
            "put a problem.yaml beside it and the cases into `data/secret`",
        ),
        (
            TIME_LIMIT_FILE,
            Reason::UnusedSettings,
            "is not used, since it lies in no package",
            "put its limit into casecheck.toml and remove it",
        ),
    ];
    kinds.into_iter().find_map(|(name, reason, fault, remedy)| {
        let file = folder.join(name);
        file.exists()
            .then(|| Omission::new(reason, &file, fault, remedy))
    })
}

pub fn read(manifest: &Path) -> Result<Package> {
    let root = manifest.parent().unwrap_or(manifest);
    let format = FORMATS
        .iter()
        .find(|format| (format.manifest_in)(root).as_deref() == Some(manifest));
    let package = format
        .context("it has changed; run again")
        .and_then(|format| (format.read)(root, manifest));
    let mut package = package.with_context(|| format!("in {}", paths::name(manifest)))?;
    for file in of_other_formats(root, manifest) {
        let fault = format!("is not used, since {} is", paths::name(manifest));
        let remedy = "keep each format in a folder of its own";
        let omission = Omission::new(Reason::UnusedSettings, &file, fault, remedy);
        package.omissions.add(Concern::Everything, omission);
    }
    unused_helpers::add_omissions(&mut package);
    Ok(package)
}

/// Lists the files beside a manifest in which another format would look for its settings.
fn of_other_formats(root: &Path, manifest: &Path) -> BTreeSet<PathBuf> {
    let manifests = FORMATS.iter().flat_map(|format| (format.manifest_in)(root));
    let of_kattis = [KATTIS_FILE, DOMJUDGE_FILE, TIME_LIMIT_FILE].map(|name| root.join(name));
    let of_kattis = of_kattis
        .into_iter()
        .filter(|file| !manifest.ends_with(KATTIS_FILE) && file.exists());
    manifests
        .chain(of_kattis)
        .filter(|file| file != manifest)
        .collect()
}

#[cfg(test)]
mod tests;
