//! Turns a source into a program that can be run.

mod anchoring;
mod assembly;
mod background;
mod boundary;
mod build;
mod builder;
mod cargo;
mod depfile;
pub mod digest;
mod driver;
mod drivers;
mod environment;
mod grading;
mod hidden;
mod includes;
mod inputs;
mod installation;
mod languages;
mod lookup;
mod own_files;
mod package_rules;
mod platform;
mod preparing;
mod program;
mod request;
mod scripted;
mod slot;
mod source;
mod staging;
mod template;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use walkdir::WalkDir;

pub use assembly::files_below;
pub use background::{BACKGROUND_ARGUMENT, run_in_background};
pub use boundary::Boundary;
use boundary::OwnFiles;
use builder::Builder;
pub use builder::CompileError;
pub use hidden::CaseFolders;
use inputs::Inputs;
pub use inputs::{has_changed, state_of};
use languages::Recipe;
pub use languages::{
    Languages, builtin_name, is_in_builtin_language, is_in_other_language, is_source_saved_as_text,
};
use own_files::Finder;
pub use package_rules::{Constants, PackageBuildRules, ProgramOverrides, folder_of_included};
use preparing::{Preparation, Prepared};
use program::Built;
pub use program::{Program, WarmStart};
pub use request::Profile;
use source::SourceFile;

use crate::base::files::{paths, read};
use crate::base::text::phrase;
use crate::exec::process::{self, KeptErrors, Worker};
use crate::model::omission::{Omission, Reason};

/// The languages that one problem's programs may be written in.
#[derive(Clone, Debug, Default)]
pub struct Toolchain {
    /// The languages of the solutions. Unlike those of the helpers, they include `flags`.
    pub languages: Languages,
    helper_languages: Languages,
    /// For C and C++ solutions, as they were typed.
    pub flags: Vec<String>,
    /// Each solution is built with those of its language.
    pub graders: Vec<PathBuf>,
    pub package_rules: PackageBuildRules,
    pub starts_helpers_cold: bool,
    pub boundary: Arc<Boundary>,
    /// What its builds have read so far.
    read: Arc<Mutex<Inputs>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Solution,
    Helper,
}

impl Toolchain {
    pub fn new(
        languages: Languages,
        flags: Vec<String>,
        graders: Vec<PathBuf>,
        package_rules: PackageBuildRules,
    ) -> Result<Self> {
        let here = std::env::current_dir()?;
        Ok(Self {
            languages: languages.clone().with_c_flags(&flags, &here),
            helper_languages: languages,
            flags,
            graders,
            package_rules,
            starts_helpers_cold: false,
            boundary: Arc::default(),
            read: Arc::default(),
        })
    }

    pub fn build_solution(
        &self,
        path: &Path,
        profile: Profile,
        worker: &mut Worker,
    ) -> Result<Built> {
        self.build(
            self.preparation(Role::Solution, path),
            path,
            profile,
            worker,
        )
    }

    /// Builds a solution as if its main source had this text. An error has all that the compiler said.
    pub fn build_variant(&self, path: &Path, text: &str, worker: &mut Worker) -> Result<Built> {
        let languages = self
            .languages
            .clone()
            .with_c_flags(&["-w".to_owned()], path);
        let preparation = Preparation {
            variant: Some(text),
            languages: &languages,
            ..self.preparation(Role::Solution, path)
        };
        self.build(preparation, path, Profile::Judge, worker)
    }

    pub fn build_helper(
        &self,
        path: &Path,
        profile: Profile,
        worker: &mut Worker,
    ) -> Result<Built> {
        let built = self.build(self.preparation(Role::Helper, path), path, profile, worker)?;
        Ok(built.map(|program| Program {
            warm: program.warm.filter(|_| !self.starts_helpers_cold),
            ..program
        }))
    }

    /// Returns a way to run a program again and again in one JVM, if there is one.
    pub fn keep(&self, program: &Program, worker: &mut Worker) -> Result<Option<WarmStart>> {
        drivers::kept_start(&mut Builder::new(worker)?, program)
    }

