//! Something that can be run.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::boundary::{Boundary, OwnFiles};
use super::builder::CompileError;
use super::request::Tool;
use super::source::SourceFile;
use super::template::Template;
use super::{digest, environment, inputs, installation};
use crate::base::cancel::Cancelled;
use crate::base::files::{paths, read};
use crate::base::limits::{Limits, MIB};
use crate::exec::cache::{self, Cache, Key};
use crate::exec::process::{self, Confinement, Execution, Invocation, Serving, Status};
use crate::model::config::Allowance;

pub type Built = Result<Program, CompileError>;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Reports call the program by this name.
    pub name: String,
    pub(super) run: Template,
    pub warm: Option<WarmStart>,
    /// If it runs on a JVM that could be kept, this is that JVM.
    pub(super) jvm: Option<Tool>,
    pub(super) own: OwnFiles,
    /// It is run by these, or loads libraries of theirs: its interpreter, its compiler, and
    /// casecheck's own aids in the cache.
    pub(super) tools: Vec<PathBuf>,
    pub(super) confinement: Option<Arc<Confinement>>,
    pub(super) unset: Vec<String>,
    pub(super) variables: Vec<(String, String)>,
    pub shell_line: Option<ShellLine>,
    pub allowance: Allowance,
    pub is_sanitized: bool,
    /// Whether each start picks a seed for its hash tables, which the forks of one server share.
    pub has_hash_seed: bool,
    /// Whether it is checktestdata with a script, which takes no further arguments.
    pub is_grammar: bool,
    pub origin: Option<BuildInfo>,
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
    /// It needs this folder of the cache, which the program's other starts do not.
    pub(super) aid: Option<PathBuf>,
}

impl WarmStart {
    /// A fork server has room for this many bytes of arguments.
    const LONGEST_ARGUMENTS: usize = 4096;

    pub(super) fn forking(run: Template) -> Self {
        let serving = Some(Serving::ByForking);
        Self {
            run,
            serving,
            aid: None,
        }
    }

    pub fn takes(&self, arguments: &[String]) -> bool {
        arguments.iter().map(|word| word.len() + 1).sum::<usize>() <= Self::LONGEST_ARGUMENTS
    }
}

/// The source of a program, which is kept to explain its failures.
#[derive(Clone, Debug, Default)]
pub struct BuildInfo {
    pub path: PathBuf,
    /// Whether `--sanitize` works for its language.
    pub can_be_sanitized: bool,
    /// If the compiler was given a copy, this is the name of that copy.
    pub staged_name: Option<String>,
    pub text: String,
    pub compiler_output: String,
    /// Whether it was built as C++ despite its extension.
    pub is_misnamed: bool,
    /// The class that is run, where several have `main`.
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

    /// Adds the files that were found for it, and confines it to those.
    pub(super) fn confined(mut self, found: OwnFiles, boundary: &Boundary) -> Self {
        self.own.paths.extend(found.paths);
        self.own.searched.extend(found.searched);
        self.own.linked = found.linked;
        let first = PathBuf::from(self.run.expand().first().cloned().unwrap_or_default());
        let is_compiled = self
            .entry
            .as_ref()
            .is_some_and(|entry| first.starts_with(entry))
            && !read::is_script(&first);
        if !is_compiled {
            let interpreter = installation::interpreter_of(&first);
            self.tools
                .extend(interpreter.filter(|tool| !self.own.paths.contains(tool)));
        }
        // A mount for each server costs time, and only scripts have process pools.
        let has_shared_memory = !is_compiled && self.jvm.is_none();
        self.confinement = boundary.for_run(&self.own, &self.tools, has_shared_memory);
        if self.is_confined() {
            self.variables.splice(..0, environment::needed());
        }
        self
    }

