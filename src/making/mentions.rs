//! The files of a package that a program may read as it runs. Nothing lists them, so they are known
//! by the names in its text. One too many only makes a test be made again.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::files::read;
use crate::toolchain;

const MOST_READ: u64 = 1 << 20;

/// Adds each file below `root` that `files` mention, and those that it mentions in turn.
pub fn follow(root: &Path, mut files: BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let mut others = toolchain::files_below(root);
    let mut unread = Vec::from_iter(files.iter().cloned());
    while let Some(file) = unread.pop() {
        if !toolchain::is_in_builtin_language(&file) && !read::is_script(&file) {
            continue;
        }
        let head = read::head(&file, MOST_READ);
        let text = String::from_utf8_lossy(&head);
        let names = names_in(&text);
        for mentioned in others.extract_if(.., |other| is_mentioned(other, root, &names)) {
            unread.push(mentioned.clone());
            files.insert(mentioned);
        }
    }
    files
}

/// Of `lib.trees` these are the whole, which may be a file, and both parts, which may be modules.
fn names_in(text: &str) -> HashSet<&OsStr> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_-.".contains(letter));
    let with_parts = words.flat_map(|word| word.split('.').chain([word]));
    with_parts.map(OsStr::new).collect()
}

/// The top folders do not count as names, since words like `input` and `data` are in every program.
fn is_mentioned(file: &Path, root: &Path, names: &HashSet<&OsStr>) -> bool {
    let module = file
        .file_stem()
        .filter(|_| toolchain::is_in_builtin_language(file));
    let folder = file
        .parent()
        .filter(|&folder| folder != root && folder.parent() != Some(root));
    let own_names = [file.file_name(), module, folder.and_then(Path::file_name)];
    own_names
        .into_iter()
        .flatten()
        .any(|name| names.contains(name))
}
