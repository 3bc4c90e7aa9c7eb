//! How a solution is started, for a batch run and a conversation alike.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::corpus::CaseRules;
use crate::limits::Limits;
use crate::plan::Streams;
use crate::process::{KeptErrors, Lane, RunSpec, Worker};
use crate::toolchain::{Program, WarmStart};

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub program: &'a Program,
    /// Without this, the start is cold.
    pub warm: Option<&'a WarmStart>,
    pub limits: Limits,
    pub streams: &'a Streams,
    pub rules: &'a CaseRules,
    pub kept_errors: KeptErrors,
}

impl<'a> Setup<'a> {
    /// Gives the folder to run in, with the case's own files in it.
    pub fn prepare_folder(&self, worker: &mut Worker) -> Result<PathBuf> {
        let needs_own_folder = self.streams.uses_files() || self.rules.files.is_some();
        if let Some(folder) = self.program.folder.as_ref().filter(|_| !needs_own_folder) {
            return Ok(folder.clone());
        }
        let folder = worker.clean_folder(Lane::Solution)?;
        if let Some(files) = &self.rules.files {
            copy_tree(files, &folder)?;
        }
        Ok(folder)
    }

    pub fn spec(&self, folder: &'a Path, input: File) -> RunSpec<'a> {
        let mut invocation = match self.warm {
            Some(start) => self.program.warm_invocation(start, self.limits),
            None => self.program.invocation(self.limits),
        };
        invocation
            .arguments
            .extend(self.rules.solution_arguments.iter().map(OsString::from));
        RunSpec {
            limits_files: self.streams.output_file.is_some(),
            kept_errors: self.kept_errors,
            ..RunSpec::new(&self.program.name, invocation, folder, self.limits, input)
        }
    }
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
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