    /// Returns the same program, started by a path that ends with `name`. A script has its own already.
    pub fn run_as(mut self, name: &Path) -> Result<Self> {
        let file = PathBuf::from(self.run.fill("{program}"));
        if !cfg!(unix) || self.entry.is_none() || !file.is_file() {
            return Ok(self);
        }
        let key = Key::new("link")
            .with_all([&*file, name].map(|path| path.as_os_str().as_encoded_bytes()));
        let entry = Cache::open()?.find_or_make(&key.finish(), |entry| {
            fs::create_dir_all(entry.join(name.parent().unwrap_or(name)))?;
            Ok(process::link(&file, &entry.join(name))?)
        })?;
        self.run = self.run.with("program", entry.join(name));
        if let Some(warm) = &mut self.warm {
            warm.run = warm.run.clone().with("program", entry.join(name));
        }
        Ok(self)
    }

    pub fn runs_on_jvm(&self) -> bool {
        self.jvm.is_some()
    }

    pub fn is_confined(&self) -> bool {
        self.confinement.is_some()
    }

    /// Returns the same program with more variables. A fork server would keep those of its first run.
    pub fn with_variables(&self, variables: &[(String, String)]) -> Self {
        Self {
            variables: [&self.variables, variables].concat(),
            warm: None,
            ..self.clone()
        }
    }

    /// Returns the same program, with the right to write in one more folder.
    pub fn writing_in(&self, folder: &Path) -> Self {
        let mut program = self.clone();
        if let Some(confinement) = &mut program.confinement {
            Arc::make_mut(confinement).writable.push(folder.into());
        }
        program
    }

    /// Returns a hash of its command and of all that it may read when confined, beyond the system.
    /// Of its toolchain, the interpreter and the names of Python's packages count.
    pub fn digest(&self) -> String {
        // Two builds of one source may lie in different entries of the cache.
        let entry = self
            .entry
            .as_deref()
            .unwrap_or(Path::new("\0"))
            .to_string_lossy();
        let placeless = |word: &OsStr| word.to_string_lossy().replace(&*entry, "");
        let command = self.invocation(Limits::DEFAULT, &[]).arguments;
        let mut key = Key::new("program").with_all(command.iter().map(|word| placeless(word)));
        let mut files: Vec<_> = self
            .own
            .paths
            .iter()
            .map(|path| (placeless(path.as_os_str()), digest::of_tree(path)))
            .collect();
        files.sort();
        for (name, content) in files {
            key = key.with(name).with(content);
        }
        // A new module may hide one of the language's own.
        let kind = self
            .origin
            .as_ref()
            .map(|origin| paths::extension(&origin.path));
        let beside = self
            .own
            .searched
            .iter()
            .flat_map(|folder| paths::children(folder));
        let modules = beside.filter(|path| {
            Some(paths::extension(path)) == kind || path.join("__init__.py").exists()
        });
        let runtime = self
            .tools
            .iter()
            .filter(|tool| command.first() == Some(&OsString::from(tool)) || self.origin.is_none());
        key.with_all(modules.map(|path| placeless(path.as_os_str())))
            .with_all(
                self.own
                    .linked
                    .iter()
                    .flat_map(fs::metadata)
                    .map(|metadata| inputs::state_of(&metadata)),
            )
            .with_all(runtime.map(|tool| installation::digest(tool)))
            .finish()
    }

    /// Returns the variables that it is run with, in a form that is fit for a key.
    pub fn environment(&self) -> String {
        format!("{:?}", self.variables)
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
        if let Some(aid) = &start.aid {
            invocation.allow_reading(aid);
        }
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
            confinement: self.confinement.clone(),
            ..Invocation::default()
        }
    }
}

impl BuildInfo {
    pub(super) fn of(source: &SourceFile) -> Self {
        Self {
            path: source.path.clone(),
            staged_name: source.staged_name.clone(),
            text: String::from_utf8_lossy(&source.text).into_owned(),
            ..Self::default()
        }
    }

    /// Returns `text` with the user's name for the source in place of its copy's or its full path.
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
