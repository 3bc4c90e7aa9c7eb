//! Copies that stand in for a part of a user's file, such as the contents of a zip.
//!
//! A copy is read where it really is, and goes everywhere else by the path that it stands for.

use std::path::{Path, PathBuf};

use parking_lot::RwLock;

struct Mount {
    copy: PathBuf,
    original: PathBuf,
}

/// Like the current folder, these hold for every name that the process gives.
static MOUNTS: RwLock<Vec<Mount>> = RwLock::new(Vec::new());

/// Makes `copy`, and all below it, go by the path `original`.
pub fn add(copy: &Path, original: &Path) {
    let mut mounts = MOUNTS.write();
    mounts.retain(|mount| mount.copy != copy);
    mounts.push(Mount {
        copy: copy.to_owned(),
        original: original.to_owned(),
    });
}

/// Gives the path that `path` stands for, if it lies in a copy. A later mount outranks an earlier.
pub fn original(path: &Path) -> Option<PathBuf> {
    MOUNTS.read().iter().rev().find_map(|mount| {
        let inside = path.strip_prefix(&mount.copy).ok()?;
        Some(mount.original.iter().chain(inside).collect())
    })
}

/// Lists a folder and those above it. Above a copy are the folders of its original.
pub fn ancestors(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::iter::successors(Some(folder.to_owned()), |folder| {
        let parent = folder.parent()?;
        match (original(folder), original(parent)) {
            (Some(top), None) => top.parent().map(Path::to_owned),
            _ => Some(parent.to_owned()),
        }
    })
}
