//! Turns the PATH arguments into the folders that are pointed at, and scans them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail};

use super::layers::Layers;
use super::locator::{Locator, ProblemFiles};
use crate::base::files::{mounts, paths, read};
use crate::base::text::escape;
use crate::discover::made_links;
use crate::discover::saved_tests::{self, SavedTests};
use crate::discover::scan::{self, Depth, Scan};
use crate::discover::{archive, package, pairing};
use crate::exec::process;
use crate::exec::toolchain::{self, CaseFolders, Languages};
use crate::model::config::{self, LanguageTables, Settings};
use crate::model::corpus::Case;

#[derive(Default)]
pub struct Scope {
    pub scan: Scan,
    pub locator: Locator,
    pub case_folders: CaseFolders,
    /// A case belongs to the first of these that reaches it.
    pub roots: Vec<Root>,
    /// The indices of the roots that have each path.
    roots_at: HashMap<PathBuf, Vec<usize>>,
    /// The settings files that are the nearest to some case.
    used_settings: OnceCell<HashSet<PathBuf>>,
    /// The files and the folders in which other tools keep tests.
    stores: BTreeSet<PathBuf>,
    /// A package is judged on its own tests alone, so these are not pointed at.
    pub saved_in_packages: Vec<SavedTests>,
    pub here: PathBuf,
    /// Whether a PATH names cases.
    pub is_named: bool,
    /// Whether the command line names neither cases nor a solution.
    pub finds_solutions: bool,
    /// Whether no PATH does, and a folder such as `tests` here holds some.
    pub has_default_folder: bool,
}

pub struct Root {
    pub path: PathBuf,
    pub reach: Reach,
}

#[derive(PartialEq)]
pub enum Reach {
    AllBelow,
    FolderAlone,
    /// The cases of the folder that have these inputs.
    Inputs(HashSet<PathBuf>),
    /// The folder holds the tests that another tool keeps, for these sources. With none, for every solution.
    TestsOf(Vec<PathBuf>),
}

impl Root {
    /// Returns the folder or the files whose change may change what it reaches.
    pub fn watched(&self) -> Vec<PathBuf> {
        match &self.reach {
            Reach::Inputs(inputs) => inputs.iter().cloned().collect(),
            Reach::TestsOf(_) => Vec::from_iter(mounts::ancestors(&self.path).nth(1)),
            Reach::AllBelow | Reach::FolderAlone => vec![self.path.clone()],
        }
    }

    pub fn reaches(&self, file: &Path) -> bool {
        match &self.reach {
            Reach::Inputs(inputs) => inputs.contains(file),
            Reach::FolderAlone => file.parent() == Some(&self.path),
            Reach::AllBelow | Reach::TestsOf(_) => file.starts_with(&self.path),
        }
    }
}

impl Scope {
    /// With no PATH of cases, the current folder is pointed at. `flags` gains the
    /// solutions among the PATHs.
    pub fn of(typed: &[PathBuf], flags: &mut Settings) -> Result<Self> {
        let here = std::env::current_dir().context("cannot read the current folder")?;
        let mut scope = Self {
            here,
            ..Self::default()
        };
        let opened: Vec<_> = typed.iter().map(|path| open(path)).collect::<Result<_>>()?;
        let folder_of = |path: &PathBuf| {
            path.ancestors()
                .find(|folder| folder.is_dir())
                .map(Path::to_owned)
        };
        let named = opened.iter().filter(|path| !is_source(path));
        scope.locator.trusted = named.flat_map(folder_of).collect();
        scope.locator.trusted.dedup();
        if scope.locator.trusted.is_empty() {
            scope.locator.trusted.push(scope.here.clone());
        }
        let programs = scope.add_paths(opened)?;
        if !programs.is_empty() {
            flags.solution = Some([flags.solutions(), &programs].concat());
        }
        scope.is_named = !scope.roots.is_empty();
        scope.finds_solutions = !scope.is_named && !flags.names_solutions();
        if !scope.is_named {
            scope.add_current_folder()?;
            for source in flags.solutions().iter().filter(|path| path.is_file()) {
                scope.add_folders_of(source)?;
            }
        }
        for index in 0..scope.roots.len() {
            scope.add_surroundings(&scope.roots[index].path.clone())?;
        }
        scope.add_saved_tests(flags)?;
        for path in &programs {
            scope.check_program(path)?;
        }
        Ok(scope)
    }

