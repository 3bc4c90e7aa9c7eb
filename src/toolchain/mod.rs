//! Turns a source into a program that can be run.

mod anchoring;
mod background;
mod build;
mod builder;
mod cache;
mod cargo;
mod depfile;
mod driver;
mod drivers;
mod environment;
mod grading;
mod includes;
mod inputs;
mod languages;
mod lookup;
mod order;
mod platform;
mod program;
mod scripted;
mod slot;
mod source;
mod staging;
mod template;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use walkdir::WalkDir;

pub use background::{BACKGROUND_ARGUMENT, run_in_background};
use builder::Builder;
pub use builder::CompileError;
pub use cache::{Cache, Key, home as cache_home};
use inputs::Inputs;
pub use inputs::has_changed;
use languages::Recipe;
pub use languages::{Languages, builtin_name, is_in_builtin_language};
pub use order::Profile;
use program::Built;
pub use program::{Program, WarmStart};
use source::Source;

use crate::files::{paths, read};
use crate::process::{self, Worker};

/// The languages that one problem's programs may be written in.
#[derive(Clone, Debug, Default)]
pub struct Toolchain {
    /// These have `flags`, and build the solutions.
    pub languages: Languages,
    helper_languages: Languages,
    /// These are for C and C++ solutions, as they were typed.
    pub flags: Vec<String>,
    /// Each solution is built with those of its language.
    pub graders: Vec<PathBuf>,
    /// Its builds have read these so far.
    read: Arc<Mutex<Inputs>>,
}

impl Toolchain {
    pub fn new(languages: Languages, flags: Vec<String>, graders: Vec<PathBuf>) -> Result<Self> {
        let here = std::env::current_dir()?;
        Ok(Self {
            languages: languages.clone().with_c_flags(&flags, &here),
            helper_languages: languages,
            flags,
            graders,
            read: Arc::default(),
        })
    }

    pub fn build_solution(
        &self,
        path: &Path,
        profile: Profile,
        worker: &mut Worker,
    ) -> Result<Built> {
        self.build(&self.languages, &self.graders, path, profile, worker)
    }

    pub fn build_helper(
        &self,
        path: &Path,
        profile: Profile,
        worker: &mut Worker,
    ) -> Result<Built> {
        self.build(&self.helper_languages, &[], path, profile, worker)
    }

    /// Builds a source or a folder that is one program, or takes an executable as it is.
    fn build(
        &self,
        languages: &Languages,
        graders: &[PathBuf],
        path: &Path,
        profile: Profile,
        worker: &mut Worker,
    ) -> Result<Built> {
        let name = paths::name(path);
        if !path.exists() {
            bail!("{name} does not exist; check the path");
        }
        if path.is_file() && languages.for_file(path).is_none() {
            if !process::is_executable(path) {
                bail!(
                    "{name} is neither executable nor in a known language; make it executable, \
                     run it with -c, or add a [language.NAME] table to casecheck.toml"
                );
            }
            return Ok(Ok(Program::executable(path, name)));
        }
        let mut builder = Builder::new(worker)?;
        let built = if scripted::is_scripted(path) {
            scripted::build(&mut builder, path)
        } else {
            staging::read(path, languages).and_then(|mut source| {
                grading::attach(&mut source, graders, languages)?;
                build::build(&mut builder, languages, source, profile)
            })
        };
        self.read.lock().add(builder.read);
        let built = built.with_context(|| format!("cannot build {name}"))?;
        Ok(built.map(|program| Program { name, ..program }))
    }

    /// Whether a file is a source or an executable script. A compiled program beside them is a
    /// leftover.
    pub fn is_solution(&self, path: &Path) -> bool {
        let is_script = || process::is_executable(path) && read::is_script(path);
        path.is_file() && (self.languages.for_file(path).is_some() || is_script())
    }

    /// Whether graders are named, and none of them is for this solution.
    pub fn lacks_grader(&self, solution: &Path) -> bool {
        let language = |path| self.languages.for_file(path).map(|recipe| recipe.name);
        let mut languages = self.graders.iter().flat_map(|grader| language(grader));
        let own = language(solution);
        languages.clone().next().is_some() && !languages.any(|name| Some(name) == own)
    }

    /// Says why a program cannot be built on this machine, if its language is unknown or not
    /// installed.
    pub fn obstacle(&self, path: &Path) -> Option<String> {
        if scripted::is_scripted(path) {
            return None;
        }
        let Some((source, recipe)) = self.source_and_recipe(path) else {
            return (!process::is_executable(path)).then(|| "its language is not known".to_owned());
        };
        let driver = drivers::for_file(&source.path);
        if let Some(obstacle) = driver.obstacle(&source) {
            return Some(obstacle.to_owned());
        }
        let mut tools = recipe.compiler().into_iter().chain(recipe.interpreter());
        let missing = tools.find_map(|names| lookup::installed(names, &recipe, driver).err());
        missing.map(|error| error.to_string())
    }

    /// Lists the local files that a program names. Some of them may not exist yet.
    pub fn dependencies(&self, path: &Path) -> BTreeSet<PathBuf> {
        let mut files = BTreeSet::from([path.to_owned()]);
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

    fn source_and_recipe(&self, path: &Path) -> Option<(Source, Recipe)> {
        let source = staging::read(path, &self.languages).ok()?;
        let recipe = self.languages.for_file(&source.path)?;
        Some((source, recipe))
    }
}
