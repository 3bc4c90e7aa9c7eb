//! The user's own programs in the roles that Snake fills with code.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::contestant::{Judge, Options};
use super::helper;
use super::protocol::{self, Protocol, Validity};
use super::task::Task;
use crate::content::{Content, Form};
use crate::corpus::CaseRules;
use crate::plan::{Problem, Provider};
use crate::process::{self, Execution, Lane, Worker};
use crate::roles::{Draw, Generator, Objection, Trust, Validator};
use crate::text::escape;
use crate::toolchain::{Profile, Program};

/// Builds whoever is to give the right answers, in the order in which they are asked.
pub fn references<'a>(
    task: &'a Task,
    options: Options,
    worker: &mut Worker,
) -> Result<Vec<Judge<'a>>> {
    let solvers = task.problem.roles.references.iter();
    solvers
        .map(|solver| Judge::for_reference(task, solver, options, worker))
        .collect()
}

pub fn validators(problem: &Problem, worker: &mut Worker) -> Result<Vec<Arc<dyn Validator>>> {
    let profile = match problem.streams.form {
        Form::Plain => Profile::PlainValidator,
        Form::Raw => Profile::Judge,
    };
    let mut validators = Vec::new();
    for provider in &problem.roles.validators {
        validators.push(match provider {
            Provider::Builtin(validator) => validator.clone(),
            Provider::Program(path) => Arc::new(ValidatorProgram {
                program: helper::build(worker, &problem.toolchain, "validator", path, profile)?,
                path: path.clone(),
                protocol: protocol::named(problem.protocol.unwrap_or_default()),
                form: problem.streams.form,
            }),
        });
    }
    Ok(validators)
}

pub fn generator(problem: &Problem, worker: &mut Worker) -> Result<Option<Arc<dyn Generator>>> {
    Ok(match &problem.roles.generator {
        Some(Provider::Builtin(generator)) => Some(generator.clone()),
        Some(Provider::Program(path)) => {
            let program = helper::build(
                worker,
                &problem.toolchain,
                "generator",
                path,
                Profile::Judge,
            )?;
            Some(Arc::new(GeneratorProgram {
                program,
                arguments: problem.generator_arguments.clone(),
            }))
        }
        None => None,
    })
}

struct ValidatorProgram {
    program: Program,
    path: PathBuf,
    protocol: &'static dyn Protocol,
    form: Form,
}

impl Validator for ValidatorProgram {
    fn objection(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Option<Objection>> {
        let folder = worker.clean_folder(Lane::Helper)?;
        let input = process::input_file(|file| input.write(file, self.form))?;
        let arguments = rules.validator_arguments.of(&self.path);
        let run = helper::run(worker, &self.program, arguments, &folder, input)?;
        let name = &self.program.name;
        // A crash is a usual way to reject, so only going over a limit is the validator's fault.
        if let Some(reason) = run.stop.and_then(|_| helper::breakdown(&run, &[])) {
            bail!(
                "the validator {name} failed: {}",
                helper::with_last_words(reason, &run)
            );
        }
        let words = match self.protocol.validity(run.status) {
            Validity::Valid => return Ok(None),
            Validity::Misread(remark) => bail!("the validator {name} {remark}"),
            Validity::Doubtful(remark) => format!("{name} {remark}"),
            Validity::Invalid => format!("{name} rejects it: {}", last_line(&run)?),
        };
        Ok(Some(Objection::Rejection(words)))
    }
}

fn last_line(run: &Execution) -> io::Result<String> {
    let mut said = escape::last_lines(&run.errors, 1);
    if said.is_empty() {
        said = escape::last_lines(&run.output.head(1 << 12)?, 1);
    }
    Ok(said
        .pop()
        .unwrap_or_else(|| process::describe_status(run.status)))
}

/// It prints one input for the seed that is its last argument, and a series takes consecutive seeds.
struct GeneratorProgram {
    program: Program,
    arguments: Vec<String>,
}

impl Generator for GeneratorProgram {
    fn generate(&self, worker: &mut Worker, draw: Draw) -> Result<Option<Content>> {
        let seed = draw.seed.wrapping_add(draw.index);
        let folder = worker.clean_folder(Lane::Helper)?;
        let arguments = [&self.arguments[..], &[seed.to_string()]].concat();
        let run = helper::run(
            worker,
            &self.program,
            &arguments,
            &folder,
            process::no_input()?,
        )?;
        match helper::breakdown(&run, &[0]) {
            Some(reason) => bail!(
                "the generator {} failed on seed {seed}: {}",
                self.program.name,
                helper::with_last_words(reason, &run)
            ),
            None => Ok(Some(run.output)),
        }
    }

    fn origin(&self, seed: u64, index: u64) -> String {
        format!(
            "the input of {} for seed {}",
            self.program.name,
            seed.wrapping_add(index)
        )
    }

    fn trust(&self) -> Trust {
        Trust::Accountable
    }
}
