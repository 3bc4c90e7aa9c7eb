//! The variables that compilers and built programs inherit.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use regex::regex;

use crate::base::files::paths;

/// Variables that would make a tool or a runtime differ from the judge's. They are not passed on.
const DISTURBING: &str = "FORCE_COLOR CLICOLOR_FORCE DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES \
    JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS JDK_JAVAC_OPTIONS \
    NODE_OPTIONS PYTHON_COLORS PYTHONDEVMODE PYTHONHASHSEED PYTHONINSPECT \
    PYTHONINTMAXSTRDIGITS PYTHONIOENCODING PYTHONOPTIMIZE PYTHONSAFEPATH \
    PYTHONTRACEMALLOC PYTHONUNBUFFERED PYTHONVERBOSE PYTHONWARNINGS GOARCH \
    GOOS GODEBUG GOGC RUST_MIN_STACK LSAN_OPTIONS";

/// Variables that list folders to search.
const SEARCH_PATHS: [&str; 11] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "NODE_PATH",
    "CLASSPATH",
    "MONO_PATH",
    "RUBYLIB",
    "PERL5LIB",
];

/// Returns those of the user's variables that a confined program gets: what finds a language's
/// tools and libraries, and the locale.
pub fn needed() -> Vec<(String, String)> {
    let needed_pattern = regex!("(?x)^(?: PATH|HOME|LANG|LC_[A-Z]+|TZ|LOCALE_ARCHIVE|JAVA_HOME|PYTHONHOME|PYTHONUSERBASE|PYTHONNOUSERSITE
              | VIRTUAL_ENV|CONDA_PREFIX|GEM_HOME|GEM_PATH|DOTNET_ROOT|GOROOT|RUSTUP_HOME|RUSTUP_TOOLCHAIN
              | (?:PYENV|RBENV|NODENV|JENV|ASDF|MISE|VOLTA)_(?:[A-Z]+_)?(?:ROOT|VERSION|DIR|HOME) )$");
    let texts = env::vars_os()
        .flat_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let mut needed: Vec<_> = texts
        .filter(|(name, _)| needed_pattern.is_match(name))
        .collect();
    needed.sort();
    needed.extend(search_paths());
    needed
}

/// Lists the disturbing variables that are set.
pub fn disturbing() -> Vec<String> {
    let set = DISTURBING
        .split(' ')
        .filter(|name| env::var_os(name).is_some());
    set.map(String::from).collect()
}

/// Returns the inherited search paths in a form that means the same in any folder.
pub fn search_paths() -> Vec<(String, String)> {
    let here = env::current_dir().unwrap_or_default();
    let inherited = |name: &str| {
        Some((
            name.to_owned(),
            anchored(name, &env::var(name).ok()?, &here),
        ))
    };
    SEARCH_PATHS.into_iter().filter_map(inherited).collect()
}

/// Tells what a tool finds in a variable, in a form that is fit for a key.
pub fn setting(name: &str) -> String {
    let here = env::current_dir().unwrap_or_default();
    let value = env::var_os(name).map(|value| anchored(name, &paths::lossless(&value), &here));
    format!("{name}={value:?}")
}

/// Lists the folders that these variables tell a tool or a program to search.
pub fn searched_folders(variables: &[(String, String)]) -> Vec<PathBuf> {
    let lists = variables
        .iter()
        .filter(|(name, _)| SEARCH_PATHS.contains(&name.as_str()));
    lists.flat_map(|(_, list)| env::split_paths(list)).collect()
}

/// Lists the inherited folders in which a built-in language looks for modules, or else any language.
pub fn module_folders(language: Option<&str>) -> Vec<PathBuf> {
    let names: &[&str] = match language {
        Some("python") => &["PYTHONPATH"],
        Some("javascript") => &["NODE_PATH"],
        Some("ruby") => &["RUBYLIB"],
        Some("csharp") => &["MONO_PATH"],
        Some(_) => &[],
        None => &[
            "PYTHONPATH",
            "NODE_PATH",
            "RUBYLIB",
            "PERL5LIB",
            "CLASSPATH",
        ],
    };
    inherited_folders(names)
}

pub fn inherited_folders(names: &[&str]) -> Vec<PathBuf> {
    let mut variables = search_paths();
    variables.retain(|(name, _)| names.contains(&name.as_str()));
    searched_folders(&variables)
}

/// Returns a variable's value, with its relative entries taken from `folder` if it is a search path.
pub fn anchored(name: &str, value: &str, folder: &Path) -> String {
    if !SEARCH_PATHS.contains(&name) || value.is_empty() {
        return value.to_owned();
    }
    let is_placeholder =
        |entry: &Path| matches!(entry.as_os_str().as_encoded_bytes(), [b'{' | b'$', ..]);
    let entries = env::split_paths(OsStr::new(value)).map(|entry| {
        if is_placeholder(&entry) {
            entry
        } else {
            paths::from_folder(folder, &entry)
        }
    });
    env::join_paths(entries).map_or_else(
        |_| value.to_owned(),
        |list| list.to_string_lossy().into_owned(),
    )
}
