//! Builds one source by its language's recipe, or finds it in the cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tracing::debug;

use super::boundary::OwnFiles;
use super::builder::{Builder, CompileError};
use super::driver::{self, Additions, Compilation, Driver, Refused};
use super::inputs::Inputs;
use super::languages::{Languages, Recipe};
use super::program::{BuildInfo, Built, Program, WarmStart};
use super::request::{BuildRequest, Profile};
use super::slot::{BuildSlot, Draft, Entry};
use super::source::SourceFile;
use super::template::Template;
use super::{assembly, cargo, drivers, environment, includes, lookup, own_files};
use crate::base::files::paths;
use crate::exec::cache::{Cache, Key};

const COMPILER_OUTPUT: &str = "compiler-output.txt";

/// A source that is saved again during each of this many builds is given up on.
const ATTEMPTS: usize = 3;

pub fn build(
    builder: &mut Builder,
    languages: &Languages,
    mut source: SourceFile,
    profile: Profile,
) -> Result<Built> {
    let mut recipe = languages
        .for_file(&source.path)
        .context("its language is not known")?;
    if let Some(built) = cargo::build(builder, &source, &recipe)? {
        return Ok(built);
    }
    let driver = drivers::for_file(&source.path);
    driver.adapt(&source, &mut recipe);
    let alternative = driver
        .alternative(&source)
        .filter(|_| !recipe.has_own_compile);
    let other_recipe = alternative
        .as_ref()
        .and_then(|other| languages.for_extension(other.extension));
    let Some((alternative, other_recipe)) = alternative.zip(other_recipe) else {
        return build_alone_or_in_project(builder, source, recipe, driver, profile);
    };

    let mut own_error = None;
    if !alternative.is_certain {
        match build_as(builder, &source, &recipe, driver, profile)? {
            Ok(program) => return Ok(Ok(program)),
            Err(error) => own_error = Some(error),
        }
    }
    let other_driver = drivers::for_file(&source.path.with_extension(alternative.extension));
    source.staged_name = other_driver.staged_name(&source.text);
    match (
        build_as(builder, &source, &other_recipe, other_driver, profile),
        own_error,
    ) {
        (Ok(Ok(mut program)), _) => {
            if let Some(origin) = &mut program.origin {
                origin.is_misnamed = true;
            }
            Ok(Ok(program))
        }
        // It is in neither language, so the error in the one that its name claims is the useful
        // one.
        (_, Some(error)) if !builder.worker.cancel.is_requested() => Ok(Err(error)),
        (failure, _) => failure,
    }
}

/// A judge gets the source alone, so that is tried first.
fn build_alone_or_in_project(
    builder: &mut Builder,
    mut source: SourceFile,
    mut recipe: Recipe,
    driver: &dyn Driver,
    profile: Profile,
) -> Result<Built> {
    let built = build_as(builder, &source, &recipe, driver, profile)?;
    if built.is_ok() || recipe.has_own_compile || !source.companions.is_empty() {
        return Ok(built);
    }
    let Some(project) = driver.project(&source) else {
        return Ok(built);
    };
    source.staged_name = None;
    recipe.language.compile = Some(project.compile);
    recipe.is_for_project = true;
    build_as(builder, &source, &recipe, driver, profile)
}

fn build_as(
    builder: &mut Builder,
    source: &SourceFile,
    recipe: &Recipe,
    driver: &dyn Driver,
    profile: Profile,
) -> Result<Built> {
    let mut find = |names: Option<&str>| {
        names
            .map(|names| lookup::find(builder, names, recipe, driver))
            .transpose()
    };
    let request = BuildRequest {
        source,
        recipe,
        profile,
        compiler: find(recipe.compiler())?,
        interpreter: find(recipe.interpreter())?,
        main_class: driver.main_class(&source.start().text),
    };
    let additions = driver.additions(builder, &request)?;
    let mut build = Build {
        request,
        driver,
        additions,
    };
    let mut built = build.find_or_compile(builder)?;
    // The stub is no part of the source, so it must never be the reason for a failure.
    if let (Err(error), Some(stub)) = (&built, &build.additions.stub)
        && driver
            .messages(error.output.clone())
            .contains(stub.file_name)
    {
        debug!(
            "building {:?} again without the fork stub, so it will start cold",
            source.path
        );
        build.additions.stub = None;
        built = build.find_or_compile(builder)?;
    }
    match built {
        Ok(entry) => {
            let program = Program {
                own: build.own_files(&entry),
                ..build.program(&builder.cache, &entry.folder)?
            };
            builder.read.add(entry.inputs);
            Ok(Ok(program))
        }
        Err(error) => Ok(Err(CompileError {
            output: build.renamed(&driver.messages(error.output)),
            source: Some(paths::name(&source.path)),
            ..error
        })),
    }
}

