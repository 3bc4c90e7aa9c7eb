//! The table of languages: the built-in ones, as settings change and extend them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};

use crate::config::Language;
use crate::files::paths;

static BUILTIN: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
    toml::from_str(include_str!("languages.toml")).expect("the built-in table is valid")
});

/// What kind of text a source is, whichever commands build and run it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    C,
    Cpp,
    Python,
    Java,
    Kotlin,
    JavaScript,
    Rust,
    Go,
    Other,
}

/// Each built-in language, its family, and what to install for it.
const FAMILIES: [(&str, Family, &str); 8] = [
    (
        "c",
        Family::C,
        "GCC or Clang (Debian: apt install gcc; Windows: MinGW-w64)",
    ),
    (
        "cpp",
        Family::Cpp,
        "GCC or Clang (Debian: apt install g++; Windows: MinGW-w64)",
    ),
    (
        "python",
        Family::Python,
        "Python 3 (Debian: apt install python3)",
    ),
    (
        "java",
        Family::Java,
        "a JDK (Debian: apt install default-jdk)",
    ),
    (
        "kotlin",
        Family::Kotlin,
        "Kotlin's command-line compiler and a JDK (conda-forge: kotlin)",
    ),
    (
        "javascript",
        Family::JavaScript,
        "Node.js (Debian: apt install nodejs)",
    ),
    ("rust", Family::Rust, "Rust (with rustup)"),
    ("go", Family::Go, "Go (Debian: apt install golang-go)"),
];

impl Family {
    pub fn of(path: &Path) -> Self {
        let extension = paths::extension(path);
        FAMILIES
            .iter()
            .find(|(name, ..)| claims(&BUILTIN[*name], &extension))
            .map_or(Self::Other, |row| row.1)
    }

    pub fn is_c_like(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether the compiler must be given all the sources of a program, not just the first.
    pub fn links_sources(self) -> bool {
        matches!(
            self,
            Self::C | Self::Cpp | Self::Java | Self::Kotlin | Self::Go
        )
    }

    pub fn package_to_install(self) -> Option<&'static str> {
        FAMILIES.iter().find(|row| row.1 == self).map(|row| row.2)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Languages {
    custom: BTreeMap<String, Language>,
    /// What the relative paths in `custom` start from.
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

fn claims(language: &Language, extension: &str) -> bool {
    language.extensions.iter().flatten().any(|claimed| {
        claimed
            .trim_start_matches('.')
            .eq_ignore_ascii_case(extension)
    })
}
