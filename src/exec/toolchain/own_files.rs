//! The user's files that a program may read as it runs.
//!
//! A confined program is granted these and no others, and its digest is taken of the same set. So a
//! file that is missed here makes a run fail, and cannot make a result stale.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::boundary::{Boundary, OwnFiles};
use super::driver::Loading;
use super::languages::{self, Languages, Recipe};
use super::source::SourceFile;
use super::{assembly, drivers, environment, includes, installation};
use crate::base::files::{mounts, paths, read};
use crate::exec::{cache, process};

/// Below a script's folder, this many entries are looked through for code.
const MOST_ENTRIES: usize = 20_000;

/// In a package these hold tests, solutions and statements, and such files at its top are its manifest,
/// reports and documents.
const APART_FOLDERS: &str = "data tests input output in out submissions solutions solution sol \
    statement statements statement-sections problem_statement problem_slide testo";
const APART_FILES: &str = "yaml toml xml json html md pdf zip log";

/// A runtime or a dynamic linker loads files of these kinds.
const LIBRARIES: [&str; 5] = [".so", ".dylib", ".dll", ".jar", ".class"];

/// Finds what is known before a program is built.
pub struct Finder<'a> {
    pub boundary: &'a Boundary,
    pub languages: &'a Languages,
    pub own: OwnFiles,
}

impl Finder<'_> {
    /// `source` is the program's main source, if it is in a known language.
    pub fn find(
        mut self,
        program: &Path,
        source: Option<(&SourceFile, &Recipe)>,
        is_helper: bool,
    ) -> OwnFiles {
        self.add(self.boundary.read.clone());
        let linked = environment::inherited_folders(&["LD_LIBRARY_PATH"]);
        self.own.linked.extend(libraries_in(&linked));
        self.add_commands();
        if program.is_dir() {
            self.add(assembly::files_below(program));
            self.own.searched.insert(program.to_owned());
        }
        let loading = match source {
            Some((source, recipe)) => self.add_source(source, recipe),
            None => self.add_executable(program),
        };
        if is_helper && self.boundary.is_package {
            self.add_package(&mounts::original(program), loading);
        }
        self.own.paths.retain(|path| !self.boundary.is_case(path));
        self.own
    }

    /// A folder on `PATH` that lies in the user's work holds their own programs, and is no toolchain.
    fn add_commands(&mut self) {
        let places = [
            env::current_dir().unwrap_or_default(),
            self.boundary.folder.clone(),
        ];
        let is_work =
            |place: &&PathBuf| place.parent().is_some() && Some(*place) != env::home_dir().as_ref();
        for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
            let is_own = places
                .iter()
                .filter(is_work)
                .any(|place| folder.starts_with(place));
            if is_own && !folder.with_file_name("pyvenv.cfg").exists() {
                let commands = paths::children(&folder).into_iter();
                self.add(commands.filter(|file| process::is_executable(file)));
            }
        }
    }

    fn add_source(&mut self, source: &SourceFile, recipe: &Recipe) -> Loading {
        let driver = drivers::for_file(&source.path);
        let sources = || source.companions.iter().chain([source]);
        let mut named = recipe.run_paths(source.folder());
        named.extend(environment::module_folders(languages::builtin_name(
            &source.path,
        )));
        if recipe.name == "python" {
            let mut names = recipe.interpreter().unwrap_or_default().split('|');
            let interpreter = names.find_map(|name| which::which(name).ok());
            named.extend(
                interpreter
                    .iter()
                    .flat_map(|path| installation::editable_folders(path)),
            );
        }
        let (folders, files): (Vec<_>, Vec<_>) = named.into_iter().partition(|path| path.is_dir());
        self.add(files.into_iter().filter(|file| file.is_file()));
        self.own.searched.extend(folders.iter().cloned());
        self.add(libraries_in(&folders));
        if !recipe.runs_source() {
            let below = folders.iter().flat_map(|folder| code_below(folder));
            self.add(below.filter(|file| paths::extension(file) == "class"));
            return Loading::Nothing;
        }
        self.add(sources().map(|source| source.path.clone()));
        let real = source.path.canonicalize().unwrap_or(source.path.clone());
        let beside = BTreeSet::from_iter(
            sources()
                .map(SourceFile::folder)
                .chain(real.parent())
                .map(Path::to_owned),
        );
        let roots = Vec::from_iter(beside.into_iter().chain(folders.iter().cloned()));
        self.own.searched.extend(roots.iter().cloned());

        let named = includes::find(source, driver, roots.clone()).paths;
        let modules: Vec<_> = named
            .iter()
            .filter(|file| file.is_file() && self.is_module(file, source))
            .collect();
        let texts = sources()
            .map(|source| &source.path)
            .chain(modules.iter().copied())
            .flat_map(|file| read::document(file));
        let mut loadings = texts.map(|text| driver.loading(&text));
        let loading = loadings
            .find(|&loading| loading == Loading::Anything)
            .unwrap_or(Loading::Modules);
        // A package can load any of its files, in more ways than a scan can follow.
        let packages: BTreeSet<_> = named.iter().flat_map(|file| file.parent()).collect();
        for folder in packages.into_iter().filter(|folder| folder.is_dir()) {
            if !roots.iter().any(|root| root.starts_with(folder)) {
                self.add_code_below(folder, source);
            }
        }
        for module in modules {
            self.own
                .searched
                .extend(module.parent().map(Path::to_owned));
            self.own.paths.insert(module.clone());
        }
        for root in &roots {
            if loading != Loading::Modules {
                self.add_code_below(root, source);
            } else if folders.contains(root) {
                self.add_installed(root);
            }
        }
        let is_as_named = |path: &PathBuf| {
            path.canonicalize()
                .is_ok_and(|real| real.file_name() == path.file_name())
        };
        for folder in source.folder().ancestors() {
            let above = driver.found_above().iter().map(|name| folder.join(name));
            self.add(above.filter(is_as_named));
        }
        loading
    }

    /// A ready-made program may start another beside it, or load a library from there.
    fn add_executable(&mut self, program: &Path) -> Loading {
        let Some(folder) = program.parent().filter(|_| program.is_file()) else {
            return Loading::Anything;
        };
        self.own.paths.insert(program.to_owned());
        if !read::is_script(program) {
            self.add(libraries_in(&[
                folder.to_owned(),
                folder.join("lib"),
                folder.with_file_name("lib"),
            ]));
            return Loading::Nothing;
        }
        let searched = environment::module_folders(None);
        for folder in searched.iter().map(PathBuf::as_path).chain([folder]) {
            self.own.searched.insert(folder.to_owned());
            let code = code_below(folder).filter(|file| self.is_code(file, program));
            self.add(Vec::from_iter(code));
        }
        Loading::Anything
    }

    fn add_code_below(&mut self, folder: &Path, source: &SourceFile) {
        let is_package = folder.join("__init__.py").is_file() && !source.path.starts_with(folder);
        let is_its_data =
            |file: &PathBuf| (is_package || file.ends_with("package.json")) && !file.is_symlink();
        let code =
            code_below(folder).filter(|file| is_its_data(file) || self.is_code(file, &source.path));
        self.add(Vec::from_iter(code));
        self.own.searched.insert(folder.to_owned());
    }

    /// A folder that pip has filled holds packages that load each other and their libraries.
    fn add_installed(&mut self, folder: &Path) {
        if paths::children(folder)
            .iter()
            .any(|path| paths::extension(path) == "dist-info")
        {
            self.own.paths.insert(folder.to_owned());
        }
    }

    fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.own.paths.extend(paths);
    }

    /// A package's helper has the rest of the package, except for what changes as people work on
    /// solutions and statements.
    fn add_package(&mut self, program: &Path, loading: Loading) {
        let is_needed = |part: &PathBuf| {
            let name = paths::lossless(part.file_name().unwrap_or_default());
            let is_apart = match part.is_dir() {
                true => APART_FOLDERS.split_whitespace().any(|apart| apart == name),
                false => APART_FILES
                    .split_whitespace()
                    .any(|kind| kind == paths::extension(part)),
            };
            !is_apart || program.starts_with(part)
        };
        let is_data = |file: &PathBuf| {
            let is_source =
                self.languages.knows(file) || ["h", "hpp"].contains(&&*paths::extension(file));
            !file.ends_with("generators.yaml") && (!is_source || loading == Loading::Anything)
        };
        for part in paths::children(&self.boundary.folder)
            .into_iter()
            .filter(is_needed)
        {
            let files = assembly::files_below(&part).into_iter();
            self.own.paths.extend(files.filter(is_data));
            self.own
                .searched
                .extend(program.starts_with(&part).then_some(part));
        }
    }

    /// A source can name any path, so only code counts, and JSON that lies near it.
    fn is_module(&self, file: &Path, source: &SourceFile) -> bool {
        let is_near = |real: PathBuf| {
            let near = [source.folder(), &self.boundary.folder].map(Path::canonicalize);
            paths::extension(&real) == "json"
                && !is_hidden_from(&real, &source.path)
                && near.iter().flatten().any(|folder| real.starts_with(folder))
        };
        self.is_code(file, &source.path) || file.canonicalize().is_ok_and(is_near)
    }

    /// It goes by the file that a link leads to.
    fn is_code(&self, file: &Path, program: &Path) -> bool {
        let Ok(real) = file.canonicalize() else {
            return false;
        };
        let kind = paths::extension(&real);
        let is_alike = !kind.is_empty() && kind == paths::extension(program);
        let is_program = || read::is_script(&real) || read::is_machine_code(&real);
        let is_code = is_alike
            || self.languages.knows(&real)
            || is_library(&real)
            || ["pyc", "pm", "node"].contains(&&*kind);
        real.is_file() && !is_hidden_from(&real, program) && (is_code || is_program())
    }
}

