//! The working folder of a run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use crate::content::Collector;
use crate::process::{Execution, Stop};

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
pub fn take_output(path: &Path, limit: u64, execution: &mut Execution) -> io::Result<bool> {
    let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
        return Ok(false);
    };
    let mut output = Collector::default();
    if io::copy(&mut file.take(limit + 1), &mut output)? > limit {
        execution.stop = Some(Stop::Output);
    }
    execution.output = output.finish();
    Ok(true)
}
