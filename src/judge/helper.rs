//! Builds and runs the programs that a problem brings.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use crate::content::Content;
use crate::files::paths;
use crate::limits::Limits;
use crate::process::{self, Execution, Lane, RunSpec, Worker};
use crate::text::escape;
use crate::toolchain::{CompileError, Profile, Program, Toolchain};

pub fn run(
    worker: &mut Worker,
    program: &Program,
    arguments: Vec<String>,
    folder: &Path,
    input: File,
) -> Result<Execution> {
    let mut invocation = program.invocation(Limits::HELPER);
    invocation
        .arguments
        .extend(arguments.into_iter().map(Into::into));
    let mut spec = RunSpec::new(&program.name, invocation, folder, Limits::HELPER, input);
    spec.wall_limit = Limits::HELPER.time;
    worker.run(Lane::Helper, spec)
}

/// What a generator prints for a seed. Its failure is the job's.
pub fn generate(worker: &mut Worker, generator: &Program, seed: u64) -> Result<Content> {
    let folder = worker.clean_folder(Lane::Helper)?;
    let execution = run(
        worker,
        generator,
        vec![seed.to_string()],
        &folder,
        process::no_input()?,
    )?;
    match super::checker::breakdown(&execution, &[0]) {
        Some(reason) => Err(anyhow!(
            "the generator {} failed on seed {seed}: {reason}",
            generator.name
        )),
        None => Ok(execution.output),
    }
}

/// Builds a program that the job needs, so that its failure to compile is the job's.
pub fn build(
    worker: &mut Worker,
    toolchain: &Toolchain,
    role: &str,
    path: &Path,
) -> Result<Program> {
    toolchain
        .build(path, Profile::Judge, worker)
        .with_context(|| format!("the {role}"))?
        .map_err(|error| does_not_compile(role, path, &error))
}

pub fn does_not_compile(role: &str, path: &Path, error: &CompileError) -> anyhow::Error {
    anyhow!(
        "the {role} {} does not compile:\n{}",
        paths::name(path),
        escape::first_lines(error.output.as_bytes(), 20).join("\n")
    )
}
