//! Problem packages, which bring their own limits, programs and expectations.
//!
//! Each format has a reader, and all of them give the same description.

mod description;
mod kattis;
mod polygon;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use description::{
    Derivation, MissingProgram, NewCases, Package, Submission, Tests, UnknownKey,
};

use crate::files::paths;
use crate::note::Note;

/// Finds the file that makes `folder` a package, if it is one.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    kattis::manifest_in(folder).or_else(|| polygon::manifest_in(folder))
}

/// Names a file in `folder` that is called like a manifest, and is not taken for one.
pub fn unused_manifest_in(folder: &Path) -> Option<Note> {
    let used = manifest_in(folder);
    let reasons = [
        ("problem.yaml", "there is no folder `data` beside it"),
        (
            "problem.xml",
            if used.is_some() {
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
    let package = match paths::extension(manifest).as_str() {
        "xml" => polygon::read(root, manifest),
        _ => kattis::read(root, manifest),
    };
    package.with_context(|| format!("in {}", paths::name(manifest)))
}
