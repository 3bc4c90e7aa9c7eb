//! The working folder of a run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::system;

/// One folder is emptied before each run. That is quicker than making a new one, and a fork
/// server can stay in it.
#[derive(Default)]
pub struct Scratch(Option<TempDir>);

impl Scratch {
    pub fn clean(&mut self) -> Result<PathBuf> {
        if let Some(folder) = self
            .0
            .as_ref()
            .filter(|folder| empty(folder.path()).is_ok())
        {
            return Ok(folder.path().to_owned());
        }
        let folder = TempDir::with_prefix("casecheck-")
            .context("cannot make a temporary folder; check TMPDIR")?;
        let path = folder.path().to_owned();
        *self = Self(Some(folder));
        Ok(path)
    }
}

impl Drop for Scratch {
    /// A solution may have left folders that even their owner cannot enter.
    fn drop(&mut self) {
        if let Some(folder) = self
            .0
            .as_ref()
            .filter(|folder| empty(folder.path()).is_err())
        {
            system::unlock_tree(folder.path());
        }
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
