//! Problem packages, which bring their own limits, programs and expectations.
//!
//! Each format has a reader, and all of them give the same description.

mod cms;
mod description;
mod dmoj;
mod kattis;
mod library_checker;
mod listing;
mod polygon;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use description::{
    Demand, Derivation, Judging, MissingProgram, NewCases, Package, Passes, Probe, Submission,
    Tests, UnknownKey,
};

use crate::files::paths;
use crate::note::Note;

struct Format {
    manifest_in: fn(&Path) -> Option<PathBuf>,
    /// This takes the package's folder and its manifest.
    read: fn(&Path, &Path) -> Result<Package>,
}

/// Of several manifests in one folder, the first counts.
const FORMATS: [Format; 5] = [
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
    Format {
        manifest_in: dmoj::manifest_in,
        read: dmoj::read,
    },
];

/// Finds the file that makes `folder` a package, if it is one.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    FORMATS
        .iter()
        .find_map(|format| (format.manifest_in)(folder))
}

/// Names a file in `folder` that is called like a manifest, and is not taken for one.
pub fn unused_manifest_in(folder: &Path) -> Option<Note> {
    let used = manifest_in(folder);
    let reasons = [
        ("problem.yaml", "there is no folder `data` beside it"),
        (
            "problem.xml",
            if used
                .as_ref()
                .is_some_and(|file| file.ends_with("problem.yaml"))
            {
                "problem.yaml lies beside it"
            } else {
                "it has no <judging>, as Polygon's has"
            },
        ),
    ];
    reasons.into_iter().find_map(|(name, reason)| {
        let file = folder.join(name);
        (file.exists() && used.as_ref() != Some(&file)).then(|| Note::UnusedManifest {
            file: paths::name(&file),
            reason,
        })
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
    package.with_context(|| format!("in {}", paths::name(manifest)))
}
