//! Resolves paths, and gives each the name that it has in reports.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::mounts;
use crate::base::text::escape;

/// Returns an absolute path without `.` or `..`. Links are resolved only where a `..` crosses one.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        if component != Component::ParentDir {
            clean.push(component);
            continue;
        }
        if clean.is_symlink() {
            clean = clean.canonicalize().unwrap_or(clean);
        }
        clean.pop();
    }
    clean
}

/// Puts the home folder in the place of a leading `~`, as a shell would have.
pub fn with_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// Replaces each path that has a wildcard by its matches, since the shells of Windows leave that to
/// the program. No file there has `*` or `?` in its name.
pub fn expanded(typed: &[PathBuf]) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let matches = |path: &Path| {
        let pattern = path
            .to_str()
            .filter(|text| cfg!(windows) && text.contains(['*', '?']))?;
        let found = glob::glob_with(&pattern.replace('[', "[[]"), options).ok()?;
        let found = found.collect::<Result<Vec<_>, _>>().ok()?;
        (!found.is_empty()).then_some(found)
    };
    let expand = |path: &PathBuf| matches(path).unwrap_or_else(|| vec![path.clone()]);
    typed.iter().flat_map(expand).collect()
}

/// Returns the absolute form of a path that the user wrote for `folder`.
pub fn from_folder(folder: &Path, written: &Path) -> PathBuf {
    as_stored(&absolute(&folder.join(with_home(written))))
}

/// Returns an absolute path with the letter case that it has on disk. Windows and macOS open `a.py`
/// for `A.py`, but a source's cases are found by comparing names.
pub fn as_stored(path: &Path) -> PathBuf {
    if cfg!(target_os = "linux") {
        return path.to_owned();
    }
    let mut stored = PathBuf::new();
    for part in path.components() {
        stored.push(part);
        let real = stored.canonicalize().unwrap_or_default();
        if let Some(name) = real
            .file_name()
            .filter(|name| name.eq_ignore_ascii_case(part))
        {
            stored.set_file_name(name);
        }
    }
    stored
}

/// Returns the name of `path` in reports: with `/`, and relative to the current folder if it lies
/// below it.
pub fn name(path: &Path) -> String {
    let path = absolute(path);
    let path = mounts::mounted_from(&path).unwrap_or(path);
    let here = std::env::current_dir().unwrap_or_default();
    // The current folder has its links resolved, and a typed path may reach it through one.
    let is_here = |folder: &&Path| folder.canonicalize().is_ok_and(|real| real == here);
    let base = if path.starts_with(&here) {
        Some(here.as_path())
    } else {
        path.ancestors().find(is_here)
    };
    let relative = base
        .and_then(|base| path.strip_prefix(base).ok())
        .unwrap_or(&path);
    match lossless(relative.as_os_str()) {
        name if name.is_empty() => ".".to_owned(),
        name => name.replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

/// Turns a file name into text. Invalid bytes are escaped, so that different names stay different.
pub fn lossless(name: &OsStr) -> String {
    let chunks = name.as_encoded_bytes().utf8_chunks();
    chunks.fold(String::new(), |name, chunk| {
        name + chunk.valid() + &escape::visible(chunk.invalid())
    })
}

/// Returns the lower-case extension, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

pub fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Lists the visible entries of a folder in order, or none if it cannot be listed.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn argument_name(path: &Path) -> String {
    if is_standard_stream(path) {
        "standard input".to_owned()
    } else {
        name(path)
    }
}

/// Returns the file that a write to `path` should change: links are followed, even to a missing file.
pub fn link_target(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |path: &PathBuf| Some(absolute(&path.parent()?.join(fs::read_link(path).ok()?)));
    std::iter::successors(Some(absolute(path)), follow)
        .take(MOST_LINKS)
        .last()
        .unwrap_or_default()
}

/// Tells where a file really is, its size and its age. Putting another in its place changes one.
pub fn stamp(path: &Path) -> String {
    let facts = fs::metadata(path)
        .map(|file| (file.len(), file.modified().ok()))
        .ok();
    format!("{path:?} {:?} {facts:?}", path.canonicalize().ok())
}

/// Says why a file that is needed cannot be found.
pub fn absence(path: &Path) -> String {
    match path.is_symlink() {
        true => format!("{} is a link to nothing; fix or remove it", name(path)),
        false => format!("{} does not exist; check the path", name(path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_has_one_name_however_it_is_typed() {
        let typed = ["src/lib.rs", "./src//lib.rs", "src/../src/lib.rs"].map(PathBuf::from);
        for path in typed.iter().chain([&absolute(&typed[0])]) {
            assert_eq!(name(path), "src/lib.rs");
        }
        assert_eq!(name(Path::new("src/..")), ".");
    }
}