fn libraries_in(folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let beside = folders.iter().flat_map(|folder| paths::children(folder));
    beside.filter(|file| is_library(file) && file.is_file())
}

pub fn is_library(file: &Path) -> bool {
    let name = paths::lossless(file.file_name().unwrap_or_default());
    name.contains(".so.") || LIBRARIES.iter().any(|ending| name.ends_with(ending))
}

/// Whether the way from a program to a real path leads into a hidden folder or to a hidden file.
fn is_hidden_from(real: &Path, program: &Path) -> bool {
    let program = mounts::original(program);
    let program = program.canonicalize().unwrap_or(program);
    let cache = cache::home()
        .and_then(|home| Ok(home.canonicalize()?))
        .unwrap_or_default();
    let mut within = real
        .ancestors()
        .filter(|above| program.starts_with(above) || *above == cache);
    let way = within
        .next()
        .and_then(|shared| real.strip_prefix(shared).ok());
    way.unwrap_or(real).ancestors().any(paths::is_hidden)
}

/// The folder's own files come first, so that the bound never cuts them off.
fn code_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !(entry.is_hidden() || entry.file_name() == "__pycache__")
    };
    let below = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
        .take(MOST_ENTRIES);
    let below = below
        .flatten()
        .filter(|entry| entry.depth() > 1)
        .map(|entry| entry.into_path());
    paths::children(folder)
        .into_iter()
        .chain(below)
        .filter(|path| path.is_file())
}
