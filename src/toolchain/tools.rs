//! Finds compilers and interpreters, and tells their versions apart without starting them.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Workshop;
use super::cache::Key;
use super::languages::{Family, Recipe};
use crate::files::read;

/// What version managers go by when they choose the program behind a shim.
const SELECTING_VARIABLES: [&str; 7] = [
    "PYENV_",
    "RUSTUP_TOOLCHAIN",
    "ASDF_",
    "MISE_",
    "JAVA_HOME",
    "GOROOT",
    "DEVELOPER_DIR",
];
const SELECTING_FILES: [&str; 9] = [
    ".python-version",
    ".java-version",
    ".tool-versions",
    "mise.toml",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".pyenv/version",
    ".rustup/settings.toml",
    ".config/mise/config.toml",
];

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    /// Changes whenever the installed version does.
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

/// Every installed program of these names, which are joined by `|`, in order of preference.
pub fn installed(names: &str, recipe: &Recipe, family: Family) -> Result<Vec<PathBuf>> {
    let search = |name| {
        which::which_in_all(name, std::env::var_os("PATH"), &recipe.folder)
            .into_iter()
            .flatten()
    };
    let found: Vec<_> = names.split('|').flat_map(search).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let is_usual = names.contains('|') || !(recipe.has_own_compile || recipe.has_own_run);
    let package = family
        .package_to_install()
        .filter(|_| is_usual)
        .unwrap_or("it");
    let name = names.split('|').next().unwrap_or(names);
    bail!(
        "`{name}` is not on PATH; install {package}, or name another program under [language.{}] in casecheck.toml",
        recipe.name
    )
}

impl Workshop<'_> {
    pub(super) fn tool(&mut self, names: &str, recipe: &Recipe, family: Family) -> Result<Tool> {
        let found = installed(names, recipe, family)?;
        // A wrapper such as ccache stands before the real compiler on PATH, so all of them count.
        let key = Key::new("tool").with_all(found.iter().map(|path| stamp(path)));
        let is_proxy = family == Family::Rust
            && found[0]
                .with_file_name(format!("rustup{EXE_SUFFIX}"))
                .exists();
        let is_shim =
            is_proxy || read::is_script(&found[0]) || found[0].iter().any(|part| part == "shims");
        let version = if is_shim {
            key.with_all(selections())
        } else {
            key
        }
        .finish();
        let question: &[&str] = match family {
            Family::Python if !recipe.has_own_run && (cfg!(windows) || is_shim) => &[
                "-c",
                "import sys; sys.stdout.buffer.write(sys.executable.encode())",
            ],
            Family::Rust if !recipe.has_own_compile && is_proxy => &["--print", "sysroot"],
            _ => {
                return Ok(Tool {
                    path: found[0].clone(),
                    version,
                });
            }
        };
        let path = self
            .behind_shim(&found, question, &version)?
            .unwrap_or_else(|| found[0].clone());
        Ok(Tool {
            version: Key::new(&version).with(stamp(&path)).finish(),
            path,
        })
    }

    /// Asks a shim, once, where the real program is. Starting through it can cost 100 ms each time.
    fn behind_shim(
        &mut self,
        shims: &[PathBuf],
        question: &[&str],
        key: &str,
    ) -> Result<Option<PathBuf>> {
        let recorded = |entry: PathBuf| {
            fs::read_to_string(entry.join("path"))
                .ok()
                .map(PathBuf::from)
                .filter(|path| path.is_file())
        };
        if let Some(entry) = self.cache.find(key) {
            return Ok(recorded(entry));
        }
        for shim in shims {
            let arguments = [shim.as_os_str()]
                .into_iter()
                .chain(question.iter().map(AsRef::as_ref))
                .map(Into::into);
            let Ok(Ok(answer)) = self.execute(arguments.collect(), &std::env::current_dir()?)
            else {
                continue;
            };
            let answer = PathBuf::from(String::from_utf8_lossy(&answer.output).trim());
            let path = if answer.is_dir() {
                answer
                    .join("bin")
                    .join(shim.file_name().unwrap_or_default())
            } else {
                answer
            };
            let record = |draft: &Path| {
                Ok(fs::write(
                    draft.join("path"),
                    path.as_os_str().as_encoded_bytes(),
                )?)
            };
            return Ok(recorded(self.cache.find_or_make(key, record)?));
        }
        Ok(None)
    }
}

/// Where a file really is, its size and its age: installing another version changes one of them.
fn stamp(path: &Path) -> String {
    let facts = fs::metadata(path)
        .map(|file| (file.len(), file.modified().ok()))
        .ok();
    format!("{path:?} {:?} {facts:?}", path.canonicalize().ok())
}

fn selections() -> Vec<Vec<u8>> {
    let is_selecting = |name: &std::ffi::OsStr| {
        SELECTING_VARIABLES
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
    };
    let variables = std::env::vars_os().filter(|(name, _)| is_selecting(name));
    let here = std::env::current_dir().unwrap_or_default();
    let folders = here
        .ancestors()
        .map(Path::to_owned)
        .chain(std::env::home_dir());
    let in_folders = folders.flat_map(|folder| SELECTING_FILES.map(|name| folder.join(name)));
    let moved = [("PYENV_ROOT", "version"), ("RUSTUP_HOME", "settings.toml")];
    let moved = moved
        .into_iter()
        .filter_map(|(root, name)| Some(Path::new(&std::env::var_os(root)?).join(name)));
    let contents = in_folders
        .chain(moved)
        .filter(|path| path.is_file())
        .flat_map(|path| read::document(&path));
    let mut all: Vec<_> = variables
        .map(|pair| format!("{pair:?}").into_bytes())
        .chain(contents)
        .collect();
    all.sort();
    all.dedup();
    all
}