    pub fn files_for(&self, folder: &Path) -> Rc<ProblemFiles> {
        self.locator.files_for(folder, &self.scan)
    }

    pub fn reaches(&self, file: &Path) -> bool {
        let mut folders = file
            .ancestors()
            .flat_map(|folder| self.roots_at.get(folder));
        folders.any(|indices| indices.iter().any(|&index| self.roots[index].reaches(file)))
    }

    /// Whether a settings file is pointed at, and every case below it has a nearer one.
    pub fn is_for_no_case(&self, settings: &Path) -> bool {
        let used = self.used_settings.get_or_init(|| {
            let folders = self.scan.all();
            folders
                .filter(|(_, scanned)| !scanned.folder.cases.is_empty())
                .flat_map(|(folder, _)| self.files_for(folder).own_settings.clone())
                .collect()
        });
        self.reaches(settings) && !used.contains(settings)
    }

    /// Lists the tables of languages under which a file of the scan may be a source.
    pub fn added_languages(&self) -> Vec<Languages> {
        let files: BTreeSet<_> = self
            .scan
            .all()
            .map(|(folder, _)| self.files_for(folder))
            .collect();
        let mut by_extensions = BTreeMap::new();
        for tables in files
            .iter()
            .flat_map(|files| language_tables(files, &self.locator))
        {
            let extensions: Vec<_> = tables
                .0
                .iter()
                .flat_map(|table| table.language.extensions.clone())
                .collect();
            by_extensions.insert(extensions, tables);
        }
        by_extensions.values().flat_map(Languages::new).collect()
    }

    pub fn has_cases_below(&self, folder: &Path) -> bool {
        self.scan.cases_below(folder).next().is_some()
    }

    pub fn has_saved_tests_below(&self, folder: &Path) -> bool {
        let first = self.stores.range(folder.to_owned()..).next();
        first.is_some_and(|store| store.starts_with(folder))
    }

