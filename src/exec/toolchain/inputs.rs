//! What a build read beyond its own sources, as its tools report it, and whether that has changed.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{environment, platform};
use crate::base::files::paths;
use crate::exec::cache::Key;

/// No file system keeps times more coarsely than this.
const CLOCK_STEP: Duration = Duration::from_secs(2);

const MOST_ENTRIES: usize = 50_000;

/// In a folder of libraries, only files of these kinds count, so that a new case there does not.
const LIBRARY_EXTENSIONS: [&str; 11] = [
    "java", "class", "jar", "kt", "rlib", "rmeta", "so", "a", "dylib", "lib", "dll",
];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    pub files: BTreeSet<PathBuf>,
    /// The tool does not say which it read of the libraries below these paths, so all count.
    pub libraries: BTreeSet<PathBuf>,
    pub variables: BTreeSet<String>,
}

impl Inputs {
    pub fn add(&mut self, other: Self) {
        self.files.extend(other.files);
        self.libraries.extend(other.libraries);
        self.variables.extend(other.variables);
    }

    /// Whether the folders of libraries are small enough to be looked through on every run.
    pub fn can_be_checked(&self) -> bool {
        let is_small = |root: &PathBuf| entries_below(root).count() < MOST_ENTRIES;
        self.libraries.iter().all(is_small)
    }

    /// Lists the files that count now. `searched` are the paths that the command names: files that
    /// it may read, and folders where a new file may hide one that was read.
    pub fn present(&self, searched: &[PathBuf]) -> Vec<(PathBuf, Metadata)> {
        let mut places = self.files.clone();
        let below = self.libraries.iter().flat_map(|root| entries_below(root));
        places.extend(below.filter(|path| LIBRARY_EXTENSIONS.contains(&&*paths::extension(path))));
        for path in searched {
            if path.is_dir() {
                let names = self.files.iter().flat_map(|file| names_to_find(file));
                places.extend(names.map(|name| path.join(name)));
            } else {
                places.insert(path.clone());
            }
        }
        let with_metadata = |path: PathBuf| {
            let metadata = fs::metadata(&path).ok().filter(Metadata::is_file)?;
            Some((path, metadata))
        };
        places.into_iter().filter_map(with_metadata).collect()
    }

    /// Returns a hash that differs once any input does. `built` is when the build started.
    pub fn digest(&self, searched: &[PathBuf], built: SystemTime) -> String {
        let mut key = Key::new("inputs");
        for (path, metadata) in self.present(searched) {
            key = key.with(path.as_os_str().as_encoded_bytes());
            // A recent file could change again without getting a new time, so it must be read.
            let changed = platform::last_change(&metadata);
            key = if changed + CLOCK_STEP < built {
                key.with(state_of(&metadata))
            } else {
                let read = File::open(&path).and_then(|file| key.clone().with_stream(file));
                read.unwrap_or(key)
            };
        }
        let values = self.variables.iter().map(|name| environment::setting(name));
        key.with_all(values).finish()
    }
}

/// Whether a file was changed after that time.
pub fn has_changed(metadata: &Metadata, time: SystemTime) -> bool {
    platform::last_change(metadata) > time
}

/// Returns a text that differs once a file is written or replaced.
pub fn state_of(metadata: &Metadata) -> String {
    let changed = platform::last_change(metadata);
    format!(
        "{} {} {changed:?}",
        platform::file_number(metadata),
        metadata.len()
    )
}

fn entries_below(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(root).follow_links(true).into_iter().flatten();
    entries.map(|entry| entry.into_path()).take(MOST_ENTRIES)
}

/// Lists the names under which a tool may have looked for this file in each folder that it searches.
fn names_to_find(file: &Path) -> Vec<PathBuf> {
    let name = Path::new(file.file_name().unwrap_or_default());
    let mut names = vec![name.to_owned()];
    if ["a", "so"].contains(&&*paths::extension(file)) {
        names.extend(["a", "so"].map(|kind| name.with_extension(kind)));
    } else if let Some(folder) = file.parent().and_then(Path::file_name) {
        names.push(Path::new(folder).join(name));
    }
    names
}
