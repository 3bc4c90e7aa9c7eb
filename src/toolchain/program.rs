//! Something that can be run.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::builder::CompileError;
use super::cache;
use super::environment;
use super::makeup::Makeup;
use super::order::Tool;
use super::source::Source;
use super::template::Template;
use crate::cancel::Cancelled;
use crate::config::Allowance;
use crate::files::paths;
use crate::limits::{Limits, MIB};
use crate::process::{self, Execution, Invocation, Serving, Status};

pub type Built = Result<Program, CompileError>;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Reports call the program by this name.
    pub name: String,
    pub(super) run: Template,
    pub warm: Option<WarmStart>,
    /// If it runs on a JVM that could be kept, this is that JVM.
    pub(super) jvm: Option<Tool>,
    /// There is none if what it depends on cannot be known.
    pub(super) makeup: Option<Makeup>,
    pub(super) unset: Vec<String>,
    pub(super) variables: Vec<(String, String)>,
    pub shell_line: Option<ShellLine>,
    pub allowance: Allowance,
    pub is_sanitized: bool,
    /// Whether it is checktestdata with a script, which takes no further arguments.
    pub is_grammar: bool,
    pub origin: Option<Origin>,
    /// It finds these files in its working folder, each under the path that is paired with it.
    pub(super) files: Vec<(PathBuf, PathBuf)>,
    /// It needs this entry of the cache in order to run.
    pub(super) entry: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct ShellLine {
    pub text: String,
    /// It runs here, where any other program runs in a clean folder.
    pub folder: PathBuf,
}

/// A quicker way to start a program, with the same behaviour.
#[derive(Clone, Debug)]
pub struct WarmStart {
    pub(super) run: Template,
    /// Without this, `run` starts the program itself.
    pub serving: Option<Serving>,
}

impl WarmStart {
    /// A fork server has room for this many bytes of arguments.
    const LONGEST_ARGUMENTS: usize = 4096;

    pub(super) fn forking(run: Template) -> Self {
        let serving = Some(Serving::ByForking);
        Self { run, serving }
    }

    pub fn takes(&self, arguments: &[String]) -> bool {
        arguments.iter().map(|word| word.len() + 1).sum::<usize>() <= Self::LONGEST_ARGUMENTS
    }
}

/// The source of a program, which is kept to explain its failures.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub path: PathBuf,
    /// Whether `--sanitize` works for its language.
    pub can_be_sanitized: bool,
    /// If the compiler was given a copy, this is the name of that copy.
    pub staged_name: Option<String>,
    pub text: String,
    pub compiler_output: String,
    /// Whether it was built as C++ despite its extension.
    pub is_misnamed: bool,
    /// This is the class that is run, where several have `main`.
    pub guessed_class: Option<String>,
    /// Its first line asks for this interpreter, and another is used.
    pub unused_interpreter: Option<&'static str>,
}

impl Program {
    pub(super) fn executable(path: &Path) -> Self {
        Self {
            run: Template::new(["{program}"]).with("program", path),
            variables: environment::search_paths(),
            ..Self::default()
        }
    }

    pub fn shell_line(line: &str, folder: &Path) -> Self {
        Self {
            name: line.to_owned(),
            run: Template::new(process::SHELL),
            shell_line: Some(ShellLine {
                text: line.to_owned(),
                folder: folder.to_owned(),
            }),
            ..Self::default()
        }
    }

    /// Gives a hash of all that its behaviour depends on, if that can be known.
    pub fn digest(&self, limits: Limits) -> Option<String> {
        let Invocation {
            arguments,
            variables,
            ..
        } = self.invocation(limits, &[]);
        let command = format!("{} {variables:?}", arguments.join(" ".as_ref()).display());
        let data: Vec<_> = self.files.iter().map(|(file, _)| file.as_path()).collect();
        self.makeup.as_ref()?.digest(&command, &data)
    }

