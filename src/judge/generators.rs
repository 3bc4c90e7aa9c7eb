//! Programs that make an input from a seed: the user's generator, or those of a package.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::helper;
use crate::base::content::Content;
use crate::base::limits::Limits;
use crate::base::text::shell;
use crate::exec::process::{self, Lane, Worker};
use crate::exec::toolchain::Program;
use crate::model::corpus::{SEED, SeededGeneration};
use crate::model::omission::{Omission, Reason};
use crate::problem::roles::{Draw, Generator, LARGEST_GENERATED, Trust};
use crate::problem::{Problem, Provider};

pub fn generator(problem: &Problem, worker: &mut Worker) -> Result<Option<Arc<dyn Generator>>> {
    let (generations, trust) = match &problem.roles.generator {
        Some(Provider::Builtin(generator)) => return Ok(Some(generator.clone())),
        Some(Provider::Program(path)) => {
            let generation = SeededGeneration {
                program: path.clone(),
                arguments: [&problem.generator_arguments[..], &[SEED.to_owned()]].concat(),
                input_file: None,
            };
            (vec![generation], Trust::Accountable)
        }
        None if problem.roles.seeded_generators.is_empty() => return Ok(None),
        None => (problem.roles.seeded_generators.clone(), Trust::Reseeded),
    };
    let programs = GeneratorPrograms::build(problem, worker, &generations, trust)?;
    Ok(Some(Arc::new(programs)))
}

/// Drops each generator command of a package that makes no input in its first tries, and returns an omission
/// for it.
pub fn drop_idle_generators(
    problem: &mut Problem,
    worker: &mut Worker,
    seed: u64,
) -> Result<Vec<Omission>> {
    const TRIES: u64 = 5;
    let mut omissions = Vec::new();
    if problem.roles.generator.is_some() {
        return Ok(omissions);
    }
    let generations = std::mem::take(&mut problem.roles.seeded_generators);
    let generator = GeneratorPrograms::build(problem, worker, &generations, Trust::Reseeded)?;
    for (generation, index) in generations.into_iter().zip(0..) {
        let mut made = (0..TRIES).map(|step| {
            let draw = Draw {
                seed: seed.wrapping_add(step),
                index,
                model: None,
                stays_near: false,
            };
            generator.generate(worker, draw)
        });
        if made.find_map(Result::transpose).transpose()?.is_some() {
            problem.roles.seeded_generators.push(generation);
            continue;
        }
        let fault = format!(
            "gave nothing as {}, nor for {} more seeds, so that command is not used",
            generator.origin(seed, index),
            TRIES - 1
        );
        let remedy = "let it take a seed, give --generator";
        omissions.push(Omission::new(
            Reason::UnmadeTest,
            &generation.program,
            fault,
            remedy,
        ));
    }
    Ok(omissions)
}

/// A series takes consecutive seeds, and the programs in turn.
struct GeneratorPrograms {
    programs: Vec<(SeededGeneration, Program)>,
    trust: Trust,
}

impl GeneratorPrograms {
    fn build(
        problem: &Problem,
        worker: &mut Worker,
        generations: &[SeededGeneration],
        trust: Trust,
    ) -> Result<Self> {
        let mut programs = Vec::new();
        for own in generations.chunk_by(|left, right| left.program == right.program) {
            let program = helper::build_generator(worker, &problem.toolchain, &own[0].program)?;
            programs.extend(own.iter().map(|own| (own.clone(), program.clone())));
        }
        Ok(Self { programs, trust })
    }

    fn call(&self, seed: u64, index: u64) -> (&SeededGeneration, &Program, Vec<String>) {
        let (generation, program) = &self.programs[index as usize % self.programs.len()];
        let seed = seed.wrapping_add(index).to_string();
        let arguments = generation
            .arguments
            .iter()
            .map(|word| word.replace(SEED, &seed));
        (generation, program, arguments.collect())
    }
}

impl Generator for GeneratorPrograms {
    fn generate(&self, worker: &mut Worker, draw: Draw) -> Result<Option<Content>> {
        let (generation, program, arguments) = self.call(draw.seed, draw.index);
        let folder = worker.clean_folder(Lane::Helper)?;
        let limits = Limits::HELPER;
        let run = helper::run_under(
            worker,
            program,
            &arguments,
            &folder,
            process::no_input()?,
            limits,
        )?;
        match helper::breakdown(&run, &[0], limits) {
            Some(_) if self.trust == Trust::Reseeded => return Ok(None),
            Some(reason) => bail!(
                "the generator {} failed on seed {}: {}",
                program.name,
                draw.seed.wrapping_add(draw.index),
                helper::with_last_words(reason, &run)
            ),
            None => {}
        }
        let written = generation.input_file.as_ref().map(|name| folder.join(name));
        let input = match written.filter(|file| file.is_file()) {
            Some(file) => Content::Memory(Content::load(&file)?.head(LARGEST_GENERATED + 1)?),
            None => run.output,
        };
        let is_unfit = input.is_blank() || input.size()? > LARGEST_GENERATED as u64;
        Ok((!is_unfit || self.trust == Trust::Accountable).then_some(input))
    }

    fn origin(&self, seed: u64, index: u64) -> String {
        let (_, program, arguments) = self.call(seed, index);
        match self.trust {
            Trust::Accountable => format!(
                "the input of {} for seed {}",
                program.name,
                seed.wrapping_add(index)
            ),
            _ => format!(
                "the input of `{}`",
                shell::join([&program.name].into_iter().chain(&arguments))
            ),
        }
    }

    fn trust(&self) -> Trust {
        self.trust
    }
}
