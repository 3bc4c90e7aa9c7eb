//! Makes the inputs and the answers that a package lists and does not store.
//!
//! Each is kept in the cache under all that made it, and nothing is written into the package.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use regex::regex;

use crate::base::content::{Content, Form};
use crate::base::files::{paths, read};
use crate::base::limits::{Limits, MIB};
use crate::base::text::{phrase, shell};
use crate::exec::cache::{Cache, Key};
use crate::exec::process::{self, Lane, Worker};
use crate::exec::toolchain::Program;
use crate::judge::runner::Pool;
use crate::judge::{self, Judge, JudgeOptions, Task, digest, helper};
use crate::model::corpus::{Blob, Case, Generation, Maker};
use crate::model::note::Note;
use crate::problem::Solver;

const LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory: 4096 * MIB,
    output: 1024 * MIB,
};

/// An entry of the cache holds what was printed under this name, and a generator's files in `FILES`.
const PRINTED: &str = "printed";
const FILES: &str = "files";

/// A program that is ready to make things, with a hash of all that it is made of.
struct Ready<T> {
    program: T,
    key: Key,
}

struct TestBuilder<'a> {
    task: &'a Task<'a>,
    cache: Cache,
}

/// After this, each of the cases can be opened. A program that fails is an error.
pub fn make<'a>(
    pool: &Pool,
    task: &'a Task<'a>,
    cases: impl Iterator<Item = &'a Case>,
) -> Result<()> {
    let cases: Vec<_> = cases.filter(|case| case.has_made_file()).collect();
    if cases.is_empty() {
        return Ok(());
    }
    let builder = TestBuilder {
        task,
        cache: Cache::of_tests()?,
    };
    let (mut generators, mut authors) = (BTreeSet::new(), BTreeSet::new());
    for maker in cases
        .iter()
        .flat_map(|case| [case.input.maker(), case.answer.maker()])
    {
        match maker {
            Some(Maker::Generator(generation)) => generators.insert(&*generation.program),
            Some(Maker::Solution(path)) => authors.insert(&**path),
            _ => false,
        };
    }
    let generators = build_each(pool, generators, |worker, path| {
        builder.build_generator(worker, path)
    })?;
    let authors = build_each(pool, authors, |worker, path| {
        builder.build_author(worker, path)
    })?;
    pool.map(cases.len(), |worker, index| {
        let case = cases[index];
        let made = builder.make_case(worker, case, &generators, &authors);
        made.with_context(|| format!("cannot make {}", case.id))
    })?;
    for author in authors.keys() {
        let message = format!(
            "the answers that the package does not store are those of {}",
            paths::name(author)
        );
        task.notes.add(Note::new("answers-made", message));
    }
    Ok(())
}

fn build_each<'p, T: Send>(
    pool: &Pool,
    paths: BTreeSet<&'p Path>,
    build: impl Fn(&mut Worker, &Path) -> Result<T> + Sync,
) -> Result<BTreeMap<&'p Path, T>> {
    let paths = Vec::from_iter(paths);
    let built = pool.map(paths.len(), |worker, index| build(worker, paths[index]))?;
    Ok(paths.into_iter().zip(built).collect())
}

impl<'a> TestBuilder<'a> {
    fn build_generator(&self, worker: &mut Worker, path: &Path) -> Result<Ready<Program>> {
        let toolchain = &self.task.problem.toolchain;
        let mut program = helper::build_generator(worker, toolchain, path)?;
        // A second run would find the files of the first, and nothing confirms a test once it is made.
        program.warm = None;
        let key = key_of(digest::of_built([&program]));
        Ok(Ready { program, key })
    }

