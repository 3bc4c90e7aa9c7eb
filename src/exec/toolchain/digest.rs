//! Hashes of files by their whole content.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use walkdir::WalkDir;

use super::inputs;
use crate::exec::cache::Key;

/// From this size on, a file's hash is remembered.
const LARGE: u64 = 1 << 20;

/// Returns `None` unless it is a regular file that can be read. A large one is read only once while
/// it stays as it is.
pub fn of_file(file: &Path) -> Option<String> {
    static KNOWN: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
    // Opening a pipe would block.
    let metadata = file.metadata().ok().filter(|metadata| metadata.is_file())?;
    let read = || {
        Some(
            Key::new("file")
                .with_stream(File::open(file).ok()?)
                .ok()?
                .finish(),
        )
    };
    if metadata.len() < LARGE {
        return read();
    }
    let state = format!("{file:?} {}", inputs::state_of(&metadata));
    let known = KNOWN.lock().get(&state).cloned();
    let digest = known.or_else(read)?;
    KNOWN.lock().insert(state, digest.clone());
    Some(digest)
}

/// Hashes a file, or every file below a folder with its path in it.
pub fn of_tree(root: &Path) -> String {
    let mut key = Key::new("tree");
    for file in files_in(root) {
        let inside = file.strip_prefix(root).unwrap_or(&file);
        key = key.with_all(inside.iter().map(|part| part.as_encoded_bytes()));
        key = key.with(of_file(&file).unwrap_or_default());
    }
    key.finish()
}

fn files_in(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name();
    let files = entries
        .into_iter()
        .flatten()
        .filter(|entry| !entry.file_type().is_dir());
    files.map(|entry| entry.into_path())
}
