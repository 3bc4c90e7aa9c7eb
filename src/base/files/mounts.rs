//! Copies that stand in for a part of a user's file, such as the contents of a zip.
//!
//! A copy is read at its real path, and is named everywhere else by the path that it stands for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::RwLock;

/// The original of each copy. Like the current folder, these hold for every name that the process gives.
static MOUNTS: RwLock<BTreeMap<PathBuf, PathBuf>> = RwLock::new(BTreeMap::new());

/// Makes `copy`, and all below it, be named by the path `original`.
pub fn add(copy: &Path, original: &Path) {
    MOUNTS.write().insert(copy.to_owned(), original.to_owned());
}

/// Returns the path that names a file. For one in a zip, that leads through the zip.
pub fn original(path: &Path) -> PathBuf {
    mounted_from(path).unwrap_or_else(|| path.to_owned())
}

/// Returns the path that `path` stands for, if it lies in a copy. The innermost copy counts.
pub fn mounted_from(path: &Path) -> Option<PathBuf> {
    let mounts = MOUNTS.read();
    let (copy, original) = path
        .ancestors()
        .find_map(|copy| mounts.get_key_value(copy))?;
    Some(
        original
            .iter()
            .chain(path.strip_prefix(copy).ok()?)
            .collect(),
    )
}

/// Lists a folder and those above it. Above a copy are the folders of its original.
pub fn ancestors(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::iter::successors(Some(folder.to_owned()), |folder| {
        let parent = folder.parent()?;
        match (mounted_from(folder), mounted_from(parent)) {
            (Some(top), None) => top.parent().map(Path::to_owned),
            _ => Some(parent.to_owned()),
        }
    })
}
