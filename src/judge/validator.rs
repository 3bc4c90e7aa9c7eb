//! Asks a problem's own program whether an input is valid.

use std::path::PathBuf;

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::{checker, helper};
use crate::config::ProtocolName;
use crate::content::{Content, Form};
use crate::corpus::CaseRules;
use crate::plan::{Problem, Provider};
use crate::process::{self, Lane, Status, Worker};
use crate::text::escape;
use crate::toolchain::Program;

pub struct Validator {
    program: Program,
    path: PathBuf,
    valid_exit: i32,
    form: Form,
}

impl Validator {
    /// All of a problem's validators.
    pub fn build_all(suite: &Problem, worker: &mut Worker) -> Result<Vec<Self>> {
        let mut validators = Vec::new();
        for provider in &suite.roles.validators {
            let Provider::Program(path) = provider else {
                continue;
            };
            validators.push(Self {
                program: helper::build(worker, &suite.toolchain, "validator", path)?,
                path: path.clone(),
                valid_exit: if suite.protocol.unwrap_or_default() == ProtocolName::Kattis {
                    42
                } else {
                    0
                },
                form: suite.streams.form,
            });
        }
        Ok(validators)
    }

    /// Why the input is invalid, if it is. Validators often reject by a failed assertion, so any end
    /// but the valid exit is a rejection, and only a hang is the validator's fault.
    pub fn objection(
        &self,
        worker: &mut Worker,
        input: &Content,
        rules: &CaseRules,
    ) -> Result<Option<String>> {
        let arguments = rules.validator_arguments.of(&self.path).to_vec();
        let folder = worker.clean_folder(Lane::Helper)?;
        let input = process::input_file(|file| input.write(file, self.form))?;
        let run = helper::run(worker, &self.program, arguments, &folder, input)?;
        let name = &self.program.name;
        if run.stop.is_some() {
            bail!(
                "the validator {name} failed: {}",
                checker::breakdown(&run, &[]).unwrap_or_default()
            );
        }
        if run.status == Status::Exited(42) && self.valid_exit == 0 {
            bail!("the validator {name} exited with 42, as Kattis's do; give --protocol kattis");
        }
        if run.status == Status::SUCCESS && self.valid_exit == 42 {
            return Ok(Some(format!(
                "{name} exited with 0, where Kattis's protocol wants 42 (for testlib's, give --protocol testlib)"
            )));
        }
        let said = if run.errors.trim().is_empty() {
            run.output.head(1 << 12)?
        } else {
            run.errors
        };
        let reason = escape::last_lines(&said, 1)
            .pop()
            .unwrap_or_else(|| process::describe_status(run.status));
        Ok((run.status != Status::Exited(self.valid_exit))
            .then(|| format!("{name} rejects it: {reason}")))
    }
}
