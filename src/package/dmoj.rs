//! DMOJ's problems, which are known only so that none is judged without its checker and its batches.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::description::{Package, Refusal};
use super::listing::Listing;
use crate::files::read;

pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let manifest = folder.join("init.yml");
    let is_own = |text: String| {
        text.lines()
            .any(|line| line.starts_with("test_cases:") || line.starts_with("archive:"))
    };
    (manifest.is_file() && read::text(&manifest).is_ok_and(is_own)).then_some(manifest)
}

pub fn read(root: &Path, path: &Path) -> Result<Package> {
    let listing = Listing {
        root: root.to_owned(),
        folder: root.to_owned(),
        ..Listing::default()
    };
    let mut package = Package::new(path, listing.into_tests(path, ""));
    package.refusal = Some(Refusal {
        yields: true,
        ..Refusal::new(
            "DMOJ's init.yml is not supported; to judge its files as plain cases, give --problem none",
        )
    });
    Ok(package)
}
