//! What a language needs beyond its commands: staging, dependencies, additions and a warm start.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::background::BackgroundTask;
use super::builder::{Builder, CompileError, Printed};
use super::depfile;
use super::inputs::Inputs;
use super::languages::Recipe;
use super::program::Program;
use super::request::{BuildRequest, MainClass};
use super::source::SourceFile;
use crate::base::text::decode;
use crate::exec::cache::Cache;
use crate::exec::process;

/// Every method has a default, so that a driver says only what is particular to its language.
pub trait Driver: Sync {
    /// Returns why this source cannot be run even with the tools installed.
    fn obstacle(&self, _source: &SourceFile) -> Option<&'static str> {
        None
    }

    /// Returns the text that the compiler is to read.
    fn decode(&self, saved: &[u8]) -> Vec<u8> {
        decode::text(saved).into_bytes()
    }

    /// Names the copy that is compiled, if there must be one. MinGW needs such names to be ASCII.
    fn staged_name(&self, _text: &[u8]) -> Option<String> {
        None
    }

    fn main_class(&self, _text: &[u8]) -> MainClass {
        MainClass::default()
    }

    /// Whether the compiler must be given all the sources of a program, and not just the first.
    fn compiles_companions(&self) -> bool {
        false
    }

    /// Returns the path of a companion's copy within the build's folder.
    fn companion_name(&self, index: usize, staged_name: &str) -> String {
        staged_name.replacen("Main.", &format!("Part{index}."), 1)
    }

    fn takes_graders(&self) -> bool {
        self.compiles_companions()
    }

    /// Changes the usual commands to what this source asks for.
    fn adapt(&self, _source: &SourceFile, _recipe: &mut Recipe) {}

    /// Returns the way to build a source that does not compile alone, if it is a part of a project.
    fn project(&self, _source: &SourceFile) -> Option<Project> {
        None
    }

    /// Returns what may cure a compile error.
    fn hint(&self, _builder: &mut Builder, _refused: &Refused) -> Result<Option<String>> {
        Ok(None)
    }

    /// Returns another language that a source with this extension may really be in.
    fn alternative(&self, _source: &SourceFile) -> Option<Alternative> {
        None
    }

    /// Lists the relative paths that a text may refer to, or gives `None` if they cannot be known.
    fn references(&self, _text: &[u8]) -> Option<Vec<String>> {
        Some(Vec::new())
    }

    /// Returns which files the language's runtime loads for this text.
    fn loading(&self, _text: &[u8]) -> Loading {
        Loading::Anything
    }

    /// Names what the runtime looks for in the source's folder and in each above it.
    fn found_above(&self) -> &'static [&'static str] {
        &[]
    }

    /// Returns the arguments that make `tool` print where the real program is, if it may be a shim.
    fn shim_question(&self, _recipe: &Recipe, _tool: &Path) -> Option<&'static [&'static str]> {
        None
    }

    fn additions(&self, _builder: &mut Builder, _request: &BuildRequest) -> Result<Additions> {
        Ok(Additions::default())
    }

    /// Lists the variables that change what the language's tools make.
    fn variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// Returns the complaint of the language's runtime, if it could not start what was built.
    fn refusal(&self, _builder: &mut Builder, _done: &Compilation) -> Result<Option<CompileError>> {
        Ok(None)
    }

    /// Returns what a build read, or gives `None` if that cannot be known.
    fn inputs(&self, _builder: &mut Builder, _done: &Compilation) -> Result<Option<Inputs>> {
        Ok(None)
    }

    /// Takes the report of what was read out of all that the compiler printed.
    fn messages(&self, printed: String) -> String {
        printed
    }

    /// Returns the task that makes a folder of precompiled headers, if this build would gain from one.
    fn precompiled_header(
        &self,
        _request: &BuildRequest,
        _additions: &Additions,
    ) -> Option<BackgroundTask> {
        None
    }

    /// Completes the built program, such as with a warm start.
    fn finish(
        &self,
        _cache: &Cache,
        _request: &BuildRequest,
        _program: &mut Program,
    ) -> Result<()> {
        Ok(())
    }
}

/// Which code a program loads as it runs, besides libraries.
#[derive(Clone, Copy, PartialEq)]
pub enum Loading {
    Nothing,
    /// It loads those that [`Driver::references`] lists.
    Modules,
    /// It may load any code that lies beside it.
    Anything,
}

/// A compiler's run that has succeeded.
pub struct Compilation<'a> {
    pub request: &'a BuildRequest<'a>,
    pub folder: &'a Path,
    pub printed: Printed,
}

impl Compilation<'_> {
    /// Returns those of the listed files that the build did not make for itself, if all are there.
    pub fn outside(&self, cache: &Cache, listed: Vec<PathBuf>) -> Option<BTreeSet<PathBuf>> {
        depfile::outside(listed, &[cache.folder(), &self.printed.temporary_folder])
    }

    /// Lists what the linker read. One that does not say is trusted only with the system's own
    /// libraries.
    pub fn linked(&self) -> Option<Vec<PathBuf>> {
        let arguments = self.request.recipe.compile_arguments();
        let names_library = |argument: &String| {
            let is_for_linker = ["-l", "-L", "-Wl,", "-Xlinker"]
                .iter()
                .any(|flag| argument.starts_with(flag));
            is_for_linker && !["-lm", "-lpthread"].contains(&argument.as_str())
        };
        let only_system = || (!arguments.iter().any(names_library)).then(Vec::new);
        depfile::linked(self.folder).or_else(only_system)
    }

    /// Returns the inputs of a compiler that reads nothing but the libraries that it is told of.
    pub fn named_libraries(&self) -> Inputs {
        let BuildRequest { recipe, source, .. } = self.request;
        Inputs {
            libraries: recipe.named_paths(source.folder()).into_iter().collect(),
            ..Inputs::default()
        }
    }

    /// Returns the inputs of a language whose usual compile command only checks the syntax.
    pub fn of_syntax_check(&self) -> Option<Inputs> {
        (!self.request.recipe.has_own_compile).then(Inputs::default)
    }
}

/// A compiler's run that has failed.
pub struct Refused<'a> {
    pub request: &'a BuildRequest<'a>,
    pub command: &'a [OsString],
    pub folder: &'a Path,
    pub output: &'a str,
}

pub struct Project {
    /// Its files lie in and below this folder.
    pub root: PathBuf,
    /// Replaces the language's command, and runs in the source's own folder.
    pub compile: Vec<String>,
}

pub struct Alternative {
    pub extension: &'static str,
    /// Whether the source is so plainly in that language that its own need not be tried.
    pub is_certain: bool,
}

/// What a driver adds to the compile command.
#[derive(Default)]
pub struct Additions {
    /// Flags that change the program, and so are a part of its key in the cache.
    pub flags: Vec<String>,
    /// Flags that say where files are, or ask which were read. Those files are in the key instead.
    pub search_flags: Vec<OsString>,
    pub stub: Option<Stub>,
}

/// An object file that makes the program a fork server.
pub struct Stub {
    /// The argument that links it in.
    pub argument: OsString,
    /// The compiler's messages call it by this name.
    pub file_name: &'static str,
    pub text: &'static str,
}

/// Joins a flag and a path into one argument, such as `-Ilib`.
pub fn flag_with_path(flag: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(flag);
    argument.push(process::plain_path(path));
    argument
}
