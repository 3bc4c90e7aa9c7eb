//! Puts together a copy of a program whose files a package changes or adds to.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::package_rules::Constants;
use crate::base::files::{mounts, paths, read};
use crate::exec::cache::{Cache, Key};
use crate::exec::process;

/// The files of a program as it is to be built, each by its path within the program.
#[derive(Default)]
pub struct Assembly {
    files: BTreeMap<PathBuf, Piece>,
    /// Whether the files differ from the program as it lies on disk.
    is_changed: bool,
}

struct Piece {
    bytes: Vec<u8>,
    is_executable: bool,
}

impl Assembly {
    /// Adds files by their paths from `folder`, in place of any of the same path.
    pub fn add(
        &mut self,
        folder: &Path,
        files: impl IntoIterator<Item = PathBuf>,
        constants: Option<&Constants>,
    ) -> Result<()> {
        for file in files.into_iter().filter(|file| file.is_file()) {
            let Ok(inside) = file.strip_prefix(folder) else {
                continue;
            };
            let saved = read::document(&file)?;
            let bytes = constants.map_or_else(|| saved.clone(), |constants| constants.fill(&saved));
            self.is_changed |= bytes != saved;
            let is_executable = process::is_executable(&file);
            self.files.insert(
                inside.to_owned(),
                Piece {
                    bytes,
                    is_executable,
                },
            );
        }
        Ok(())
    }

    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    /// Returns a folder of the cache with these files, which goes by the path `original`.
    pub fn write(&self, cache: &Cache, original: &Path) -> Result<PathBuf> {
        let mut key = Key::new("assembly").with(paths::name(original));
        for (inside, piece) in &self.files {
            key = key
                .with(inside.as_os_str().as_encoded_bytes())
                .with(&piece.bytes)
                .with([u8::from(piece.is_executable)]);
        }
        let entry = cache.find_or_make(&key.finish(), |entry| {
            for (inside, piece) in &self.files {
                let copy = entry.join("program").join(inside);
                fs::create_dir_all(copy.parent().unwrap_or(entry))?;
                fs::write(&copy, &piece.bytes)?;
                if piece.is_executable {
                    process::make_executable(&copy)?;
                }
            }
            Ok(())
        })?;
        let folder = entry.join("program");
        mounts::add(&folder, &mounts::original(original));
        Ok(folder)
    }
}

/// Lists the files in and below a folder in order, except for hidden ones and Python's leftovers.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let shown = entries.filter_entry(|entry| {
        entry.depth() == 0 || !(entry.is_hidden() || entry.file_name() == "__pycache__")
    });
    let paths = shown.flatten().map(|entry| entry.into_path());
    paths.filter(|path| path.is_file()).collect()
}
