//! The user's own programs in the roles that Snake fills with code.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use super::protocol::{self, Protocol, Validity};
use super::solution_judge::{Judge, JudgeOptions};
use super::task::Task;
use super::{folder, helper};
use crate::base::content::{Content, Form};
use crate::base::limits::Limits;
use crate::base::text::escape;
use crate::exec::process::{self, Execution, Lane, Worker};
use crate::exec::toolchain::{Profile, Program};
use crate::model::corpus::{CaseRules, INPUT};
use crate::problem::roles::{Objection, Validator};
use crate::problem::{Problem, Provider};

/// Builds whoever is to give the right answers.
pub fn reference<'a>(
    task: &'a Task,
    options: JudgeOptions,
    worker: &mut Worker,
) -> Result<Option<Judge<'a>>> {
    let solver = task.problem.roles.reference.as_ref();
    solver
        .map(|solver| Judge::for_reference(task, solver, options, worker))
        .transpose()
}

/// With `are_filters`, they only choose among generated inputs, so a refusal decides nothing.
pub fn validators(
    problem: &Problem,
    worker: &mut Worker,
    are_filters: bool,
) -> Result<Vec<Arc<dyn Validator>>> {
    let mut validators = Vec::new();
    for provider in &problem.roles.validators {
        validators.push(match provider {
            Provider::Builtin(validator) => validator.clone(),
            Provider::Program(path) => Arc::new(ValidatorProgram {
                known_traces: are_filters.then(Mutex::default),
                ..ValidatorProgram::build(problem, path, worker)?
            }),
        });
    }
    Ok(validators)
}

pub struct ValidatorProgram {
    program: Program,
    path: PathBuf,
    /// Whether some case's rules have a call of it. One that replaces the package's gets all their calls.
    is_of_package: bool,
    arguments: Vec<String>,
    protocol: &'static dyn Protocol,
    form: Form,
    limits: Limits,
    /// The ends of the traces of its refusals. A filter whose warm run ends so is not run again cold.
    known_traces: Option<Mutex<HashSet<Vec<String>>>>,
}

impl Validator for ValidatorProgram {
    fn objection(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Option<Objection>> {
        let stated = &rules.validator_arguments;
        if stated.calls.is_empty() || !(self.is_of_package || self.arguments.is_empty()) {
            let arguments = [
                &self.arguments,
                stated.of(&self.path),
                &rules.solution_arguments,
            ];
            return self.run(
                worker,
                &self.program,
                [input, input],
                arguments.concat(),
                rules,
            );
        }
        for call in stated
            .calls
            .iter()
            .filter(|call| call.validator == self.path || !self.is_of_package)
        {
            let program = self.program.with_variables(&call.variables);
            if let Some(objection) = self.run(
                worker,
                &program,
                [input, input],
                call.arguments.clone(),
                rules,
            )? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }
}

impl ValidatorProgram {
    pub fn build(problem: &Problem, path: &Path, worker: &mut Worker) -> Result<Self> {
        let is_raw = problem.judging.validates_raw || problem.streams.form == Form::Raw;
        let (form, profile) = if is_raw {
            (Form::Raw, Profile::Judge)
        } else {
            (Form::Plain, Profile::PlainValidator)
        };
        let program = helper::build(worker, &problem.toolchain, "validator", path, profile)?;
        // checktestdata accepts with 0, whatever the package's own programs do.
        let protocol = problem.protocol.filter(|_| !program.is_grammar);
        Ok(Self {
            program,
            path: path.to_owned(),
            is_of_package: problem
                .rules
                .by_case
                .values()
                .flat_map(|rules| &rules.validator_arguments.calls)
                .any(|call| call.validator == path),
            arguments: problem.validator_arguments.clone(),
            protocol: protocol::named(protocol.unwrap_or_default()),
            form,
            limits: problem.judging.helper_limits,
            known_traces: None,
        })
    }

    /// Runs it as a validator of answers, which gets the path of the input and reads the answer.
    pub fn objection_to_answer(
        &self,
        worker: &mut Worker,
        input: &Content,
        answer: &Content,
        rules: &CaseRules,
    ) -> Result<Option<Objection>> {
        let arguments = [
            &[INPUT.to_owned()],
            rules.answer_validator_arguments.of(&self.path),
        ];
        self.run(
            worker,
            &self.program,
            [input, answer],
            arguments.concat(),
            rules,
        )
    }

    /// It gets `read` as its standard input, and a copy of `named` where an argument asks for that.
    fn run(
        &self,
        worker: &mut Worker,
        program: &Program,
        [named, read]: [&Content; 2],
        mut arguments: Vec<String>,
        rules: &CaseRules,
    ) -> Result<Option<Objection>> {
        let folder = worker.clean_folder(Lane::Helper)?;
        if let Some(files) = &rules.files {
            folder::copy_tree(files, &folder)?;
        }
        for argument in arguments.iter_mut().filter(|argument| *argument == INPUT) {
            let copy = folder.join("case.in");
            named.save(&copy, self.form)?;
            *argument = copy.to_string_lossy().into_owned();
        }
        if self.program.is_grammar {
            arguments.clear();
        }
        let input = process::input_file(|file| read.write(file, self.form))?;
        let trace = |run: &Execution| escape::last_lines(&run.errors, 3);
        let is_known = |run: &Execution| {
            self.known_traces
                .iter()
                .any(|known| known.lock().contains(&trace(run)))
        };
        let run = helper::run_trusting_known_failures(
            worker,
            program,
            &arguments,
            &folder,
            input,
            self.limits,
            is_known,
        )?;
        if let Some(known) = &self.known_traces {
            known.lock().insert(trace(&run));
        }
        let name = &self.program.name;
        // A crash is a usual way to reject, so only going over a limit is the validator's fault.
        if let Some(reason) = run
            .stop
            .and_then(|_| helper::breakdown(&run, &[], self.limits))
        {
            bail!(
                "the validator {name} failed: {}",
                helper::with_last_words(reason, &run)
            );
        }
        let words = match self.protocol.validity(run.status) {
            Validity::Valid => return Ok(None),
            _ if run.shows_refusal() => {
                let reason = process::describe_status(run.status);
                bail!(
                    "the validator {name} failed: {}",
                    helper::with_last_words(reason, &run)
                )
            }
            Validity::Misread(remark) => bail!("the validator {name} {remark}"),
            Validity::Doubtful(remark) => format!("{name} {remark}"),
            // checktestdata names the fault first, and then draws its place.
            Validity::Invalid if self.program.is_grammar => format!(
                "{name} rejects it: {}",
                escape::first_lines(&run.errors, 1).concat()
            ),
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
