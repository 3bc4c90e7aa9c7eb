//! Runs build tools, and tells their failures from the machine's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::boundary::Boundary;
use super::environment;
use super::inputs::Inputs;
use crate::base::files::temporary;
use crate::base::limits::{Limits, MIB};
use crate::base::text::{escape, phrase};
use crate::exec::cache::Cache;
use crate::exec::process::KeptErrors;
use crate::exec::process::{self, Invocation, Lane, RunSpec, Status, Stop, Worker};

const COMPILER_LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 4096 * MIB,
    output: 16 * MIB,
};

/// The system's own words for these faults show in every tool's messages.
const NO_ROOM: [&str; 3] = [
    "no space left on device",
    "disk quota exceeded",
    "file size limit exceeded",
];
const NO_MEANS: [&str; 4] = [
    "cannot allocate memory",
    "resource temporarily unavailable",
    "too many open files",
    "killed signal terminated program",
];

/// What every build needs.
pub struct Builder<'a> {
    pub cache: Cache,
    pub worker: &'a mut Worker,
    /// What the builds that it has made or found have read.
    pub read: Inputs,
    /// A solution's tools are kept from the cases that this knows.
    pub boundary: Option<Arc<Boundary>>,
    pub kept_errors: KeptErrors,
}

/// A source that the compiler refused. This is the source's fault, where other errors are the
/// job's.
#[derive(Clone, Debug)]
pub struct CompileError {
    pub output: String,
    /// The output calls the source by this name.
    pub source: Option<String>,
    /// What may cure it.
    pub hint: Option<String>,
}

impl CompileError {
    /// Returns the line of the compiler's output that says most.
    pub fn headline(&self) -> String {
        let is_error = |line: &&str| line.contains("error") || line.contains("Error");
        let last_line = || self.output.lines().rfind(|line| !line.trim().is_empty());
        let line = self.output.lines().find(is_error).or_else(last_line);
        escape::shortened(line.unwrap_or("it does not compile").trim(), 200)
    }
}

pub struct Printed {
    pub output: Vec<u8>,
    errors: Vec<u8>,
    /// The tool's temporary files were here.
    pub temporary_folder: PathBuf,
}

impl Printed {
    pub fn text(&self) -> String {
        let output = &self.output[..self.output.len().min(1 << 16)];
        String::from_utf8_lossy(&[&self.errors, output].concat()).into_owned()
    }
}

impl<'a> Builder<'a> {
    pub fn new(worker: &'a mut Worker) -> Result<Self> {
        Ok(Self {
            cache: Cache::open()?,
            worker,
            read: Inputs::default(),
            boundary: None,
            kept_errors: KeptErrors::Ends,
        })
    }

    /// Runs a build tool. The inner error is the tool's own failure.
    pub fn run(
        &mut self,
        arguments: Vec<OsString>,
        folder: &Path,
    ) -> Result<Result<Printed, CompileError>> {
        self.run_for(arguments, folder, COMPILER_LIMITS.time)
    }

    /// Does the same under another time limit.
    pub fn run_for(
        &mut self,
        arguments: Vec<OsString>,
        folder: &Path,
        time: Duration,
    ) -> Result<Result<Printed, CompileError>> {
        // A compiler that is killed leaves its temporary files, so they go where they are removed.
        let temporary = temporary::folder()?;
        let temporary_folder = process::plain_path(temporary.inner.path());
        let place = temporary_folder.to_string_lossy().into_owned();
        let mut variables = vec![
            // Messages are read for hints, so they must be in English.
            ("LC_ALL".to_owned(), "C.UTF-8".to_owned()),
            ("TMPDIR".to_owned(), place.clone()),
            ("TMP".to_owned(), place),
        ];
        variables.extend(environment::search_paths());
        let name = arguments[0].to_string_lossy().into_owned();
        let invocation = Invocation {
            arguments,
            unset: environment::disturbing(),
            variables,
            confinement: self
                .boundary
                .as_ref()
                .and_then(|boundary| boundary.for_build()),
            ..Invocation::default()
        };
        let spec = RunSpec::new(
            &name,
            invocation,
            folder,
            Limits {
                time,
                ..COMPILER_LIMITS
            },
            process::no_input()?,
        );
        let execution = self.worker.run(
            Lane::Helper,
            RunSpec {
                kept_errors: self.kept_errors,
                ..spec
            },
        );
        let has_succeeded = execution
            .as_ref()
            .is_ok_and(|run| run.status == Status::SUCCESS);
        if !has_succeeded && !folder.exists() {
            bail!(
                "the cache in {} was removed during the build; run again",
                self.cache.folder().display()
            );
        }
        let execution = execution?;
        let hint = (execution.was_confined && execution.errors.contains_str("ermission denied")).then(|| {
            "a build may not read the cases, or make a file in a folder above them; --confine=false lets it".to_owned()
        });
        let printed = Printed {
            output: execution.output.head(COMPILER_LIMITS.output as usize)?,
            errors: execution.all_errors.map_or(Ok(execution.errors), |all| {
                all.head(COMPILER_LIMITS.output as usize)
            })?,
            temporary_folder,
        };
        if !has_succeeded {
            self.blame_machine(&printed.text())?;
        }
        let reason = match (execution.stop, execution.status) {
            (None, Status::SUCCESS) => return Ok(Ok(printed)),
            // A shell gives these for a command that it cannot start, so a wrapper is broken.
            (None, Status::Exited(126 | 127)) => {
                bail!(
                    "{} does not work; install it again\n{}",
                    name,
                    printed.text().trim()
                )
            }
            (None, Status::Exited(_)) if !printed.text().trim().is_empty() => None,
            (None, status) => Some(format!(
                "the compiler failed: {}",
                process::describe_status(status)
            )),
            (Some(Stop::Time | Stop::Wall { .. }), _) => Some(format!(
                "compiling took over the limit of {}",
                phrase::duration(time)
            )),
            (Some(Stop::Memory), _) => Some(format!(
                "compiling needed over {}",
                phrase::mebibytes(COMPILER_LIMITS.memory)
            )),
            (Some(Stop::Output), _) => Some("the compiler printed without end".to_owned()),
        };
        let reason = reason.map_or_else(String::new, |reason| format!("error: {reason}\n"));
        Ok(Err(CompileError {
            output: reason + &printed.text(),
            source: None,
            hint,
        }))
    }

    /// Fails if a tool's complaint is of the machine. The source may be fine then, and so may a flag
    /// that is being tried.
    fn blame_machine(&self, complaint: &str) -> Result<()> {
        temporary::check_room()?;
        let find = |phrases: &[&str]| {
            complaint.lines().find(|line| {
                phrases
                    .iter()
                    .any(|phrase| line.to_lowercase().contains(phrase))
            })
        };
        if let Some(line) = find(&NO_ROOM) {
            bail!(
                "there is no room in the temporary folder {} or in the cache in {}; make some, \
                 or point TMPDIR or CASECHECK_CACHE_DIR elsewhere\n{line}",
                std::env::temp_dir().display(),
                self.cache.folder().display()
            );
        }
        if let Some(line) = find(&NO_MEANS) {
            bail!("the machine is short of memory or processes; try a lower --jobs\n{line}");
        }
        Ok(())
    }
}

/// Makes a command from a program and its arguments, which are parted by spaces.
pub fn command(program: &Path, arguments: &str) -> Vec<OsString> {
    let mut command = vec![program.into()];
    command.extend(arguments.split_whitespace().map(OsString::from));
    command
}
