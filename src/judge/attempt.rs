//! One run of a program on one input.

use std::io;

use anyhow::{Context, Result};

use super::bench::Bench;
use super::{Judge, Judgement, Trial, hints, precedence, scratch};
use crate::content::Content;
use crate::process::{self, Finished, Job};
use crate::toolchain::{Program, WarmStart};
use crate::verdict::Verdict;

impl Judge<'_> {
    pub(super) fn attempt(
        &self,
        bench: &mut Bench,
        program: &Program,
        trial: &Trial,
        warm: Option<&WarmStart>,
    ) -> Result<Judgement> {
        if let Some(interactor) = &self.referees.interactor {
            return self.interact(bench, program, interactor, trial);
        }
        let (mut finished, lacks_output_file) = self.run(bench, program, trial, warm)?;
        let output = std::mem::take(&mut finished.output);
        let streams = self.streams(&output, || finished.all_errors.take().unwrap_or_default())?;
        let mut judgement = match (
            precedence::failure(&finished, self.limits),
            lacks_output_file,
        ) {
            (Some((verdict, message)), _) => Judgement::new(verdict, message),
            (None, Some(name)) => Judgement::new(Verdict::Wa, format!("it did not write {name}")),
            (None, None) => self.rule_on(bench, trial, output)?,
        };
        judgement.streams = streams;
        self.annotate(&mut judgement, program, &finished);
        Ok(judgement)
    }

    /// Also gives the name of the output file, if that was not written.
    fn run(
        &self,
        bench: &mut Bench,
        program: &Program,
        trial: &Trial,
        warm: Option<&WarmStart>,
    ) -> Result<(Finished, Option<&str>)> {
        let settings = &self.suite.settings;
        let scratch = bench.solution.scratch.clean()?;
        if let Some(folder) = &trial.rules.files {
            scratch::copy_tree(folder, &scratch)?;
        }
        if let Some(name) = &settings.input_file {
            self.send(
                trial.input,
                &mut std::fs::File::create(scratch.join(&name.0))?,
            )?;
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
        let job = Job {
            is_fork_server: warm.is_some_and(|warm| warm.forks),
            limits_files: settings.output_file.is_some(),
            keeps_all_errors: self.keeps_streams,
            ..Job::new(&invocation, folder, self.limits, input)
        };
        let mut finished = bench
            .run_solution(job)
            .with_context(|| format!("cannot run {}", program.name))?;
        let Some(name) = &settings.output_file else {
            return Ok((finished, None));
        };
        let written =
            scratch::take_output(&scratch.join(&name.0), self.limits.output, &mut finished)?;
        Ok((finished, (!written).then_some(&name.0)))
    }

    /// Writes an input as the solution is to get it.
    fn send(&self, input: &Content, writer: &mut dyn io::Write) -> io::Result<()> {
        input.write(writer, self.suite.settings.raw_input == Some(true))
    }

    pub(super) fn annotate(
        &self,
        judgement: &mut Judgement,
        program: &Program,
        finished: &Finished,
    ) {
        judgement.usage = finished.usage;
        judgement.is_near_miss =
            judgement.verdict == Verdict::Tle && precedence::is_near_miss(finished);
        if let Some(detail) = &mut judgement.detail {
            hints::explain(
                detail,
                judgement.verdict,
                &mut judgement.message,
                program,
                finished,
                &self.suite.settings,
            );
        }
    }
}
