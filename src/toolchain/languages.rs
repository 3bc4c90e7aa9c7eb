//! The table of languages: the built-in ones, as settings change and extend them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};

use super::template::Template;
use super::{environment, platform};
use crate::config::Language;
use crate::files::paths;

static BUILTIN: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
    toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid")
});

/// These compiler flags are followed by a folder to search or a file to read.
const SEARCH_FLAGS: [&str; 7] = [
    "-I",
    "-iquote",
    "-isystem",
    "-idirafter",
    "-include",
    "-imacros",
    "-L",
];

/// These flags of the JVM's compilers are followed by a list of folders and archives.
const CLASS_PATH_FLAGS: [&str; 5] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-sourcepath",
    "--source-path",
];

/// Names the built-in language that a file's extension belongs to, whatever the settings say.
pub fn builtin_name(path: &Path) -> Option<&'static str> {
    let extension = paths::extension(path);
    let (name, _) = BUILTIN
        .iter()
        .find(|(_, language)| claims(language, &extension))?;
    Some(name)
}

pub fn is_in_builtin_language(path: &Path) -> bool {
    builtin_name(path).is_some()
}

#[derive(Clone, Debug, Default)]
pub struct Languages {
    custom: BTreeMap<String, Language>,
    /// The relative paths in `custom` start from here.
    folder: PathBuf,
}

/// One language, with its settings laid over the built-in ones.
#[derive(Debug)]
pub struct Recipe {
    pub name: String,
    pub language: Language,
    /// Whether settings replaced the command, so that nothing may be assumed about it.
    pub has_own_compile: bool,
    pub has_own_run: bool,
    pub folder: PathBuf,
}

impl Languages {
    pub fn new(custom: BTreeMap<String, Language>, folder: PathBuf) -> Result<Self> {
        for (name, language) in &custom {
            let is_new = !BUILTIN.contains_key(name);
            if is_new && (language.extensions.is_none() || language.run.is_none()) {
                let known: Vec<_> = BUILTIN.keys().map(String::as_str).collect();
                bail!(
                    "[language.{name}] needs `extensions` and `run`, or the name of one of: {}",
                    known.join(", ")
                );
            }
            if language.run.as_ref().is_some_and(Vec::is_empty) {
                bail!("`run` in [language.{name}] is empty; name a program and its arguments");
            }
        }
        Ok(Self { custom, folder })
    }

    /// Gives what the settings say, without the built-in table.
    pub fn custom(&self) -> &BTreeMap<String, Language> {
        &self.custom
    }

    pub fn for_file(&self, path: &Path) -> Option<Recipe> {
        self.for_extension(&paths::extension(path))
    }

    /// Settings outrank the built-in table, so that a new language can take over an extension.
    pub fn for_extension(&self, extension: &str) -> Option<Recipe> {
        let is_kept = |name: &String| {
            self.custom
                .get(name)
                .is_none_or(|custom| custom.extensions.is_none())
        };
        let mut all = self
            .custom
            .iter()
            .chain(BUILTIN.iter().filter(|(name, _)| is_kept(name)));
        let (name, _) = all.find(|(_, language)| claims(language, extension))?;
        let custom = self.custom.get(name).cloned().unwrap_or_default();
        Some(Recipe {
            name: name.clone(),
            has_own_compile: custom.compile.is_some(),
            has_own_run: custom.run.is_some(),
            language: custom.over(BUILTIN.get(name).cloned().unwrap_or_default()),
            folder: self.folder.clone(),
        })
    }
}

impl Recipe {
    /// Gives the names that the compiler may have, joined by `|`.
    pub fn compiler(&self) -> Option<&str> {
        tool_names(self.language.compile.as_deref()?)
    }

    /// Gives the names that the interpreter may have, joined by `|`.
    pub fn interpreter(&self) -> Option<&str> {
        tool_names(self.language.run.as_deref()?)
    }

    /// Gives the compile command with its flags, or no words if the language is not compiled.
    pub fn compile_arguments(&self) -> Vec<String> {
        let compile = self.language.compile.as_deref().unwrap_or_default();
        let mut arguments: Vec<String> = Vec::new();
        if compile.is_empty() {
            return arguments;
        }
        for argument in compile.iter().chain(self.language.flags.iter().flatten()) {
            let follows = |flags: &[&str]| {
                arguments
                    .last()
                    .is_some_and(|last| flags.contains(&&**last))
            };
            let anchored = if follows(&CLASS_PATH_FLAGS) {
                environment::anchored("CLASSPATH", argument, &self.folder)
            } else {
                let flag = arguments.pop_if(|last| SEARCH_FLAGS.contains(&last.as_str()));
                self.anchored(flag.unwrap_or_default() + argument)
            };
            arguments.push(anchored);
        }
        // It changes no program, but would send the list of headers that were read to the assembler.
        arguments.retain(|argument| argument != "-pipe");
        arguments
    }

    /// Gives the variables that a run gets beyond those that it inherits as they are.
    pub fn variables(&self) -> Vec<(String, String)> {
        let mut variables = environment::search_paths();
        for (name, value) in self.language.env.iter().flatten() {
            variables.push((
                name.clone(),
                environment::anchored(name, value, &self.folder),
            ));
        }
        variables
    }

    /// Lists the files and folders that the compile command names, for a source in `source_folder`.
    pub fn named_paths(&self, source_folder: &Path) -> Vec<PathBuf> {
        let mut named = Vec::new();
        for argument in self.compile_arguments().iter().skip(1) {
            let (_, value) = split_flag(argument);
            // A path may be the whole of a value, or a part of one such as `-Wl,-T,/a` or `k=/b`.
            let parts = value.split([',', '=', platform::PATH_SEPARATOR]);
            named.extend(
                parts
                    .chain([value])
                    .filter_map(|part| as_path(part, source_folder)),
            );
        }
        named.dedup();
        named
    }

    /// Lists the named paths, and the folders in variables such as `CPATH` and `PYTHONPATH`.
    pub fn searched_paths(&self, source_folder: &Path) -> Vec<PathBuf> {
        let mut searched = self.named_paths(source_folder);
        for folder in environment::searched_folders(&self.variables()) {
            searched.extend(as_path(&folder.to_string_lossy(), source_folder));
        }
        searched
    }

    /// The compiler runs in the cache, so a path in an argument must be absolute.
    fn anchored(&self, argument: String) -> String {
        let (flag, value) = split_flag(&argument);
        let may_be_path = !value.is_empty() && (!flag.is_empty() || value.contains(['/', '.']));
        let path = self.folder.join(value);
        if may_be_path && path.exists() {
            format!("{flag}{}", path.display())
        } else {
            argument
        }
    }
}

fn as_path(text: &str, source_folder: &Path) -> Option<PathBuf> {
    let values = Template::default().with("source-folder", source_folder);
    Some(PathBuf::from(values.fill(text))).filter(|path| path.is_absolute())
}

/// Parts an argument into its search flag, which may be empty, and the rest.
fn split_flag(argument: &str) -> (&str, &str) {
    let flag = SEARCH_FLAGS
        .into_iter()
        .find(|flag| argument.starts_with(flag));
    argument.split_at(flag.unwrap_or_default().len())
}

/// A command that starts with a placeholder needs nothing from PATH.
fn tool_names(command: &[String]) -> Option<&str> {
    command
        .first()
        .map(String::as_str)
        .filter(|name| !name.contains('{'))
}

fn claims(language: &Language, extension: &str) -> bool {
    language.extensions.iter().flatten().any(|claimed| {
        claimed
            .trim_start_matches('.')
            .eq_ignore_ascii_case(extension)
    })
}