    /// Builds a source or a folder that is one program, or takes an executable as it is.
    fn build(
        &self,
        preparation: Preparation,
        path: &Path,
        profile: Profile,
        worker: &mut Worker,
    ) -> Result<Built> {
        let name = paths::name(path);
        if !path.exists() && preparation.overrides.files.is_empty() {
            bail!(paths::absence(path));
        }
        if preparation.is_solution
            && let Some(error) = self.case_among(files_below(path))
        {
            return Ok(Err(error));
        }
        let mut build = || {
            let prepared = preparation.prepare(path, || self.dependencies(path))?;
            let built = self.build_prepared(&preparation, &prepared, profile, worker)?;
            anyhow::Ok(built.map(|(mut program, source)| {
                let mut own = self.own_files(&preparation, &prepared.path, source.as_ref());
                for file in &preparation.overrides.given_files {
                    own.paths.insert(file.clone());
                    program
                        .files
                        .extend(file.file_name().map(|name| (file.clone(), name.into())));
                }
                Program {
                    name: name.clone(),
                    ..program
                }
                .confined(own, &self.boundary)
            }))
        };
        build().with_context(|| format!("cannot build {name}"))
    }

    /// Refuses a solution that is made of one of the cases.
    fn case_among(&self, files: impl IntoIterator<Item = PathBuf>) -> Option<CompileError> {
        let boundary = &self.boundary;
        let case = files
            .into_iter()
            .find(|file| boundary.is_confined && boundary.is_case(file))?;
        Some(CompileError {
            output: format!(
                "error: it takes in {}, which is a part of a case\n",
                paths::name(&case)
            ),
            source: None,
            hint: Some("a solution may not read the cases; --confine=false lets it".to_owned()),
        })
    }

    fn own_files(
        &self,
        preparation: &Preparation,
        path: &Path,
        source: Option<&SourceFile>,
    ) -> OwnFiles {
        let languages = preparation.languages;
        let recipe = source.and_then(|source| languages.for_file(&source.path));
        let finder = Finder {
            boundary: &self.boundary,
            languages,
            own: OwnFiles::default(),
        };
        finder.find(path, source.zip(recipe.as_ref()), !preparation.is_solution)
    }

    /// Lists all that a program is made of or may read as it runs, as far as that is known before it is built.
    pub fn inputs(&self, path: &Path, is_solution: bool) -> BTreeSet<PathBuf> {
        let role = if is_solution {
            Role::Solution
        } else {
            Role::Helper
        };
        let source = self.source_and_recipe(path).map(|(source, _)| source);
        let mut inputs = self
            .own_files(&self.preparation(role, path), path, source.as_ref())
            .paths;
        inputs.extend(self.dependencies(path));
        inputs
    }

    fn overrides(&self, path: &Path) -> &ProgramOverrides {
        static USUAL: LazyLock<ProgramOverrides> = LazyLock::new(ProgramOverrides::default);
        self.package_rules.overrides.get(path).unwrap_or(&USUAL)
    }

