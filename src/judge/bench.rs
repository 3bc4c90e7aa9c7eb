//! What one worker needs to run programs, kept from case to case.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use parking_lot::RwLock;

use super::scratch::Scratch;
use crate::cancel::Cancel;
use crate::content::Content;
use crate::files::paths;
use crate::limits::Limits;
use crate::process::{self, Finished, Job, Slot};
use crate::text::escape;
use crate::toolchain::{Built, CompileError, Program, Toolchain};

/// The machine that the workers share.
pub struct Stage {
    /// Every run holds it for reading, so that holding it for writing means running alone.
    gate: RwLock<()>,
    jobs: usize,
    /// How many workers take turns on each core.
    crowding: u32,
}

impl Stage {
    pub fn new(jobs: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            gate: RwLock::new(()),
            jobs,
            crowding: jobs.div_ceil(cores) as u32,
        }
    }
}

#[derive(Default)]
pub struct Side {
    pub slot: Slot,
    pub scratch: Scratch,
}

pub struct Bench {
    pub(super) solution: Side,
    /// For checkers, interactors, validators and generators.
    pub(super) helper: Side,
    pub cancel: Cancel,
    stage: Arc<Stage>,
    is_alone: bool,
}

impl Bench {
    pub fn new(stage: Arc<Stage>) -> Self {
        Self {
            solution: Side::default(),
            helper: Side::default(),
            cancel: Cancel::default(),
            stage,
            is_alone: false,
        }
    }

    pub(super) fn has_neighbours(&self) -> bool {
        self.stage.jobs > 1
    }

    /// Does `work` once the other workers' programs have ended, and holds them back meanwhile.
    pub(super) fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let stage = self.stage.clone();
        let _turn = stage.gate.write();
        self.is_alone = true;
        let result = work(self);
        self.is_alone = false;
        result
    }

    /// Does `work` beside the other workers. It is told how many times slower that may make it.
    pub(super) fn together<T>(&mut self, work: impl FnOnce(&mut Self, u32) -> T) -> T {
        if self.is_alone {
            return work(self, 1);
        }
        let stage = self.stage.clone();
        let _turn = stage.gate.read();
        work(self, stage.crowding)
    }

    pub(super) fn run_solution(&mut self, job: Job) -> Result<Finished> {
        self.together(|bench, crowding| {
            bench.solution.slot.run(
                Job {
                    wall_limit: job.wall_limit * crowding,
                    ..job
                },
                &bench.cancel,
            )
        })
    }

    /// Runs a helper in `folder`, under the helpers' limits.
    pub(super) fn run_helper(
        &mut self,
        program: &Program,
        arguments: Vec<String>,
        folder: &Path,
        input: std::fs::File,
    ) -> Result<Finished> {
        let mut invocation = program.invocation(Limits::HELPER);
        invocation
            .arguments
            .extend(arguments.into_iter().map(Into::into));
        let job = Job::new(&invocation, folder, Limits::HELPER, input);
        self.together(|bench, crowding| {
            bench.helper.slot.run(
                Job {
                    wall_limit: Limits::HELPER.time * crowding,
                    ..job
                },
                &bench.cancel,
            )
        })
        .with_context(|| format!("cannot run {}", program.name))
    }

    /// What a generator prints for a seed. Its failure is the job's.
    pub fn generate(&mut self, generator: &Program, seed: u64) -> Result<Content> {
        let folder = self.helper.scratch.clean()?;
        let finished = self.run_helper(
            generator,
            vec![seed.to_string()],
            &folder,
            process::input_file(|_| Ok(()))?,
        )?;
        match super::checker::breakdown(&finished, &[0]) {
            Some(reason) => Err(anyhow!(
                "the generator {} failed on seed {seed}: {reason}",
                generator.name
            )),
            None => Ok(finished.output),
        }
    }

    pub(super) fn build(&mut self, toolchain: &Toolchain, path: &Path) -> Result<Built> {
        self.together(|bench, _| toolchain.build(path, &mut bench.helper.slot, &bench.cancel))
    }

    /// Builds a program that the job needs, so that its failure to compile is the job's.
    pub fn build_helper(
        &mut self,
        toolchain: &Toolchain,
        role: &str,
        path: &Path,
    ) -> Result<Program> {
        let plain = Toolchain {
            sanitize: false,
            ..toolchain.clone()
        };
        self.build(&plain, path)
            .with_context(|| format!("the {role}"))?
            .map_err(|error| does_not_compile(role, path, &error))
    }
}

pub fn does_not_compile(role: &str, path: &Path, error: &CompileError) -> anyhow::Error {
    anyhow!(
        "the {role} {} does not compile:\n{}",
        paths::name(path),
        escape::first_lines(error.output.as_bytes(), 20).join("\n")
    )
}
