//! The working folder of a run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::system;
use crate::base::files::temporary::{self, Temporary};

/// One folder is emptied before each run. That is quicker than making a new one, and a fork
/// server can stay in it.
#[derive(Default)]
pub struct Scratch(Option<Temporary<TempDir>>);

impl Scratch {
    pub fn clean(&mut self) -> io::Result<PathBuf> {
        if let Some(folder) = self.path().filter(|folder| empty(folder).is_ok()) {
            return Ok(system::plain_path(folder));
        }
        let folder = temporary::folder()?;
        let path = system::plain_path(folder.inner.path());
        *self = Self(Some(folder));
        Ok(path)
    }

    fn path(&self) -> Option<&Path> {
        Some(self.0.as_ref()?.inner.path())
    }
}

impl Drop for Scratch {
    /// A solution may have left folders that even their owner cannot enter.
    fn drop(&mut self) {
        if let Some(folder) = self.path().filter(|folder| empty(folder).is_err()) {
            system::unlock_tree(folder);
        }
    }
}

/// Removes the temporary folders of runs that were killed.
pub fn remove_abandoned() {
    for folder in temporary::abandoned(system::is_own) {
        system::unlock_tree(&folder);
        let _ = fs::remove_dir_all(folder);
    }
}

fn empty(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())
        } else {
            fs::remove_file(entry.path())
        }?;
    }
    Ok(())
}