    /// Returns the sources on the command line if each is to get its own cases, and otherwise none.
    pub fn sources_with_own_cases<'a>(&self, flags: &'a Settings) -> Vec<&'a PathBuf> {
        let solutions = flags.solutions();
        let is_source =
            |path: &PathBuf| path.is_file() && !path.ends_with("a.out") && !path.ends_with("a.exe");
        let are_sources =
            !self.is_named && flags.command.is_none() && solutions.iter().all(is_source);
        let mut seen = HashSet::new();
        solutions
            .iter()
            .filter(|path| are_sources && seen.insert(*path))
            .collect()
    }

    /// Fails unless a PATH that is no case can be run.
    fn check_program(&self, path: &Path) -> Result<()> {
        let has_own_language = || self.added_languages().iter().any(|added| added.knows(path));
        if !is_source(path) && !process::is_executable(path) && !has_own_language() {
            bail!(
                "{} is neither a case nor a solution in a known language; \
                 name an executable with -s, or a shell line with -c",
                paths::name(path)
            );
        }
        Ok(())
    }

    /// Returns the paths that are no cases.
    fn add_paths(&mut self, opened: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let mut programs = Vec::new();
        let mut inputs_by_file = HashMap::new();
        let mut named_inputs = BTreeMap::<_, HashSet<_>>::new();
        let mut name_input = |folder: &Path, input: &Path| {
            let inputs = named_inputs.entry(folder.to_owned()).or_default();
            inputs.insert(input.to_owned());
        };
        for path in opened {
            if path.is_dir() {
                self.add_root(&path, Reach::AllBelow)?;
                continue;
            }
            // Only a test that its package generates can be named and not be there.
            if path.symlink_metadata().is_err() {
                let folder = path.ancestors().find(|above| above.is_dir());
                name_input(folder.unwrap_or(&path), &path);
                continue;
            }
            let folder = self.locator.within_package(path.parent().unwrap_or(&path));
            let of_case = |case: Case| {
                [case.input.path(), case.answer.path()].map(|file| (file, case.input.path()))
            };
            let list = |folder: &PathBuf| {
                HashMap::<_, _>::from_iter(scan::cases_in(folder).into_iter().flat_map(of_case))
            };
            let file = folder.join(path.file_name().unwrap_or_default());
            let inputs = (!is_source(&path)).then(|| {
                inputs_by_file
                    .entry(folder.clone())
                    .or_insert_with_key(list)
            });
            match inputs.and_then(|inputs| inputs.get(&file)) {
                Some(input) => name_input(&folder, input),
                None => programs.push(path),
            }
        }
        for (folder, inputs) in named_inputs {
            self.add_root(&folder, Reach::Inputs(inputs))?;
        }
        Ok(programs)
    }

    pub fn add_root(&mut self, folder: &Path, reach: Reach) -> Result<()> {
        // A package's submissions must not take the place of a source that is found beside the link.
        let path = match self.finds_solutions {
            true => folder.to_owned(),
            false => self.locator.within_package(folder),
        };
        let depth = match reach {
            Reach::AllBelow | Reach::TestsOf(_) => Depth::AllBelow,
            Reach::FolderAlone | Reach::Inputs(_) => Depth::FolderAlone,
        };
        self.scan.add(&path, depth)?;
        self.roots_at
            .entry(path.clone())
            .or_default()
            .push(self.roots.len());
        self.roots.push(Root { path, reach });
        Ok(())
    }

    fn add_current_folder(&mut self) -> Result<()> {
        let here = self.here.clone();
        let files = self.files_for(&here);
        let is_described = files.describe_problem_in(&here);
        for folder in
            pairing::default_folders(&here).filter(|folder| !is_described && folder.is_dir())
        {
            self.add_root(&folder, Reach::AllBelow)?;
        }
        self.has_default_folder = self
            .roots
            .iter()
            .any(|root| self.has_cases_below(&root.path));
        self.add_root(&here, Reach::AllBelow)?;
        // From among a package's submissions, its cases are meant.
        match &files.manifest {
            Some(manifest) if !self.has_cases_below(&here) => {
                self.add_root(&manifest.root, Reach::AllBelow)
            }
            _ => Ok(()),
        }
    }

    /// Points at the cases beside a source that the current folder does not reach.
    fn add_folders_of(&mut self, source: &Path) -> Result<()> {
        let home = scan::home(source);
        // Run from `A/test`, `casecheck ../main.cpp` uses only the cases of the current folder.
        let is_above_cases = !source.starts_with(&self.here)
            && self.here.starts_with(home)
            && self.has_cases_below(&self.here);
        if is_above_cases || (home.starts_with(&self.here) && self.scan.get(home).is_some()) {
            return Ok(());
        }
        let files = self.files_for(home);
        if let Some(folder) = files
            .folder
            .as_ref()
            .filter(|folder| files.describe_problem_in(folder) && !self.here.starts_with(folder))
        {
            self.add_root(folder, Reach::AllBelow)?;
        }
        let name = scan::Name::of_source(source);
        self.scan.add(home, Depth::FolderAlone)?;
        let subfolders = self
            .scan
            .get(home)
            .map(|scanned| scanned.folder.subfolders.clone());
        for (folder, _) in subfolders.into_iter().flatten() {
            let is_own = pairing::is_folder_of_cases(&folder)
                || name.may_own(&scan::Name::of_folder(&folder));
            let is_imported = || folder.join(config::FILE_NAME).exists();
            if !paths::is_hidden(&folder) && (is_own || is_imported()) {
                self.add_root(&folder, Reach::AllBelow)?;
            }
        }
        self.add_root(home, Reach::FolderAlone)?;
        // A folder such as `Downloads` is no problem's, if the cases lie elsewhere.
        if !is_shared(home) && (self.has_cases_below(home) || !self.has_cases_below(&self.here)) {
            self.add_root(home, Reach::AllBelow)?;
        }
        Ok(())
    }

    /// Scans the package that a root is a part of, and the folders above it in which a source may lie.
    fn add_surroundings(&mut self, root: &Path) -> Result<()> {
        if let Some(manifest) = self
            .files_for(root)
            .manifest
            .as_ref()
            .filter(|manifest| manifest.root != root)
        {
            self.scan.add(&manifest.root, Depth::AllBelow)?;
        }
        let steps: Vec<_> = mounts::ancestors(root).collect();
        for [below, folder] in steps.array_windows() {
            let original = mounts::original(below);
            let is_near = pairing::is_folder_of_cases(&original)
                || (original != self.here && original.starts_with(&self.here))
                || (below == root
                    && self.is_named
                    && !self.here.starts_with(root)
                    && !is_shared(folder));
            if !is_near || scan::is_repository(below) {
                break;
            }
            self.add_folder_with_sources(folder)?;
        }
        self.add_folder_with_sources(root)
    }

    fn add_folder_with_sources(&mut self, folder: &Path) -> Result<()> {
        for folder in [""]
            .iter()
            .chain(&scan::SOURCE_FOLDERS)
            .map(|inner| paths::absolute(&folder.join(inner)))
        {
            if self.scan.get(&folder).is_none() && folder.is_dir() {
                self.scan.add(&folder, Depth::FolderAlone)?;
            }
        }
        Ok(())
    }

    /// Points at the tests that cph or cargo-compete keeps. If a solution that is named for all the cases
    /// has none of its own, all of them are for every named solution.
    fn add_saved_tests(&mut self, flags: &Settings) -> Result<()> {
        let mut saved = SavedTests::find(&self.scan, |place| self.reaches(place));
        let is_in_package = |own: &mut SavedTests| self.files_for(&own.place()).package().is_some();
        self.saved_in_packages = saved.extract_if(.., is_in_package).collect();
        self.stores = saved.iter().map(SavedTests::place).collect();
        let takers = saved_tests::takers(&saved, &self.scan, flags);
        let served: HashSet<_> = takers.iter().flatten().collect();
        let is_for_all = self.sources_with_own_cases(flags).is_empty()
            && (flags.command.is_some()
                || flags.solutions().iter().any(|own| !served.contains(own)));
        for (tests, mut takers) in saved.iter().zip(takers) {
            takers.retain(|_| !is_for_all);
            if (is_for_all || !takers.is_empty())
                && let Some(folder) = tests.mount_cases()?
            {
                self.add_root(&folder, Reach::TestsOf(takers))?;
            }
        }
        Ok(())
    }
}

