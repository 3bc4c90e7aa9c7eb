//! What is known about one build before it starts.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use super::languages::Recipe;
use super::source::SourceFile;
use super::template::Template;
use crate::exec::process;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// The program is built as a judge would build it.
    Judge,
    /// The program is built with the sanitizers, where its language has them.
    Sanitized,
    /// The program is a validator, and is to read inputs whose lines end in LF.
    PlainValidator,
}

/// An installed compiler or interpreter.
#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// A hash of the installed version and of the variables that the tool reads.
    pub version: String,
}

impl Tool {
    pub fn name(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
}

/// What `{class}` stands for.
#[derive(Default)]
pub struct MainClass {
    /// With its package.
    pub name: String,
    /// Whether another class has as good a claim.
    pub is_guess: bool,
}

pub struct BuildRequest<'a> {
    pub source: &'a SourceFile,
    pub recipe: &'a Recipe,
    pub profile: Profile,
    pub compiler: Option<Tool>,
    pub interpreter: Option<Tool>,
    pub main_class: MainClass,
}

impl BuildRequest<'_> {
    /// Whether the compiler is the program of this name, however the settings call it.
    pub fn is_compiled_by(&self, name: &str) -> bool {
        self.compiler
            .as_ref()
            .is_some_and(|tool| tool.name() == name)
    }

    /// Returns the command that compiles in `folder`. It has no words if the language is not compiled.
    pub fn compile_command(&self, folder: &Path) -> Template {
        let mut command = Template::new(self.recipe.compile_arguments());
        if self.compiler.is_some() {
            command.arguments[0] = "{compiler}".to_owned();
        }
        self.with_values(command, folder)
    }

    /// Returns the command that runs what was built in `folder`.
    pub fn run_command(&self, folder: &Path) -> Template {
        let mut command = Template::new(self.recipe.language.run.iter().flatten());
        if self.interpreter.is_some() {
            command.arguments[0] = "{interpreter}".to_owned();
        }
        self.with_values(command, folder)
    }

    fn with_values(&self, command: Template, folder: &Path) -> Template {
        let source = match &self.source.staged_name {
            Some(name) => folder.join(name),
            None => self.source.path.clone(),
        };
        let path = |tool: &Option<Tool>| {
            tool.as_ref()
                .map(|tool| tool.path.clone())
                .unwrap_or_default()
        };
        command
            .with("compiler", path(&self.compiler))
            .with("interpreter", path(&self.interpreter))
            .with("source", source)
            .with("source-folder", process::plain_path(self.source.folder()))
            .with("build", folder)
            .with("program", folder.join(format!("Main{EXE_SUFFIX}")))
            .with("class", &self.main_class.name)
    }
}
