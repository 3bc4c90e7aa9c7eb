//! Builds one source by its language's recipe, or finds it in the cache.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;

use super::cache::Key;
use super::languages::{Family, Recipe};
use super::native::Extras;
use super::program::{Origin, Program, Template, WarmStart};
use super::source::Source;
use super::tools::Tool;
use super::{Built, CompileError, Workshop, includes, java};
use crate::files::paths;

const LOG: &str = "compiler-output.txt";

/// A source that is saved again during each of this many builds is given up on.
const ATTEMPTS: usize = 3;

/// Everything about one build that is known before it starts.
struct Order<'a> {
    source: &'a Source,
    recipe: &'a Recipe,
    compiler: Option<Tool>,
    interpreter: Option<Tool>,
    extras: Extras,
}

impl Workshop<'_> {
    pub(super) fn build(&mut self, path: &Path) -> Result<Built> {
        let mut source = Source::read(path, &self.toolchain.languages)?;
        let recipe = self
            .toolchain
            .languages
            .for_file(&source.path)
            .context("its language is not known")?;
        let as_cpp = self
            .toolchain
            .languages
            .for_extension("cpp")
            .filter(|_| source.family == Family::C && !recipe.has_own_compile);
        let Some(cpp_recipe) = as_cpp else {
            return self.build_as(&source, &recipe);
        };
        let as_c = if source.is_plainly_cpp() {
            None
        } else {
            Some(self.build_as(&source, &recipe)?)
        };
        if let Some(Ok(program)) = as_c {
            return Ok(Ok(program));
        }
        source.family = Family::Cpp;
        match (self.build_as(&source, &cpp_recipe), as_c) {
            (Ok(Err(_)) | Err(_), Some(error)) if !self.worker.cancel.is_requested() => Ok(error),
            (built, _) => built,
        }
    }

    fn build_as(&mut self, source: &Source, recipe: &Recipe) -> Result<Built> {
        let mut tool = |command: &Option<Vec<String>>| {
            let name = command
                .iter()
                .flatten()
                .next()
                .filter(|name| !name.contains('{'));
            name.map(|name| self.tool(name, recipe, source.family))
                .transpose()
        };
        let (compiler, interpreter) =
            (tool(&recipe.language.compile)?, tool(&recipe.language.run)?);
        let extras = self.extras(source, recipe, compiler.as_ref())?;
        let mut order = Order {
            source,
            recipe,
            compiler,
            interpreter,
            extras,
        };
        let mut built = self.find_or_compile(&order)?;
        // The stub is no part of the source, so it must never be the reason for a failure.
        if built
            .as_ref()
            .is_err_and(|error| order.extras.is_blamed_by(&error.output))
        {
            order.extras.stub = None;
            built = self.find_or_compile(&order)?;
        }
        let mut origin = Origin {
            path: source.path.clone(),
            family: source.family,
            staged_name: source.staged_name(),
            text: String::from_utf8_lossy(&source.text).into_owned(),
            compiler_output: String::new(),
            is_misnamed: source.family != Family::of(&source.path),
        };
        let entry = match built {
            Ok(entry) => entry,
            Err(error) => {
                return Ok(Err(CompileError {
                    output: origin.renamed(&error.output),
                    source: Some(paths::name(&source.path)),
                }));
            }
        };
        origin.compiler_output =
            origin.renamed(&fs::read_to_string(entry.join(LOG)).unwrap_or_default());
        let mut program = order.program(&entry, origin);
        if let Some(interpreter) = &order.interpreter {
            program.warm = self.warm_start(&program, source.family, recipe, interpreter)?;
        }
        Ok(Ok(program))
    }

    fn find_or_compile(&mut self, order: &Order) -> Result<Result<PathBuf, CompileError>> {
        for _ in 0..ATTEMPTS {
            let key = order.key();
            // Two problems may share a source. The second waits, and then finds it in the cache.
            static BUILDING: Mutex<BTreeMap<Option<String>, Arc<Mutex<()>>>> =
                Mutex::new(BTreeMap::new());
            let turn = BUILDING.lock().entry(key.clone()).or_default().clone();
            let _turn = turn.lock();
            if let Some(entry) = key.as_ref().and_then(|key| self.cache.find(key)) {
                return Ok(Ok(entry));
            }
            let draft = self.cache.draft()?;
            if let Err(error) = self.compile(order, draft.path())? {
                return Ok(Err(error));
            }
            // Includes are read where they are, so one may have been saved during the build.
            if order.key() == key {
                let unique = || {
                    Key::new("once")
                        .with(rand::random::<u128>().to_le_bytes())
                        .finish()
                };
                return self
                    .cache
                    .publish(draft, &key.unwrap_or_else(unique))
                    .map(Ok);
            }
        }
        bail!("its files keep changing; try again when they are saved")
    }

    fn compile(&mut self, order: &Order, folder: &Path) -> Result<Result<(), CompileError>> {
        let Order {
            source,
            recipe,
            compiler,
            extras,
            ..
        } = order;
        let mut template = Template::new(compile_arguments(recipe));
        if let Some(name) = source.staged_name() {
            fs::write(folder.join(name), &source.text)?;
        }
        let Some(program) = template.arguments.first_mut() else {
            return Ok(Ok(()));
        };
        if compiler.is_some() {
            *program = "{compiler}".to_owned();
        }
        let template = order.with_values(template, folder);
        let mut arguments = extras.apply(
            &template,
            source,
            self.precompiled_header(source, compiler, &template, extras),
        );
        for (index, companion) in source
            .companions
            .iter()
            .enumerate()
            .filter(|_| source.family.links_sources())
        {
            let name = companion.staged_name().unwrap_or_default().replacen(
                "Main.",
                &format!("Part{index}."),
                1,
            );
            fs::write(folder.join(&name), &companion.text)?;
            arguments.push(folder.join(name).into());
        }
        let printed = match self.execute(arguments, folder)? {
            Ok(printed) => printed,
            Err(error) => return Ok(Err(error)),
        };
        self.precompile_header_later(source, compiler, &template, extras);
        Ok(Ok(fs::write(folder.join(LOG), printed.text())?))
    }
}

