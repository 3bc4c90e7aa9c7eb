//! The working folder of a run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::content::Collector;
use crate::process::{Finished, Stop};

/// One folder, emptied before each run: that is quicker than a new one, and a fork server stays in it.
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
            crate::process::unlock_tree(folder.path());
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

pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true).min_depth(1) {
        let entry = entry?;
        let copy = to.join(entry.relative_path());
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// Makes the file at `path` the run's output, and says whether there is one.
pub fn take_output(path: &Path, limit: u64, finished: &mut Finished) -> io::Result<bool> {
    let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
        return Ok(false);
    };
    let mut output = Collector::default();
    if io::copy(&mut file.take(limit + 1), &mut output)? > limit {
        finished.stop = Some(Stop::Output);
    }
    finished.output = output.finish();
    Ok(true)
}
