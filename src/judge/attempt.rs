//! One run of a program on one input.

use std::io;

use anyhow::Result;

use super::{Judge, Judgement, Trial, hints, precedence, scratch};
use crate::content::Content;
use crate::process::{self, Execution, KeptErrors, Lane, RunSpec, Worker};
use crate::toolchain::{Program, WarmStart};
use crate::verdict::Verdict;

impl Judge<'_> {
    pub(super) fn attempt(
        &self,
        worker: &mut Worker,
        program: &Program,
        trial: &Trial,
        warm: Option<&WarmStart>,
    ) -> Result<Judgement> {
        if let Some(interactor) = &self.referees.interactor {
            return self.interact(worker, program, interactor, trial);
        }
        let (mut execution, lacks_output_file) = self.run(worker, program, trial, warm)?;
        let output = std::mem::take(&mut execution.output);
        let streams = self.streams(&output, || execution.all_errors.take().unwrap_or_default())?;
        let mut judgement = match (
            precedence::failure(&execution, self.limits),
            lacks_output_file,
        ) {
            (Some((verdict, message)), _) => Judgement::new(verdict, message),
            (None, Some(name)) => Judgement::new(Verdict::Wa, format!("it did not write {name}")),
            (None, None) => self.rule_on(worker, trial, output)?,
        };
        judgement.streams = streams;
        self.annotate(&mut judgement, program, &execution);
        Ok(judgement)
    }

    /// Also gives the name of the output file, if that was not written.
    fn run(
        &self,
        worker: &mut Worker,
        program: &Program,
        trial: &Trial,
        warm: Option<&WarmStart>,
    ) -> Result<(Execution, Option<&str>)> {
        let settings = &self.suite.streams;
        let scratch = worker.clean_folder(Lane::Solution)?;
        if let Some(folder) = &trial.rules.files {
            scratch::copy_tree(folder, &scratch)?;
        }
        if let Some(name) = &settings.input_file {
            self.send(trial.input, &mut std::fs::File::create(scratch.join(name))?)?;
        }
        let uses_files = settings.input_file.is_some()
            || settings.output_file.is_some()
            || trial.rules.files.is_some();
        let mut invocation = warm.map_or_else(
            || program.invocation(self.limits),
            |warm| program.warm_invocation(warm, self.limits),
        );
        invocation
            .arguments
            .extend(trial.rules.solution_arguments.iter().map(Into::into));
        let folder = program
            .folder
            .as_deref()
            .filter(|_| !uses_files)
            .unwrap_or(&scratch);
        let input = process::input_file(|file| self.send(trial.input, file))?;
        let spec = RunSpec {
            limits_files: settings.output_file.is_some(),
            kept_errors: self.kept_errors(),
            ..RunSpec::new(&program.name, invocation, folder, self.limits, input)
        };
        let mut execution = worker.run(Lane::Solution, spec)?;
        let Some(name) = &settings.output_file else {
            return Ok((execution, None));
        };
        let written =
            scratch::take_output(&scratch.join(name), self.limits.output, &mut execution)?;
        Ok((execution, (!written).then_some(name)))
    }

    pub(super) fn kept_errors(&self) -> KeptErrors {
        if self.keeps_streams {
            KeptErrors::All
        } else {
            KeptErrors::Ends
        }
    }

    /// Writes an input as the solution is to get it.
    fn send(&self, input: &Content, writer: &mut dyn io::Write) -> io::Result<()> {
        input.write(writer, self.suite.streams.form)
    }

    pub(super) fn annotate(
        &self,
        judgement: &mut Judgement,
        program: &Program,
        execution: &Execution,
    ) {
        judgement.usage = execution.usage;
        judgement.is_near_miss =
            judgement.verdict == Verdict::Tle && precedence::is_near_miss(execution);
        if let Some(detail) = &mut judgement.detail {
            hints::explain(
                detail,
                judgement.verdict,
                &mut judgement.message,
                program,
                execution,
                &self.suite.streams,
            );
        }
    }
}
