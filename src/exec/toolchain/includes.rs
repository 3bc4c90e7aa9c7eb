//! The local files that a source names. They tell builds apart before any compiler has run, and
//! include files that are not there yet, which no compiler reports. It errs towards too many.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;

use super::driver::Driver;
use super::source::SourceFile;
use crate::base::files::{paths, read};
use crate::exec::cache::Key;

/// Past this many files, a source is simply built every time.
const MOST_FILES: usize = 5000;

pub struct Includes {
    /// All the places where one may be, whether or not a file is there now.
    pub paths: BTreeSet<PathBuf>,
    /// A hash of those that exist, unless they cannot all be known, as after `#include MACRO`.
    pub digest: Option<String>,
}

/// `searched` are more folders to search, and files to compile or link.
pub fn find(source: &SourceFile, driver: &dyn Driver, searched: Vec<PathBuf>) -> Includes {
    let (folders, pending) = searched.into_iter().partition(|path| path.is_dir());
    let mut search = Search {
        source,
        driver,
        folders,
        pending,
        is_complete: true,
    };
    for file in source.companions.iter().chain([source]) {
        search.follow(&file.path, &file.text);
    }
    let mut paths = BTreeSet::new();
    let mut key = Key::new("includes");
    let mut count = 0;
    while let Some(path) = search.pending.pop() {
        if !paths.insert(path.clone()) || !path.is_file() {
            continue;
        }
        count += 1;
        if count > MOST_FILES {
            search.is_complete = false;
            break;
        }
        key = key.with(path.as_os_str().as_encoded_bytes());
        // A file too large for a source is a library or a precompiled header.
        key = match read::document(&path) {
            Ok(text) => {
                search.follow(&path, &text);
                key.with(text)
            }
            Err(_) => key.with(paths::stamp(&path)),
        };
    }
    Includes {
        paths,
        digest: search.is_complete.then(|| key.finish()),
    }
}

struct Search<'a> {
    source: &'a SourceFile,
    driver: &'a dyn Driver,
    folders: Vec<PathBuf>,
    /// The places not yet looked at.
    pending: Vec<PathBuf>,
    is_complete: bool,
}

impl Search<'_> {
    fn follow(&mut self, file: &Path, text: &[u8]) {
        let Some(names) = self.driver.references(text) else {
            self.is_complete = false;
            return;
        };
        let target = paths::link_target(file);
        let beside = [
            file.parent().unwrap_or(file),
            target.parent().unwrap_or(file),
            self.source.folder(),
            &file.with_extension(""),
        ]
        .map(Path::to_owned);
        for name in names {
            for folder in beside.iter().chain(&self.folders) {
                self.pending.push(paths::absolute(&folder.join(&name)));
            }
        }
    }
}

/// Returns what each match of `pattern` captures, with each of the `endings`. A match that captures
/// nothing is a name that the program computes, so then the names cannot be known.
pub fn captured_names(pattern: &Regex, text: &[u8], endings: &[&str]) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for found in pattern.captures_iter(text) {
        let name = found.iter().skip(1).flatten().next()?;
        let name = String::from_utf8_lossy(name.as_bytes());
        names.extend(endings.iter().map(|ending| format!("{name}{ending}")));
    }
    Some(names)
}
