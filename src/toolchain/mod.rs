//! Turns a source into a program that can be run.

mod background;
mod build;
mod cache;
mod includes;
mod java;
mod languages;
mod native;
mod program;
mod scripted;
mod source;
mod tools;
mod warm;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

pub use background::{BACKGROUND_ARGUMENT, run_in_background};
use cache::Cache;
pub use cache::Key;
pub use languages::{Family, Languages};
pub use program::{Origin, Program, WarmStart};
use source::Source;

use crate::files::{paths, read};
use crate::limits::{Limits, MIB};
use crate::process::{self, Invocation, Lane, RunSpec, Status, Stop, Worker};
use crate::text::phrase;

const COMPILER_LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 4096 * MIB,
    output: 16 * MIB,
};

#[derive(Clone, Debug, Default)]
pub struct Toolchain {
    pub languages: Languages,
    pub sanitize: bool,
}

/// A source that the compiler refused. It is the source's fault, where other errors are the job's.
#[derive(Clone, Debug)]
pub struct CompileError {
    pub output: String,
    /// The name by which the output calls the source.
    pub source: Option<String>,
}

pub type Built = Result<Program, CompileError>;

impl Toolchain {
    /// Builds a source or a folder that is one program, or takes an executable as it is.
    pub fn build(&self, path: &Path, worker: &mut Worker) -> Result<Built> {
        let name = paths::name(path);
        if !path.exists() {
            bail!("{name} does not exist; check the path");
        }
        if path.is_file() && self.languages.for_file(path).is_none() {
            if !process::is_executable(path) {
                bail!(
                    "{name} is neither executable nor in a known language; make it executable, \
                     run it with -c, or add a [language.NAME] table to casecheck.toml"
                );
            }
            return Ok(Ok(Program::executable(path, name)));
        }
        let mut workshop = Workshop {
            toolchain: self,
            cache: Cache::open()?,
            worker,
        };
        let built = if scripted::is_scripted(path) {
            workshop.build_scripted(path)
        } else {
            workshop.build(path)
        };
        let built = built.with_context(|| format!("cannot build {name}"))?;
        Ok(built.map(|program| Program { name, ..program }))
    }

    /// Whether a file is a source or an executable script. A compiled program beside them is a leftover.
    pub fn is_solution(&self, path: &Path) -> bool {
        path.is_file()
            && (self.languages.for_file(path).is_some()
                || (process::is_executable(path) && read::is_script(path)))
    }

    /// Why a program cannot be built on this machine, if its language is unknown or not installed.
    pub fn obstacle(&self, path: &Path) -> Option<String> {
        if scripted::is_scripted(path) {
            return None;
        }
        let source = Source::read(path, &self.languages).ok();
        let Some((recipe, source)) =
            source.and_then(|source| Some((self.languages.for_file(&source.path)?, source)))
        else {
            return (!process::is_executable(path)).then(|| "its language is not known".to_owned());
        };
        if source
            .text
            .lines()
            .next()
            .is_some_and(|line| line.starts_with(b"#!") && line.contains_str("python2"))
        {
            return Some("it is Python 2".to_owned());
        }
        let commands = [&recipe.language.compile, &recipe.language.run]
            .into_iter()
            .flatten();
        let mut names = commands
            .filter_map(|command| command.first())
            .filter(|name| !name.contains('{'));
        names
            .find_map(|name| tools::installed(name, &recipe, source.family).err())
            .map(|missing| missing.to_string())
    }

    /// The files whose change may change the program, some of which may not exist yet.
    pub fn dependencies(&self, path: &Path) -> BTreeSet<PathBuf> {
        let source = Source::read(path, &self.languages).ok();
        let included = source.and_then(|source| {
            let recipe = self.languages.for_file(&source.path)?;
            Some(includes::find(&source, &build::compile_arguments(&recipe)).paths)
        });
        included
            .into_iter()
            .flatten()
            .chain([path.to_owned()])
            .chain(paths::children(path))
            .collect()
    }
}

/// The means of one build.
struct Workshop<'a> {
    toolchain: &'a Toolchain,
    cache: Cache,
    worker: &'a mut Worker,
}

struct Printed {
    output: Vec<u8>,
    errors: Vec<u8>,
}

impl Printed {
    fn text(&self) -> String {
        String::from_utf8_lossy(&[&self.errors[..], &self.output].concat()).into_owned()
    }
}

impl Workshop<'_> {
    /// Runs a build tool. The inner error is the tool's own failure.
    fn execute(
        &mut self,
        arguments: Vec<OsString>,
        folder: &Path,
    ) -> Result<Result<Printed, CompileError>> {
        // Messages are read for hints, so they must be in English. A compiler that is killed leaves its
        // temporary files, so they go where they are removed.
        let temporary = tempfile::TempDir::with_prefix("casecheck-")?;
        let variables = [
            ("LC_ALL", "C.UTF-8"),
            ("TMPDIR", &temporary.path().to_string_lossy()),
        ];
        let variables = variables
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .into();
        let name = arguments[0].to_string_lossy().into_owned();
        let invocation = Invocation {
            arguments,
            variables,
            is_fork_server: false,
        };
        let spec = RunSpec::new(
            &name,
            invocation,
            folder,
            COMPILER_LIMITS,
            process::no_input()?,
        );
        let execution = self.worker.run(Lane::Helper, spec)?;
        let printed = Printed {
            output: execution.output.head(1 << 16)?,
            errors: execution.errors,
        };
        let reason = match (execution.stop, execution.status) {
            (None, Status::SUCCESS) => return Ok(Ok(printed)),
            // A shell's codes for a command that it could not start: a wrapper or a shim is broken.
            (None, Status::Exited(126 | 127)) => {
                bail!(
                    "{} does not work; install it again\n{}",
                    name,
                    printed.text().trim()
                )
            }
            (None, Status::Exited(_)) if !printed.text().trim().is_empty() => String::new(),
            (None, status) => format!(
                "error: the compiler failed: {}\n",
                process::describe_status(status)
            ),
            (Some(Stop::Time | Stop::Wall { .. }), _) => {
                format!(
                    "error: compiling took over the limit of {}\n",
                    phrase::duration(COMPILER_LIMITS.time)
                )
            }
            (Some(Stop::Memory), _) => {
                format!(
                    "error: compiling needed over {}\n",
                    phrase::mebibytes(COMPILER_LIMITS.memory)
                )
            }
            (Some(Stop::Output), _) => "error: the compiler printed without end\n".to_owned(),
        };
        Ok(Err(CompileError {
            output: reason + &printed.text(),
            source: None,
        }))
    }
}
