//! Links that let a user open a generated test, and name it again as a PATH.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::files::mounts;
use crate::exec::cache::{Cache, Key};
use crate::exec::process;
use crate::model::corpus::Case;

/// This file beside the links holds the path at which the package would store the input.
const ORIGINAL: &str = ".original";

/// Returns a link to the input of a case that has been made. Its answer lies beside it.
pub fn link_to(case: &Case) -> Result<PathBuf> {
    let original = mounts::original(&case.input.path());
    let blobs = [&case.input, &case.answer];
    let places = blobs.map(|blob| blob.location().to_string_lossy().into_owned());
    let key = Key::new("links")
        .with(original.as_os_str().as_encoded_bytes())
        .with_all(places);
    let entry = Cache::of_tests()?.find_or_make(&key.finish(), |entry| {
        for blob in blobs.into_iter().filter(|blob| blob.location().is_file()) {
            process::link(&blob.location(), &entry.join(blob.file_name()))?;
        }
        Ok(fs::write(
            entry.join(ORIGINAL),
            &*original.to_string_lossy(),
        )?)
    })?;
    Ok(entry.join(case.input.file_name()))
}

/// Returns the path of the test in its package, if `path` is such a link.
pub fn original(path: &Path) -> Option<PathBuf> {
    let original = PathBuf::from(fs::read_to_string(path.with_file_name(ORIGINAL)).ok()?);
    (original.file_name() == path.file_name()).then_some(original)
}
