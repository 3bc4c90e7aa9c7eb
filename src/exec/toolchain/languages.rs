//! The table of languages: the built-in ones, as settings change and extend them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::bytes::regex;

use super::template::Template;
use super::{anchoring, environment, platform};
use crate::base::files::{paths, read};
use crate::model::config::{Language, LanguageTable, LanguageTables};

static BUILTIN: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
    toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid")
});

/// The extensions of languages that are not built in, so that a solution in one is noticed.
const OTHER_LANGUAGES: &str = "ada adb apl asm awk bas bash bf clj cob coffee cr cu dart dpr el elm erl \
    ex exs f f90 f95 factor fs fsx gleam golf groovy hx idr jl kts lean lisp lsp lua m ml mm mojo nim odin \
    pl pro ps1 purs pyw pyx r raku rkt sage scala scm sed sh sml sql st swift tcl ts v vb vim wat ws zig zsh";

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

pub fn is_in_other_language(path: &Path) -> bool {
    let extension = paths::extension(path);
    OTHER_LANGUAGES
        .split_whitespace()
        .any(|other| other == extension)
}

/// Some editors add `.txt` to the name of a source, or put it in place of the extension.
pub fn is_source_saved_as_text(path: &Path) -> bool {
    let has_code = || {
        regex!(r"(?m-u)^(?:#include|import |def )|\bprint\(|\bmain *\(")
            .is_match(&read::head(path, 4096))
    };
    paths::extension(path) == "txt"
        && (is_in_builtin_language(&path.with_extension("")) || has_code())
}

#[derive(Clone, Debug, Default)]
pub struct Languages {
    /// What the settings say, with their paths made absolute.
    custom: BTreeMap<String, Language>,
    written: BTreeMap<String, Language>,
    /// Added after the flags of C and C++.
    c_flags: Vec<String>,
}

/// One language, with its settings laid over the built-in ones.
#[derive(Debug)]
pub struct Recipe {
    pub name: String,
    pub language: Language,
    /// Whether settings replaced the command, so that nothing may be assumed about it.
    pub has_own_compile: bool,
    pub has_own_run: bool,
    /// Whether the compiler runs among the source's own files, rather than in the cache.
    pub is_for_project: bool,
}

impl Languages {
    pub fn new(tables: &LanguageTables) -> Result<Self> {
        let mut languages = Self::default();
        for LanguageTable {
            name,
            language,
            file,
        } in &tables.0
        {
            let folder = file.parent().unwrap_or(file);
            let anchored = anchoring::language(language.clone(), folder);
            lay_over(&mut languages.custom, name, anchored);
            // A package's own tables hold the path of its checkout, and follow from its manifest.
            if file != Path::new("") {
                lay_over(&mut languages.written, name, language.clone());
            }
        }
        for LanguageTable { name, file, .. } in tables.0.iter().rev() {
            check(name, &languages.custom[name])
                .with_context(|| format!("in {}", paths::name(file)))?;
        }
        Ok(languages)
    }

    /// Adds flags for C and C++ before those that it has. Their relative paths start from `folder`.
    pub(super) fn with_c_flags(self, flags: &[String], folder: &Path) -> Self {
        Self {
            c_flags: [anchoring::arguments(flags, folder), self.c_flags].concat(),
            ..self
        }
    }

    /// Returns what the settings say, in a form that is the same in every checkout.
    pub fn as_written(&self) -> &BTreeMap<String, Language> {
        &self.written
    }

    pub fn knows(&self, path: &Path) -> bool {
        let extension = paths::extension(path);
        let mut all = self.custom.values().chain(BUILTIN.values());
        all.any(|language| claims(language, &extension))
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
        let mut recipe = Recipe {
            name: name.clone(),
            has_own_compile: custom.compile.is_some(),
            has_own_run: custom.run.is_some(),
            is_for_project: false,
            language: custom.over(BUILTIN.get(name).cloned().unwrap_or_default()),
        };
        if ["c", "cpp"].contains(&name.as_str()) {
            let flags = recipe.language.flags.get_or_insert_default();
            flags.extend_from_slice(&self.c_flags);
        }
        Some(recipe)
    }
}

fn lay_over(lower: &mut BTreeMap<String, Language>, name: &str, upper: Language) {
    let merged = upper.over(lower.remove(name).unwrap_or_default());
    lower.insert(name.to_owned(), merged);
}

fn check(name: &str, language: &Language) -> Result<()> {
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
    Ok(())
}

impl Recipe {
    /// Returns the names that the compiler may have, joined by `|`.
    pub fn compiler(&self) -> Option<&str> {
        tool_names(self.language.compile.as_deref()?)
    }

    /// Returns the names that the interpreter may have, joined by `|`.
    pub fn interpreter(&self) -> Option<&str> {
        tool_names(self.language.run.as_deref()?)
    }

    /// Returns the compile command with its flags, or no words if the language is not compiled.
    pub fn compile_arguments(&self) -> Vec<String> {
        let mut arguments = self.language.compile.clone().unwrap_or_default();
        if !arguments.is_empty() {
            arguments.extend(self.language.flags.iter().flatten().cloned());
        }
        // It changes no program, but would send the list of headers that were read to the assembler.
        arguments.retain(|argument| argument != "-pipe");
        arguments
    }

    /// Returns the variables that a run gets beyond those that it inherits as they are.
    pub fn variables(&self) -> Vec<(String, String)> {
        let mut variables = environment::search_paths();
        variables.extend(self.language.env.clone().into_iter().flatten());
        variables
    }

    /// Lists the files and folders that the compile command names, for a source in `source_folder`.
    pub fn named_paths(&self, source_folder: &Path) -> Vec<PathBuf> {
        paths_among(self.compile_arguments().iter().skip(1), source_folder)
    }

    /// Lists the files and folders that `run` and `env` name.
    pub fn run_paths(&self, source_folder: &Path) -> Vec<PathBuf> {
        let values = self.language.env.iter().flatten().map(|(_, value)| value);
        paths_among(
            self.language.run.iter().flatten().chain(values),
            source_folder,
        )
    }

    /// Whether the source itself is read when the program runs.
    pub fn runs_source(&self) -> bool {
        let mut words = self.language.run.iter().flatten();
        words.any(|word| word.contains("{source"))
    }

    /// Lists the named paths, and the folders in variables such as `CPATH` and `PYTHONPATH`.
    pub fn searched_paths(&self, source_folder: &Path) -> Vec<PathBuf> {
        let mut searched = self.named_paths(source_folder);
        for folder in environment::searched_folders(&self.variables()) {
            searched.extend(as_path(&folder.to_string_lossy(), source_folder));
        }
        searched
    }
}

fn paths_among<'a>(words: impl Iterator<Item = &'a String>, source_folder: &Path) -> Vec<PathBuf> {
    let mut named = Vec::new();
    for word in words {
        let (_, value) = anchoring::split_flag(word);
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

fn as_path(text: &str, source_folder: &Path) -> Option<PathBuf> {
    let values = Template::default().with("source-folder", source_folder);
    Some(PathBuf::from(values.fill(text))).filter(|path| path.is_absolute())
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
