//! Finds compilers and interpreters, and tells their versions apart without starting them.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use regex::regex;

use super::builder::Builder;
use super::driver::Driver;
use super::environment;
use super::installation::SELECTING_FILES;
use super::languages::Recipe;
use super::request::Tool;
use crate::base::files::{paths, read};
use crate::exec::cache::Key;

/// Version managers go by these when they choose the program behind a shim.
const SELECTING_VARIABLES: [&str; 7] = [
    "PYENV_",
    "RUSTUP_TOOLCHAIN",
    "ASDF_",
    "MISE_",
    "JAVA_HOME",
    "GOROOT",
    "DEVELOPER_DIR",
];

/// Lists every installed program of these names, which are joined by `|`, in order of preference.
pub fn installed(names: &str, recipe: &Recipe) -> Result<Vec<PathBuf>> {
    let search = |name| which::which_all(name).into_iter().flatten();
    let found: Vec<_> = names.split('|').flat_map(search).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let is_usual = names.contains('|') || !(recipe.has_own_compile || recipe.has_own_run);
    let package = match recipe.name.as_str() {
        _ if !is_usual => "it",
        "c" => "GCC or Clang (Debian: apt install gcc; Windows: MinGW-w64)",
        "cpp" => "GCC or Clang (Debian: apt install g++; Windows: MinGW-w64)",
        "csharp" => "Mono (Debian: apt install mono-mcs libmono-system-numerics4.0-cil)",
        "go" => "Go (Debian: apt install golang-go)",
        "haskell" => "GHC (Debian: apt install ghc)",
        "java" => "a JDK (Debian: apt install default-jdk)",
        "javascript" => "Node.js (Debian: apt install nodejs)",
        "kotlin" => "Kotlin's command-line compiler and a JDK (conda-forge: kotlin)",
        "pascal" => "Free Pascal (Debian: apt install fp-compiler)",
        "php" => "PHP (Debian: apt install php-cli)",
        "python" => "Python 3 (Debian: apt install python3)",
        "ruby" => "Ruby (Debian: apt install ruby)",
        "rust" => "Rust (with rustup)",
        _ => "it",
    };
    let name = names.split('|').next().unwrap_or(names);
    bail!(
        "`{name}` is not on PATH; install {package}, or name another program under \
         [language.{}] in casecheck.toml",
        recipe.name
    )
}

pub fn find(
    builder: &mut Builder,
    names: &str,
    recipe: &Recipe,
    driver: &dyn Driver,
) -> Result<Tool> {
    let found = installed(names, recipe)?;
    let first = found[0].clone();
    // A wrapper such as ccache stands before the real compiler on PATH, so all of them count.
    let settings = driver
        .variables()
        .iter()
        .map(|name| environment::setting(name));
    let mut key = Key::new("tool")
        .with_all(found.iter().map(|path| paths::stamp(path)))
        .with_all(settings);
    if is_shim(&first) || is_rustup_proxy(&first) {
        key = key
            .with_all(selections())
            .with_all(variables_of_script(&first));
    }
    let version = key.finish();
    let Some(question) = driver.shim_question(recipe, &first) else {
        return Ok(Tool {
            path: first,
            version,
        });
    };
    let path = behind_shim(builder, &found, question, &version)?.unwrap_or(first);
    Ok(Tool {
        version: Key::new(&version).with(paths::stamp(&path)).finish(),
        path,
    })
}

pub fn is_shim(tool: &Path) -> bool {
    read::is_script(tool) || tool.iter().any(|part| part == "shims")
}

pub fn is_rustup_proxy(tool: &Path) -> bool {
    tool.with_file_name(format!("rustup{EXE_SUFFIX}")).exists()
}

/// Asks a shim, once, where the real program is. Starting through it can cost 100 ms each time.
fn behind_shim(
    builder: &mut Builder,
    shims: &[PathBuf],
    question: &[&str],
    key: &str,
) -> Result<Option<PathBuf>> {
    let recorded = |entry: PathBuf| {
        let path = PathBuf::from(fs::read_to_string(entry.join("path")).ok()?);
        path.is_file().then_some(path)
    };
    if let Some(entry) = builder.cache.find(key) {
        return Ok(recorded(entry));
    }
    for shim in shims {
        let mut command = vec![OsString::from(shim)];
        command.extend(question.iter().map(OsString::from));
        let Ok(Ok(answer)) = builder.run(command, &std::env::current_dir()?) else {
            continue;
        };
        let mut path = PathBuf::from(String::from_utf8_lossy(&answer.output).trim());
        if path.is_dir() {
            path = path.join("bin").join(shim.file_name().unwrap_or_default());
        }
        let record = |draft: &Path| {
            Ok(fs::write(
                draft.join("path"),
                path.as_os_str().as_encoded_bytes(),
            )?)
        };
        return Ok(recorded(builder.cache.find_or_make(key, record)?));
    }
    Ok(None)
}

/// Returns the settings of the variables that a wrapper script mentions, such as `$CXXFLAGS`.
fn variables_of_script(tool: &Path) -> Vec<String> {
    let mention = regex!(r"\$\{?([A-Z][A-Z0-9_]+)");
    let script = read::is_script(tool).then(|| read::text(tool).ok());
    let text = script.flatten().unwrap_or_default();
    let mentions = mention.captures_iter(&text);
    mentions
        .map(|found| environment::setting(&found[1]))
        .collect()
}

/// Returns the variables and the contents of the files by which version managers choose.
fn selections() -> BTreeSet<Vec<u8>> {
    let mut selections = BTreeSet::new();
    for (name, value) in std::env::vars_os() {
        let name = name.to_string_lossy();
        if SELECTING_VARIABLES
            .iter()
            .any(|start| name.starts_with(start))
        {
            selections.insert(format!("{name}={value:?}").into_bytes());
        }
    }
    let here = std::env::current_dir().unwrap_or_default();
    let mut files = Vec::new();
    for folder in here
        .ancestors()
        .map(Path::to_owned)
        .chain(std::env::home_dir())
    {
        files.extend(SELECTING_FILES.map(|name| folder.join(name)));
    }
    for (variable, name) in [("PYENV_ROOT", "version"), ("RUSTUP_HOME", "settings.toml")] {
        files.extend(std::env::var_os(variable).map(|root| Path::new(&root).join(name)));
    }
    files.retain(|file| file.is_file());
    selections.extend(files.iter().flat_map(|file| read::document(file)));
    selections
}