struct Build<'a> {
    request: BuildRequest<'a>,
    driver: &'a dyn Driver,
    additions: Additions,
}

impl Build<'_> {
    fn find_or_compile(&self, builder: &mut Builder) -> Result<Result<Entry, CompileError>> {
        let path = &self.request.source.path;
        for _ in 0..ATTEMPTS {
            let key = self.key();
            // Two problems may share a source. The second waits, and then finds it in the cache.
            let _turn = key.as_ref().map(|key| builder.cache.take_turn(key));
            let slot = key.clone().map(|key| self.slot(key));
            if let Some(entry) = slot.as_ref().and_then(|slot| slot.find(&builder.cache)) {
                debug!("reusing the build of {path:?}");
                return Ok(Ok(entry));
            }
            debug!("building {path:?}, since it is not in the cache");
            let draft = Draft::new(&builder.cache)?;
            let inputs = match self.compile(builder, draft.path())? {
                Ok(inputs) => inputs,
                Err(error) => return Ok(Err(error)),
            };
            // Includes are read where they are, so one may have been saved during the build.
            if self.key() != key {
                debug!("dropping the build of {path:?}, since its files changed meanwhile");
                continue;
            }
            let entry = match (slot, inputs) {
                (Some(slot), Some(inputs)) => slot.publish(&builder.cache, draft, inputs),
                (_, inputs) => {
                    debug!("not keeping the build of {path:?}, since its inputs cannot be known");
                    draft.publish_once(&builder.cache, inputs.unwrap_or_default())
                }
            };
            return entry.map(Ok);
        }
        bail!("its files keep changing; try again when they are saved")
    }

    /// Sums up what is known before the compiler runs. Returns `None` if the source or the command
    /// names files in a way that cannot be followed.
    fn key(&self) -> Option<String> {
        let BuildRequest {
            source,
            recipe,
            compiler,
            interpreter,
            ..
        } = &self.request;
        let arguments = recipe.compile_arguments();
        // Such an argument is a file of further arguments.
        if arguments.iter().any(|argument| argument.starts_with('@')) {
            return None;
        }
        let texts = source
            .companions
            .iter()
            .chain([*source])
            .map(|source| &source.text);
        let versions = compiler.iter().chain(interpreter).map(|tool| &tool.version);
        let command = Template::new(arguments).with("source-folder", source.folder());
        let includes = includes::find(source, self.driver, self.searched_paths());
        let key = Key::new("build")
            .with_all(texts)
            .with_all(command.expand().iter().map(|word| word.as_encoded_bytes()))
            .with_all(&self.additions.flags)
            .with_all(self.additions.stub.iter().map(|stub| stub.text))
            .with_all(versions)
            .with(includes.digest?);
        let key = match &source.staged_name {
            Some(name) => key.with(name),
            None => key
                .with(source.path.as_os_str().as_encoded_bytes())
                .with(fs::read(&source.path).ok()?),
        };
        Some(key.finish())
    }

    fn searched_paths(&self) -> Vec<PathBuf> {
        let BuildRequest { source, recipe, .. } = self.request;
        [
            recipe.searched_paths(source.folder()),
            source.header_folders.clone(),
        ]
        .concat()
    }

    fn slot(&self, key: String) -> BuildSlot {
        let mut searched = self.searched_paths();
        searched.push(self.request.source.folder().to_owned());
        BuildSlot { key, searched }
    }

    /// Returns what the compiler read, if that can be known.
    fn compile(
        &self,
        builder: &mut Builder,
        folder: &Path,
    ) -> Result<Result<Option<Inputs>, CompileError>> {
        let Self {
            request,
            driver,
            additions,
        } = self;
        if let Some(name) = &request.source.staged_name {
            builder
                .cache
                .write(&folder.join(name), &request.source.text)?;
        }
        let mut command = request.compile_command(folder).expand();
        if command.is_empty() {
            return Ok(Ok(Some(Inputs::default())));
        }
        let header_task = driver.precompiled_header(request, additions);
        let header = header_task
            .as_ref()
            .and_then(|task| task.slot.find(&builder.cache));
        if let Some(header) = &header {
            command.insert(1, driver::flag_with_path("-I", &header.folder));
        }
        // The stub comes first, so that it runs before anything of the source's.
        if let Some(stub) = &additions.stub {
            command.insert(1, stub.argument.clone());
        }
        command.extend(additions.flags.iter().map(OsString::from));
        command.extend_from_slice(&additions.search_flags);
        for (name, companion) in self.staged_companions() {
            let copy = folder.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            builder.cache.write(&copy, &companion.text)?;
            command.push(copy.into());
        }
        let is_for_project = request.recipe.is_for_project;
        let place = if is_for_project {
            request.source.folder()
        } else {
            folder
        };
        let printed = match builder.run(command.clone(), place)? {
            Ok(printed) => printed,
            Err(error) => {
                let refused = Refused {
                    request,
                    command: &command,
                    folder,
                    output: &error.output,
                };
                let hint = driver.hint(builder, &refused)?;
                return Ok(Err(CompileError {
                    hint: error.hint.or(hint),
                    ..error
                }));
            }
        };
        if let Some(task) = header_task {
            task.start(&builder.cache);
        }
        let messages = driver.messages(printed.text());
        builder
            .cache
            .write(&folder.join(COMPILER_OUTPUT), messages)?;
        let done = Compilation {
            request,
            folder,
            printed,
        };
        if let Some(error) = driver.refusal(builder, &done)? {
            return Ok(Err(error));
        }
        if is_for_project {
            return Ok(Ok(None));
        }
        let mut inputs = driver.inputs(builder, &done)?;
        // The compiler does not list the files that went into a precompiled header.
        if let (Some(inputs), Some(header)) = (&mut inputs, header) {
            inputs.add(header.inputs);
        }
        Ok(Ok(inputs))
    }

    /// Lists the program's other sources that the compiler is given, with the names of their copies.
    fn staged_companions(&self) -> Vec<(String, &SourceFile)> {
        let all = self.request.source.companions.iter().enumerate();
        let named = all.map(|(index, companion)| {
            let name = companion.staged_name.as_deref().unwrap_or_default();
            (self.driver.companion_name(index, name), companion)
        });
        named
            .filter(|_| self.driver.compiles_companions())
            .collect()
    }

    /// Returns a compiler's messages with the user's names for the sources.
    fn renamed(&self, messages: &str) -> String {
        let mut messages = messages.to_owned();
        for (name, companion) in self.staged_companions() {
            let copy = BuildInfo {
                staged_name: Some(name),
                ..BuildInfo::of(companion)
            };
            messages = copy.renamed(&messages);
        }
        BuildInfo::of(self.request.source).renamed(&messages)
    }

    /// Lists what was built, and the libraries that the compiler read and the program loads.
    fn own_files(&self, entry: &Entry) -> OwnFiles {
        // A compiler's reports name temporary folders, and would make each build differ.
        let is_report = |file: &PathBuf| match &*paths::extension(file) {
            "txt" => file.ends_with(COMPILER_OUTPUT) || !self.request.recipe.has_own_compile,
            kind => kind == "d",
        };
        let mut built = assembly::files_below(&entry.folder);
        built.retain(|file| !is_report(file));
        let Inputs {
            files, libraries, ..
        } = &entry.inputs;
        let named = self
            .request
            .recipe
            .named_paths(self.request.source.folder());
        let beside = named.iter().flat_map(|folder| paths::children(folder));
        let below = libraries
            .iter()
            .flat_map(|root| assembly::files_below(root));
        let read = files.iter().cloned().chain(below).chain(beside);
        OwnFiles {
            paths: read
                .filter(|file| own_files::is_library(file))
                .chain(built)
                .collect(),
            searched: [entry.folder.clone()].into(),
            ..OwnFiles::default()
        }
    }

    fn program(&self, cache: &Cache, entry: &Path) -> Result<Program> {
        let recipe = self.request.recipe;
        let class = &self.request.main_class;
        let compiler_output = fs::read_to_string(entry.join(COMPILER_OUTPUT)).unwrap_or_default();
        let origin = BuildInfo {
            compiler_output: self.renamed(&compiler_output),
            guessed_class: class.is_guess.then(|| class.name.clone()),
            ..BuildInfo::of(self.request.source)
        };
        let run = self.request.run_command(entry);
        let can_fork = self.additions.stub.is_some() && !recipe.has_own_run;
        let is_in_entry =
            |word: &OsString| word.to_string_lossy().contains(&*entry.to_string_lossy());
        let mut program = Program {
            entry: run
                .expand()
                .iter()
                .any(is_in_entry)
                .then(|| entry.to_owned()),
            warm: can_fork.then(|| WarmStart::forking(run.clone())),
            run,
            unset: environment::disturbing(),
            variables: recipe.variables(),
            allowance: recipe.language.allowance.unwrap_or_default(),
            origin: Some(origin),
            tools: self
                .request
                .interpreter
                .iter()
                .chain(&self.request.compiler)
                .map(|tool| tool.path.clone())
                .collect(),
            ..Program::default()
        };
        self.driver.finish(cache, &self.request, &mut program)?;
        Ok(program)
    }
}
