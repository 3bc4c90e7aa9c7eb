//! The local files that a source depends on. It errs towards too many: one missed is a stale build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;

use super::cache::Key;
use super::driver::Driver;
use super::languages::SEARCH_FLAGS;
use super::source::Source;
use crate::files::{paths, read};

/// Past this many files, a source is simply built every time.
const MOST_FILES: usize = 5000;

const SEARCH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

pub struct Includes {
    /// These are all the places where one may be, whether or not a file is there now.
    pub paths: BTreeSet<PathBuf>,
    /// This is a hash of those that exist, unless they cannot all be known, as after `#include
    /// MACRO`.
    pub digest: Option<String>,
}

/// The compiler's `arguments` may name more folders to search, and files to compile or link.
pub fn find(source: &Source, driver: &dyn Driver, arguments: &[String]) -> Includes {
    let (folders, pending) = given_paths(arguments)
        .into_iter()
        .partition(|path| path.is_dir());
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
        let Some(text) = read::document(&path).ok().filter(|_| count <= MOST_FILES) else {
            return Includes {
                paths,
                digest: None,
            };
        };
        search.follow(&path, &text);
        key = key.with(path.as_os_str().as_encoded_bytes()).with(text);
    }
    Includes {
        paths,
        digest: search.is_complete.then(|| key.finish()),
    }
}

/// Lists the absolute paths in the compiler's arguments and in its variables.
fn given_paths(arguments: &[String]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for argument in arguments.iter().skip(1) {
        let after_flag = SEARCH_FLAGS
            .iter()
            .find_map(|flag| argument.strip_prefix(flag));
        paths.push(PathBuf::from(after_flag.unwrap_or(argument)));
    }
    for list in SEARCH_VARIABLES.iter().filter_map(std::env::var_os) {
        paths.extend(std::env::split_paths(&list));
    }
    paths.retain(|path| path.is_absolute());
    paths
}

struct Search<'a> {
    source: &'a Source,
    driver: &'a dyn Driver,
    folders: Vec<PathBuf>,
    /// These places have not been looked at yet.
    pending: Vec<PathBuf>,
    is_complete: bool,
}

impl Search<'_> {
    fn follow(&mut self, file: &Path, text: &[u8]) {
        let Some(names) = self.driver.references(text) else {
            self.is_complete = false;
            return;
        };
        let beside = [
            file.parent().unwrap_or(file),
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

/// Gives what each match of `pattern` captures, with each of the `endings`. A match that captures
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