impl Order<'_> {
    /// Nothing if the source's dependencies cannot all be known.
    fn key(&self) -> Option<String> {
        let Self { source, recipe, .. } = self;
        let arguments = compile_arguments(recipe);
        let texts = source
            .companions
            .iter()
            .chain([*source])
            .map(|source| &source.text);
        let key = Key::new("build")
            .with_all(texts)
            .with_all(&arguments)
            .with(self.extras.digest());
        let key = key.with_all(
            self.compiler
                .iter()
                .chain(&self.interpreter)
                .map(|tool| &tool.version),
        );
        let key = match source.staged_name() {
            Some(name) => key.with(name),
            None => key
                .with(source.path.as_os_str().as_encoded_bytes())
                .with(fs::read(&source.path).ok()?),
        };
        Some(
            key.with(includes::find(source, &arguments).digest?)
                .finish(),
        )
    }

    fn with_values(&self, template: Template, folder: &Path) -> Template {
        let source = self
            .source
            .staged_name()
            .map_or_else(|| self.source.path.clone(), |name| folder.join(name));
        let path = |tool: &Option<Tool>| {
            tool.as_ref()
                .map(|tool| tool.path.clone())
                .unwrap_or_default()
        };
        let class = (self.source.family == Family::Java)
            .then(|| java::outline(&self.source.text).main_class);
        template
            .with("compiler", path(&self.compiler))
            .with("interpreter", path(&self.interpreter))
            .with("source", source)
            .with("source-folder", self.source.folder())
            .with("build", folder)
            .with("program", folder.join(format!("Main{EXE_SUFFIX}")))
            .with("class", class.unwrap_or_default())
    }

    fn program(&self, entry: &Path, origin: Origin) -> Program {
        let language = &self.recipe.language;
        let mut run = Template::new(language.run.iter().flatten());
        if self.interpreter.is_some() {
            run.arguments[0] = "{interpreter}".to_owned();
        }
        let mut variables: Vec<_> = language.env.clone().into_iter().flatten().collect();
        // A copy that was converted to UTF-8 must still find the modules beside the original.
        if origin.family == Family::Python && origin.staged_name.is_some() {
            variables.push(("PYTHONPATH".to_owned(), "{source-folder}".to_owned()));
        }
        let run = self.with_values(run, entry);
        let program = Program {
            warm: (self.extras.stub.is_some() && !self.recipe.has_own_run).then(|| WarmStart {
                run: run.clone(),
                forks: true,
            }),
            run,
            variables,
            allowance: language.allowance.unwrap_or_default(),
            origin: Some(origin),
            ..Program::default()
        };
        self.extras.adjust(program)
    }
}

/// The compile command with its flags. The compiler runs in the cache, so paths are made absolute.
pub fn compile_arguments(recipe: &Recipe) -> Vec<String> {
    let Some(compile) = recipe
        .language
        .compile
        .as_ref()
        .filter(|compile| !compile.is_empty())
    else {
        return Vec::new();
    };
    let anchored = |argument: &String| {
        let flag = includes::SEARCH_FLAGS
            .into_iter()
            .chain(["-L"])
            .find(|flag| argument.starts_with(flag))
            .unwrap_or("");
        let path = recipe.folder.join(&argument[flag.len()..]);
        let is_path = argument.len() > flag.len()
            && (!flag.is_empty() || argument.contains(['/', '.']))
            && path.exists();
        if is_path {
            format!("{flag}{}", path.display())
        } else {
            argument.clone()
        }
    };
    let given = compile.iter().chain(recipe.language.flags.iter().flatten());
    let mut arguments: Vec<String> = Vec::new();
    for argument in given {
        match arguments.pop_if(|last| includes::SEARCH_FLAGS.contains(&last.as_str())) {
            Some(flag) => arguments.push(anchored(&(flag + argument))),
            None => arguments.push(anchored(argument)),
        }
    }
    arguments
}