/// Returns the absolute path of a PATH. A manifest or a settings file stands for its folder.
fn open(typed: &Path) -> Result<PathBuf> {
    if let Some(original) = made_links::original(typed) {
        return archive::open(&original);
    }
    let mut path = archive::open(typed)?;
    let shown = || escape::visible(paths::lossless(typed.as_os_str()));
    path.symlink_metadata()
        .with_context(|| format!("cannot find {}", shown()))?;
    let describes =
        |name| name == config::FILE_NAME || (package::is_marker(name) && !is_source(&path));
    if path.file_name().is_some_and(describes) && !path.is_dir() {
        path.pop();
    }
    Ok(path)
}

/// Whether a folder holds files of every kind, and is too large to walk.
fn is_shared(folder: &Path) -> bool {
    let home = std::env::home_dir().unwrap_or_default();
    std::env::temp_dir().starts_with(folder) || home.starts_with(folder)
}

fn language_tables(files: &ProblemFiles, locator: &Locator) -> Option<LanguageTables> {
    let layers = Layers::with_package(None, files, &Settings::default(), locator);
    Some(layers.ok()?.merged.language)
}

fn is_source(path: &Path) -> bool {
    !path.is_dir() && (toolchain::is_in_builtin_language(path) || read::is_machine_code(path))
}

/// Whether a file that may also be an input is a solution. Some file systems make every file
/// executable, so that alone does not count.
pub fn is_solution(typed: &Path) -> bool {
    let path = paths::absolute(typed);
    let has_own_language = || {
        let scope = Scope::default();
        let files = scope.files_for(path.parent().unwrap_or(&path));
        let languages =
            language_tables(&files, &scope.locator).and_then(|tables| Languages::new(&tables).ok());
        languages.is_some_and(|languages| languages.knows(&path))
    };
    is_source(&path)
        || (process::is_executable(&path) && read::is_script(&path))
        || has_own_language()
}
