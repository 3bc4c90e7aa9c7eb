//! How a solution is started, for a batch run and a conversation alike.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::folder::{self, SymlinkMirror};
use crate::base::files::paths;
use crate::base::limits::Limits;
use crate::exec::process::{KeptErrors, Lane, RunSpec, Serving, Worker};
use crate::exec::toolchain::{Program, WarmStart};
use crate::model::corpus::CaseRules;
use crate::problem::Streams;

#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub program: &'a Program,
    /// Without this, the start is cold.
    pub warm: Option<&'a WarmStart>,
    pub limits: Limits,
    pub streams: &'a Streams,
    pub rules: &'a CaseRules,
    pub kept_errors: KeptErrors,
    /// Whether it gets no more time to wait than to compute, and no second run after a time-out.
    pub is_hurried: bool,
    /// Whether its output is only compared with the answer, and no program reads it.
    pub is_compared: bool,
}

impl<'a> Setup<'a> {
    /// Whether it can read the case's own file in place of a copy, which a confined program cannot change.
    /// A fork cannot open that file anew and no run can map it for writing, so a source that may try gets a copy.
    pub fn may_share_input(&self) -> bool {
        let mentions = |word| {
            self.program
                .origin
                .iter()
                .any(|origin| origin.text.contains(word))
        };
        self.program.is_confined()
            && !mentions("mmap")
            && match self.warm.and_then(|start| start.serving) {
                None => true,
                Some(Serving::ByForking) => {
                    !["/dev/", "/proc/", "freopen"].into_iter().any(mentions)
                }
                Some(Serving::Within) => false,
            }
    }

    /// Returns the folder to run in, with the case's own files in it.
    pub fn prepare_folder(&self, worker: &mut Worker) -> Result<PathBuf> {
        let needs_own_folder = self.streams.uses_files() || self.rules.files.is_some();
        let shell_line = self.program.shell_line.as_ref();
        if let Some(line) = shell_line.filter(|_| !needs_own_folder) {
            return Ok(line.folder.clone());
        }
        let scratch = worker.clean_folder(Lane::Solution)?;
        let mirror = shell_line
            .map(|line| SymlinkMirror::new(&line.text, &line.folder, scratch.clone()))
            .transpose()?;
        let folder = mirror.as_ref().map_or(scratch, SymlinkMirror::folder);
        self.program.bring_files(&folder)?;
        if let Some(files) = &self.rules.files {
            folder::copy_tree(files, &folder).with_context(|| {
                format!("cannot copy {} to {}", paths::name(files), folder.display())
            })?;
        }
        if let Some(mirror) = mirror {
            let Streams {
                input_file,
                output_file,
                ..
            } = self.streams;
            let reserved: Vec<_> = input_file.iter().chain(output_file).collect();
            mirror.link_the_rest(&reserved).with_context(|| {
                format!(
                    "cannot link the files of a command into {}",
                    folder.display()
                )
            })?;
        }
        Ok(folder)
    }

    pub fn spec(&self, folder: &'a Path, input: File) -> RunSpec<'a> {
        let invocation = match self.warm {
            Some(start) => self.program.warm_invocation(start, self.limits, &[]),
            None => self
                .program
                .invocation(self.limits, &self.rules.solution_arguments),
        };
        let spec = RunSpec::new(&self.program.name, invocation, folder, self.limits, input);
        RunSpec {
            limits_files: self.streams.output_file.is_some(),
            limits_errors: self.streams.limits_errors,
            kept_errors: self.kept_errors,
            wall_limit: if self.is_hurried {
                self.limits.time
            } else {
                spec.wall_limit
            },
            ..spec
        }
    }
}
