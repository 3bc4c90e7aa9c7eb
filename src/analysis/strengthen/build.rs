//! Builds the mutants of a source in as few programs as it can.

use std::path::Path;

use anyhow::{Context, Result, bail};
use tracing::debug;

use crate::analysis::mutation::{Form, Language, Mutation, Schema};
use crate::base::files::paths;
use crate::exec::process::{KeptErrors, Worker};
use crate::exec::toolchain::Program;
use crate::judge::runner::Pool;
use crate::judge::{Judge, JudgeOptions, Task};

/// A schema is built again without the mutants that its errors name, this often at most.
const MOST_ROUNDS: usize = 8;

/// A program, with the mutants that it can be. Each is selected by its index plus one.
pub struct Build<'a> {
    pub judge: Judge<'a>,
    pub mutations: Vec<Mutation>,
    /// Otherwise it is one mutant, whatever is selected.
    pub is_schema: bool,
}

pub struct Source<'a> {
    /// The program, which may be a folder.
    pub path: &'a Path,
    pub main_file: &'a Path,
    pub text: &'a str,
    pub language: Language,
}

/// The first build is the schema. A mutant that does not build is dropped.
pub fn build_all<'a>(
    pool: &Pool,
    task: &'a Task,
    source: &Source,
    mutations: Vec<Mutation>,
) -> Result<Vec<Build<'a>>> {
    let (apart, together): (Vec<_>, Vec<_>) = mutations
        .into_iter()
        .partition(|one| one.form == Form::Declaration);
    let builds = pool.map(1 + apart.len(), |worker, index| {
        let built = match index.checked_sub(1).map(|index| &apart[index]) {
            None => Some(build_schema(worker, task, source, together.clone())?),
            Some(only) => {
                let built = task.problem.toolchain.build_variant(
                    source.path,
                    &only.applied_to(source.text),
                    worker,
                )?;
                built.ok().map(|program| (program, vec![only.clone()]))
            }
        };
        let Some((program, mutations)) = built else {
            return Ok(None);
        };
        let options = JudgeOptions {
            is_cold: false,
            kept_errors: KeptErrors::All,
        };
        let mut judge = Judge::of_program(task, program, options, worker)?;
        // A worker keeps only one JVM.
        if index == 0 {
            judge.keep_jvm(worker)?;
        }
        Ok(Some(Build {
            judge,
            mutations,
            is_schema: index == 0,
        }))
    });
    let builds = builds
        .with_context(|| format!("cannot build the mutants of {}", paths::name(source.path)))?;
    Ok(builds.into_iter().flatten().collect())
}

fn build_schema(
    worker: &mut Worker,
    task: &Task,
    source: &Source,
    mut mutations: Vec<Mutation>,
) -> Result<(Program, Vec<Mutation>)> {
    let file_name = source
        .main_file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    for round in 1.. {
        let schema = Schema::of(source.text, source.language, &Vec::from_iter(&mutations));
        let error = match task
            .problem
            .toolchain
            .build_variant(source.path, &schema.text, worker)?
        {
            Ok(program) => return Ok((program, mutations)),
            Err(error) => error,
        };
        let blamed = schema.blamed(&error.output, &file_name);
        debug!(
            dropped = blamed.len(),
            "the mutants do not build: {}",
            error.headline()
        );
        if mutations.is_empty() {
            bail!(
                "{}; name another right solution with --reference",
                error.headline()
            );
        }
        // If the errors name no mutant, drop all statement mutants. If there are none, drop every
        // second mutant.
        let (is_lost, has_statements) = (
            blamed.is_empty() || round > MOST_ROUNDS,
            mutations.iter().any(|one| one.form == Form::Statement),
        );
        let is_kept = |(index, one): &(usize, Mutation)| match is_lost {
            true if has_statements => one.form != Form::Statement,
            true => index % 2 == 1,
            false => !blamed.contains(index),
        };
        mutations = mutations
            .into_iter()
            .enumerate()
            .filter(is_kept)
            .map(|(_, one)| one)
            .collect();
    }
    unreachable!("each round drops a mutant")
}
