//! Problem packages, which bring their own limits, programs and expectations.
//!
//! Each format has a reader, and all of them give the same description.

mod description;
mod kattis;
mod polygon;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use description::{Derivation, MissingProgram, NewCases, Package, Submission, Tests};

use crate::files::paths;

/// Finds the file that makes `folder` a package, if it is one.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    kattis::manifest_in(folder).or_else(|| polygon::manifest_in(folder))
}

pub fn read(manifest: &Path) -> Result<Package> {
    let root = manifest.parent().unwrap_or(manifest);
    let package = match paths::extension(manifest).as_str() {
        "xml" => polygon::read(root, manifest),
        _ => kattis::read(root, manifest),
    };
    package.with_context(|| format!("in {}", paths::name(manifest)))
}
