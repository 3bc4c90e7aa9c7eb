//! Where the system and the toolchains are installed. Every confined program may read these.

use std::env;
use std::path::{Path, PathBuf};

use super::digest;
use crate::base::files::{paths, read};
use crate::exec::cache::Key;

const SYSTEM: &str = "/bin /sbin /usr /lib /lib32 /lib64 /libx32 /etc /opt /nix/store /gnu/store /snap \
    /proc /sys/devices/system /sys/fs/cgroup /sys/kernel/mm /home/linuxbrew/.linuxbrew";

/// An installation keeps these beside its `bin`. Others there may be private, as in `~/.cargo`.
const PARTS: &str = "bin lib lib32 lib64 libexec include share conf release jre pyvenv.cfg \
    lib_pypy lib-python site-packages gems specifications extensions";

/// Languages look for the user's own packages in these folders of the home.
const IN_HOME: [&str; 5] = [
    ".local/lib",
    ".gem/ruby",
    ".local/share/gem/ruby",
    ".node_modules",
    "perl5",
];

/// Version managers go by these when they choose the program behind a shim.
pub const SELECTING_FILES: [&str; 9] = [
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

pub fn is_system_folder(folder: &Path) -> bool {
    folder.parent().is_none()
        || SYSTEM
            .split_whitespace()
            .any(|own| folder == Path::new(own))
}

/// Lists the system's folders, and the installations that the user's variables lead to.
pub fn shared() -> Vec<PathBuf> {
    let mut folders: Vec<_> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
    let listed = |name| Vec::from_iter(env::split_paths(&env::var_os(name).unwrap_or_default()));
    let on_path = listed("PATH")
        .into_iter()
        .filter(|folder| folder.is_absolute());
    folders.extend(on_path.flat_map(|folder| around(&folder)));
    let homes = [
        "JAVA_HOME",
        "PYTHONHOME",
        "PYTHONUSERBASE",
        "GEM_HOME",
        "GEM_PATH",
    ];
    let homes = homes
        .into_iter()
        .flat_map(listed)
        .filter(|home| home.is_absolute());
    folders.extend(homes.flat_map(|home| parts_of(&home)));
    if let Some(home) = env::home_dir() {
        folders.extend(
            IN_HOME
                .iter()
                .chain(&SELECTING_FILES)
                .map(|name| home.join(name)),
        );
    }
    folders
}

/// Lists what a compiler or an interpreter needs, both where it is found and where its link leads.
pub fn of_tool(tool: &Path) -> Vec<PathBuf> {
    let places = [Some(tool.to_owned()), tool.canonicalize().ok()];
    let folders = places.iter().flatten().flat_map(|tool| tool.parent());
    folders.flat_map(around).chain([tool.to_owned()]).collect()
}

/// Lists a folder of programs with the installation that it is a part of.
fn around(folder: &Path) -> Vec<PathBuf> {
    let Some(prefix) = folder.parent() else {
        return Vec::new();
    };
    // A version manager's shims lead anywhere in its folder.
    if folder.ends_with("shims") {
        return vec![prefix.to_owned()];
    }
    if !folder.ends_with("bin") {
        return vec![folder.to_owned()];
    }
    let mut parts = parts_of(prefix);
    // A virtual environment names the Python that it was made from.
    let settings = read::text(&prefix.join("pyvenv.cfg")).unwrap_or_default();
    let bases = settings
        .lines()
        .flat_map(|line| Path::new(line.strip_prefix("home = ")?).parent());
    parts.extend(bases.flat_map(parts_of));
    parts
}

fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    let is_private = |name: &&str| match *name {
        // In `~/.local` it holds the data of all the user's programs.
        "share" => prefix.ends_with(".local") || env::home_dir().as_deref() == Some(prefix),
        // Only a JDK needs it.
        "conf" => !prefix.join("release").is_file(),
        _ => false,
    };
    let names = PARTS.split_whitespace().filter(|name| !is_private(name));
    names.map(|name| prefix.join(name)).collect()
}

/// Finds the program that runs a command which starts with this word: the word itself, or the one
/// that a script's first line names.
pub fn interpreter_of(word: &Path) -> Option<PathBuf> {
    let head = String::from_utf8_lossy(&read::head(word, 256)).into_owned();
    let line = head.strip_prefix("#!").and_then(|rest| rest.lines().next());
    let mut named = line.unwrap_or_default().split_whitespace().map(Path::new);
    let is_program = |name: &&Path| !name.ends_with("env") && *name != Path::new("-S");
    which::which(named.find(is_program).unwrap_or(word)).ok()
}

/// Tells one installation of an interpreter from another. The program that starts a JVM is the same in
/// many versions, so the file that names the version counts too.
pub fn digest(interpreter: &Path) -> String {
    let real = interpreter.canonicalize().unwrap_or(interpreter.to_owned());
    let mut files = Vec::from_iter(real.ancestors().nth(2).map(|home| home.join("release")));
    if paths::lossless(real.file_name().unwrap_or_default()).starts_with("py") {
        files.extend(python_packages(interpreter));
    }
    let with_content = |file: &PathBuf| format!("{file:?} {:?}", digest::of_file(file));
    Key::new("interpreter")
        .with_all(files.iter().chain([&real]).map(with_content))
        .finish()
}

/// Lists the folders of the packages that are installed in place for a Python, as `pip install -e` does.
pub fn editable_folders(interpreter: &Path) -> Vec<PathBuf> {
    let mut lists = python_packages(interpreter);
    lists.retain(|file| paths::extension(file) == "pth");
    let texts = lists.iter().flat_map(|file| read::text(file));
    let folders = texts.flat_map(|text| Vec::from_iter(text.lines().map(PathBuf::from)));
    folders.filter(|folder| folder.is_absolute()).collect()
}

/// Lists what is installed for a Python: each package by its name, which holds its version, and each
/// module that is one file.
fn python_packages(interpreter: &Path) -> Vec<PathBuf> {
    let mut prefixes = vec![PathBuf::from("/usr/local")];
    prefixes.extend(interpreter.ancestors().nth(2).map(Path::to_owned));
    prefixes.extend(env::var_os("PYTHONUSERBASE").map(PathBuf::from));
    prefixes.extend(env::home_dir().map(|home| home.join(".local")));
    let versions = prefixes
        .iter()
        .flat_map(|prefix| paths::children(&prefix.join("lib")));
    let is_python = |folder: &PathBuf| {
        paths::lossless(folder.file_name().unwrap_or_default()).starts_with("py")
    };
    let sites = versions
        .filter(is_python)
        .flat_map(|folder| ["site-packages", "dist-packages"].map(|name| folder.join(name)));
    let mut installed: Vec<_> = sites.flat_map(|site| paths::children(&site)).collect();
    installed.retain(|path| !path.ends_with("__pycache__"));
    installed
}