    fn preparation(&self, role: Role, path: &Path) -> Preparation<'_> {
        let is_solution = role == Role::Solution;
        Preparation {
            package_rules: &self.package_rules,
            overrides: self.overrides(path),
            languages: if is_solution {
                &self.languages
            } else {
                &self.helper_languages
            },
            is_solution,
            variant: None,
        }
    }

    /// The program comes with its main source, if it is in a known language.
    fn build_prepared(
        &self,
        preparation: &Preparation,
        Prepared { path, entry }: &Prepared,
        profile: Profile,
        worker: &mut Worker,
    ) -> Result<Result<(Program, Option<SourceFile>), CompileError>> {
        let Preparation {
            overrides,
            is_solution,
            ..
        } = *preparation;
        let languages = preparation
            .languages
            .clone()
            .with_c_flags(&overrides.c_flags, path);
        if path.is_file() && languages.for_file(path).is_none() {
            let program = match path {
                script if scripted::is_grammar(script) => scripted::grammar(script)?,
                file if process::is_executable(file) => Program::executable(file),
                file if self.is_loose_script(file) => scripted::loose(file),
                _ => bail!(
                    "it is neither executable nor in a known language; make it executable, \
                     run it with -c, or add a [language.NAME] table to casecheck.toml"
                ),
            };
            return Ok(Ok((program, None)));
        }
        let mut builder = Builder::new(worker)?;
        builder.boundary = is_solution.then(|| self.boundary.clone());
        let (built, source) = if scripted::is_scripted(path) {
            (scripted::build(&mut builder, path), None)
        } else {
            let mut source = staging::read(path, &languages, entry.as_deref())?;
            if let Some(text) = preparation.variant {
                source.text = text.into();
                source
                    .staged_name
                    .get_or_insert_with(|| format!("Main.{}", paths::extension(&source.path)));
                builder.kept_errors = KeptErrors::All;
            }
            source.prefers_pypy =
                overrides.prefers_pypy || (is_solution && self.package_rules.prefers_pypy);
            source.is_delphi = overrides.is_delphi;
            if is_solution {
                grading::attach(
                    &mut source,
                    &[&self.graders[..], &overrides.graders].concat(),
                    &languages,
                )?;
            }
            (
                build::build(&mut builder, &languages, source.clone(), profile),
                Some(source),
            )
        };
        // The build may be one that was made unconfined, or for another problem.
        let refusal = is_solution.then(|| self.case_among(builder.read.files.iter().cloned()));
        self.read.lock().add(builder.read);
        let files = own_data(path, &languages);
        let built = refusal.flatten().map_or(built?, Err);
        Ok(built.map(|program| (Program { files, ..program }, source)))
    }

    /// Whether a file is a source or an executable script. A compiled program beside them is a
    /// leftover.
    pub fn is_solution(&self, path: &Path) -> bool {
        let is_script = || process::is_executable(path) && read::is_script(path);
        path.is_file() && (self.languages.for_file(path).is_some() || is_script())
    }

    fn is_loose_script(&self, path: &Path) -> bool {
        self.package_rules.runs_loose_scripts && read::is_script(path)
    }

    /// Whether graders are named, and none of them is for this solution.
    pub fn lacks_grader(&self, solution: &Path) -> bool {
        let language = |path| self.languages.for_file(path).map(|recipe| recipe.name);
        let mut languages = self.graders.iter().flat_map(|grader| language(grader));
        let own = language(solution);
        languages.clone().next().is_some() && !languages.any(|name| Some(name) == own)
    }

    /// Returns why a program is in a dialect that the usual tools would misread.
    pub fn lack_of_support(&self, path: &Path) -> Option<&'static str> {
        let (source, recipe) = self.source_and_recipe(path)?;
        let of_source = || drivers::for_file(&source.path).obstacle(&source);
        self.overrides(path)
            .obstacle
            .or_else(of_source)
            .filter(|_| !recipe.has_own_run)
    }

    /// Returns why a program cannot be built on this machine, if its language is unknown or not
    /// installed.
    pub fn obstacle(&self, path: &Path) -> Option<Omission> {
        let unsupported = |cause: &str| {
            let fault = format!("is not run, since {cause}");
            Some(Omission::new(
                Reason::Unsupported,
                path,
                fault,
                "use the judge's own tools",
            ))
        };
        let not_installed = |error: anyhow::Error| {
            let error = error.to_string();
            let (cause, remedy) = error.split_once("; ").unwrap_or((&error, "install it"));
            Omission::new(
                Reason::NotInstalled,
                path,
                format!("is not run, since {cause}"),
                remedy,
            )
        };
        if let Some(cause) = self.lack_of_support(path) {
            return unsupported(cause);
        }
        // One that is missing has no obstacle, so that building it fails.
        if scripted::is_scripted(path) || !path.exists() {
            return None;
        }
        if scripted::is_grammar(path) {
            return scripted::grammar(path).err().map(not_installed);
        }
        let Some((source, recipe)) = self.source_and_recipe(path) else {
            let can_run = process::is_executable(path) || self.is_loose_script(path);
            let fault = "is not run, since its language is not known";
            let remedy = match &*paths::extension(path) {
                "zip" | "tar" | "gz" | "tgz" | "7z" | "rar" => "unpack it",
                "txt" => "give it the extension of its language",
                _ => "add a [language.NAME] table to casecheck.toml",
            };
            return (!can_run).then(|| Omission::new(Reason::UnknownLanguage, path, fault, remedy));
        };
        let driver = drivers::for_file(&source.path);
        let has_grader = !self.graders.is_empty() && !self.lacks_grader(&source.path);
        if has_grader && !driver.takes_graders() {
            return unsupported("a grader in its language is not supported");
        }
        let mut tools = recipe.compiler().into_iter().chain(recipe.interpreter());
        let missing = tools.find_map(|names| lookup::installed(names, &recipe).err());
        missing.map(not_installed)
    }

    /// Returns an omission if a program is a folder that holds several, and nothing says which is meant.
    pub fn unclear_entry(&self, path: &Path) -> Option<Omission> {
        if !path.is_dir() || scripted::is_scripted(path) || self.overrides(path).entry.is_some() {
            return None;
        }
        let sources = staging::sources_below(path, &self.languages).ok()?;
        let mut entries = staging::possible_entries(&sources);
        // A shell script there builds or starts the program.
        entries.extend(files_below(path).into_iter().filter(|file| {
            is_in_other_language(file)
                && !self.languages.knows(file)
                && paths::extension(file) != "sh"
        }));
        let names = phrase::listed(entries.iter().map(|entry| paths::name(entry)));
        let fault = format!("counts as one program, so only one of {names} is run");
        let remedy = "move the others out of it";
        (entries.len() > 1).then(|| Omission::new(Reason::UnclearSolution, path, fault, remedy))
    }

    /// Lists the local files that a program names. Some of them may not exist yet.
    pub fn dependencies(&self, path: &Path) -> BTreeSet<PathBuf> {
        let mut files = BTreeSet::from([path.to_owned()]);
        let overrides = self.overrides(path);
        files.extend(overrides.files.iter().chain(&overrides.graders).cloned());
        let below = WalkDir::new(path).follow_links(true).into_iter().flatten();
        files.extend(
            below
                .filter(|file| !file.is_hidden())
                .map(|file| file.into_path()),
        );
        if let Some((source, recipe)) = self.source_and_recipe(path) {
            let driver = drivers::for_file(&source.path);
            let searched = recipe.searched_paths(source.folder());
            files.extend(includes::find(&source, driver, searched).paths);
            files.extend(driver.project(&source).map(|project| project.root));
            let project = cargo::project_of(&source, &recipe);
            files.extend(
                project
                    .iter()
                    .flat_map(|root| ["Cargo.toml", "src"].map(|name| root.join(name))),
            );
        }
        files
    }

    /// Lists the files and the folders of libraries that the compilers have read so far.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        let read = self.read.lock();
        let present = read.present(&[]).into_iter().map(|(path, _)| path);
        let all = present.chain(read.libraries.iter().cloned());
        all.map(|path| paths::absolute(&path)).collect()
    }

    fn source_and_recipe(&self, path: &Path) -> Option<(SourceFile, Recipe)> {
        let entry = self.overrides(path).entry.as_deref();
        let source = staging::read(path, &self.languages, entry).ok()?;
        let recipe = self.languages.for_file(&source.path)?;
        Some((source, recipe))
    }
}

/// Lists what a program that is a folder holds besides its sources, each with its path in it.
fn own_data(program: &Path, languages: &Languages) -> Vec<(PathBuf, PathBuf)> {
    let is_data = |file: &PathBuf| {
        !languages.knows(file) && !["h", "hpp"].contains(&&*paths::extension(file))
    };
    let files = files_below(program)
        .into_iter()
        .filter(|file| file != program && is_data(file));
    files
        .filter_map(|file| Some((file.clone(), file.strip_prefix(program).ok()?.to_owned())))
        .collect()
}