    fn build_author(&self, worker: &mut Worker, path: &Path) -> Result<Ready<Judge<'a>>> {
        helper::check_support(&self.task.problem.toolchain, "solution", path)?;
        let options = JudgeOptions {
            is_cold: true,
            ..JudgeOptions::default()
        };
        let mut judge =
            Judge::for_reference(self.task, &Solver::File(path.to_owned()), options, worker)?;
        judge.limits = judge.limits.at_least(LIMITS);
        let problem = self.task.problem;
        let key = key_of(digest::of_judge(&judge));
        Ok(Ready {
            key: key.with(format!(
                "{:?} {:?}",
                problem.streams, problem.judging.passes
            )),
            program: judge,
        })
    }

    fn make_case(
        &self,
        worker: &mut Worker,
        case: &Case,
        generators: &BTreeMap<&Path, Ready<Program>>,
        authors: &BTreeMap<&Path, Ready<Judge>>,
    ) -> Result<()> {
        let mut generated_answer = None;
        for blob in [&case.input, &case.answer] {
            let file = match blob.maker() {
                None => continue,
                Some(Maker::Copy(path)) if path.is_file() => path.clone(),
                Some(Maker::Copy(path)) => {
                    bail!("{} is missing; get the whole package", paths::name(path))
                }
                Some(maker)
                    if !maker.is_stated()
                        && let Some(file) = generated_answer.take() =>
                {
                    file
                }
                Some(Maker::Text(text)) => {
                    let write = |folder: &Path| Ok(fs::write(folder.join(PRINTED), text)?);
                    self.entry(Key::new("text").with(text), write)?
                        .join(PRINTED)
                }
                Some(Maker::Generator(generation)) => {
                    let entry =
                        self.generate(worker, generation, &generators[&*generation.program])?;
                    let written = |name: &Option<String>| {
                        Some(entry.join(FILES).join(name.as_ref()?)).filter(|file| file.is_file())
                    };
                    let has_arguments = |file: PathBuf| {
                        regex!("args|flags").is_match(&read::text(&file).unwrap_or_default())
                    };
                    if written(&generation.settings_file).is_some_and(has_arguments) {
                        bail!(
                            "its generator writes arguments for the case, which is not supported; give them under the key `yaml`"
                        );
                    }
                    generated_answer = written(&generation.answer_file);
                    match written(&generation.input_file) {
                        Some(file) => file,
                        None => printed_input(&entry, generation)?,
                    }
                }
                Some(Maker::Solution(path)) => {
                    self.answer(worker, case, path, &authors[&**path])?
                }
            };
            blob.put_at(file);
        }
        Ok(())
    }

    fn generate(
        &self,
        worker: &mut Worker,
        generation: &Generation,
        generator: &Ready<Program>,
    ) -> Result<PathBuf> {
        let Ready { program, key } = generator;
        let key = generation.attempts.iter().fold(key.clone(), Key::with_all);
        self.entry(key, |entry| {
            let mut complaint = String::new();
            for arguments in &generation.attempts {
                let folder = worker.clean_folder(Lane::Helper)?;
                let run = helper::run_under(
                    worker,
                    program,
                    arguments,
                    &folder,
                    process::no_input()?,
                    LIMITS,
                )?;
                let Some(reason) = helper::breakdown(&run, &[0], LIMITS) else {
                    fs::create_dir(entry.join(FILES))?;
                    judge::copy_tree(&folder, &entry.join(FILES))?;
                    return Ok(run.output.save(&entry.join(PRINTED), Form::Raw)?);
                };
                let line = shell::join(std::iter::once(&program.name).chain(arguments));
                complaint = format!(
                    "the generator `{line}` failed: {}",
                    helper::with_last_words(reason, &run)
                );
            }
            bail!(complaint)
        })
    }

    fn answer(
        &self,
        worker: &mut Worker,
        case: &Case,
        path: &Path,
        author: &Ready<Judge>,
    ) -> Result<PathBuf> {
        let rules = self.task.problem.rules.of(case);
        let input = open(&case.input)?;
        let key = author
            .key
            .clone()
            .with_stream(input.raw()?)?
            .with(digest::of_rules(rules));
        let entry = self.entry(key, |entry| {
            match author.program.make_answer(worker, &input, rules)? {
                Ok(answer) => Ok(answer.save(&entry.join(PRINTED), Form::Raw)?),
                Err(objection) => bail!(
                    "the solution {}, which gives the answers, failed within {}: {objection}",
                    paths::name(path),
                    phrase::duration(LIMITS.time)
                ),
            }
        })?;
        Ok(entry.join(PRINTED))
    }

    fn entry(&self, key: Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let key = key.finish();
        // One run of a generator may make many cases, and the others then wait for it.
        let _turn = self.cache.take_turn(&key);
        self.cache.find_or_fill(&key, fill)
    }
}

/// What an unconfined program makes may depend on anything, so it serves this run alone.
fn key_of(digest: Option<String>) -> Key {
    Key::new("made").with(digest.unwrap_or_else(|| rand::random::<u128>().to_string()))
}

/// A generator that was meant to write a file prints nothing, and that must not pass for a test.
fn printed_input(entry: &Path, generation: &Generation) -> Result<PathBuf> {
    let printed = entry.join(PRINTED);
    if fs::metadata(&printed)?.len() == 0 {
        let lack = generation
            .input_file
            .as_ref()
            .map(|name| format!(" and wrote no file `{name}`"));
        bail!(
            "the generator {} printed nothing{}; fix it, or store the test if it is to be empty",
            paths::name(&generation.program),
            lack.unwrap_or_default()
        );
    }
    Ok(printed)
}

fn open(blob: &Blob) -> Result<Content> {
    blob.open().map_err(|reason| anyhow!(reason))
}