    /// Copies its own files into the folder that it is to run in, but replaces none there.
    pub fn bring_files(&self, folder: &Path) -> Result<()> {
        for (file, inside) in &self.files {
            let copy = folder.join(inside);
            if !copy.exists() {
                fs::create_dir_all(copy.parent().unwrap_or(folder))?;
                fs::copy(file, copy)
                    .with_context(|| format!("cannot copy {}", paths::name(file)))?;
            }
        }
        Ok(())
    }

    pub fn invocation(&self, limits: Limits, arguments: &[String]) -> Invocation {
        let mut invocation = self.invoke(&self.run, limits);
        match &self.shell_line {
            Some(line) if arguments.is_empty() => {
                invocation.arguments.push(line.text.as_str().into())
            }
            Some(line) => {
                let command = line.text.trim_end_matches([' ', '\n', ';']);
                invocation
                    .arguments
                    .extend(process::line_with_arguments(command, arguments));
            }
            None => invocation
                .arguments
                .extend(arguments.iter().map(OsString::from)),
        }
        invocation
    }

    pub fn warm_invocation(
        &self,
        start: &WarmStart,
        limits: Limits,
        arguments: &[String],
    ) -> Invocation {
        let mut invocation = self.invoke(&start.run, limits);
        invocation
            .arguments
            .extend(arguments.iter().map(OsString::from));
        Invocation {
            serving: start.serving,
            open_arguments: arguments.len(),
            ..invocation
        }
    }

    /// Passes on what came of running it, unless the cache is the cause of a failure.
    pub fn blame_cache(&self, run: Result<Execution>) -> Result<Execution> {
        let is_fine = match &run {
            Ok(execution) => execution.status == Status::SUCCESS,
            Err(error) => error.is::<Cancelled>(),
        };
        let Some(entry) = self.entry.as_ref().filter(|_| !is_fine) else {
            return run;
        };
        let place = entry.parent().unwrap_or(entry);
        if !cache::is_whole(entry) {
            bail!(
                "the build of {} was removed from the cache in {} during the run; run again",
                self.name,
                place.display()
            );
        }
        run.with_context(|| cache::may_run_nothing(place))
    }

    fn invoke(&self, run: &Template, limits: Limits) -> Invocation {
        let memory = limits.memory / MIB;
        // A runtime needs some tens of MiB besides its heap. A small young generation leaves most
        // of the heap to one large array.
        let heap = memory.saturating_sub(24).max(16);
        let stack = (memory.max(1) << 10).min(process::largest_stack() >> 10);
        let sizes = [
            ("memory-mib", memory),
            ("heap-mib", heap),
            ("young-mib", (heap / 8).max(4)),
            ("stack-kib", (memory << 10).clamp(1 << 10, 1 << 20)),
            // node must reach its own limit before the system's, to report it as an error.
            ("node-stack-kib", stack * 7 / 8),
        ];
        let run = sizes.into_iter().fold(run.clone(), |run, (name, size)| {
            run.with(name, size.to_string())
        });
        let fill = |(name, value): &(String, String)| {
            (name.clone(), run.fill(value).to_string_lossy().into_owned())
        };
        Invocation {
            arguments: run.expand(),
            unset: self.unset.clone(),
            variables: self.variables.iter().map(fill).collect(),
            ..Invocation::default()
        }
    }
}

impl Origin {
    pub(super) fn of(source: &Source) -> Self {
        Self {
            path: source.path.clone(),
            staged_name: source.staged_name.clone(),
            text: String::from_utf8_lossy(&source.text).into_owned(),
            ..Self::default()
        }
    }

    /// Gives `text` with the user's name for the source in place of its copy's or its full path.
    pub fn renamed(&self, text: &str) -> String {
        let name = paths::name(&self.path);
        match &self.staged_name {
            Some(staged) if text.contains(staged) => {
                let pattern = format!(r#"(?:[^\s"'(]*[/\\]|\b){}\b"#, regex::escape(staged));
                regex::Regex::new(&pattern).map_or_else(
                    |_| text.into(),
                    |copy| copy.replace_all(text, regex::NoExpand(&name)).into(),
                )
            }
            _ => text.replace(&*self.path.to_string_lossy(), &name),
        }
    }
}
