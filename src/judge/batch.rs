//! Runs a solution that reads its whole input and writes one output.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;

use super::precedence::{self, RunFailure};
use super::setup::Setup;
use super::trial::Trial;
use crate::base::collector::{Collector, ExpectedOutput};
use crate::base::content::Content;
use crate::base::files::temporary;
use crate::base::verdict::Verdict;
use crate::exec::process::{Execution, KeptErrors, Lane, RunSpec, Stop, Worker};
use crate::model::compare::Mode;
use crate::problem::Streams;

pub struct BatchRun {
    /// Where the solution is to write a file, the output is that file's content.
    pub execution: Execution,
    /// Set unless the run gave an output that can be ruled on.
    pub failure: Option<RunFailure>,
}

pub fn run(worker: &mut Worker, setup: Setup, trial: Trial) -> Result<BatchRun> {
    let Streams {
        form,
        input_file,
        output_file,
        ..
    } = setup.streams;
    let input = trial.input;
    let folder = setup.prepare_folder(worker)?;
    if let Some(name) = input_file {
        input.save(&folder.join(name), *form)?;
    }
    if let Some((name, text)) = trial.extra_file {
        std::fs::write(folder.join(name), text).map_err(temporary::trouble)?;
    }
    let nothing = Content::default();
    let is_withheld = input_file.is_some() && setup.streams.gives_input_once;
    let piped = if is_withheld { &nothing } else { input };
    let shared = match piped.in_memory().is_none() && setup.may_share_input() {
        true => piped.path_in(*form)?,
        false => None,
    };
    let standard_input = match shared {
        Some(path) => File::open(path)?,
        None => worker.solutions_input(|file| piped.write(file, *form))?,
    };
    let drops_blanks = setup.is_compared
        && trial.rules.comparison.mode != Mode::Exact
        && setup.kept_errors == KeptErrors::Ends;
    let mut spec = RunSpec {
        likely_output: trial.answer.map(|content| ExpectedOutput {
            content,
            drops_blanks,
        }),
        ..setup.spec(&folder, standard_input)
    };
    if let Some(path) = shared.filter(|_| spec.invocation.serving.is_none()) {
        // `/dev/stdin` leads to it.
        spec.invocation.allow_reading(path);
    }
    let run = worker.run(Lane::Solution, spec);
    let mut execution = setup.program.blame_cache(run)?;
    if output_file.is_some() {
        temporary::check_room()?;
    }

    let mut unwritten = None;
    if let Some(name) = output_file
        && !take_output(&folder.join(name), setup.limits.output, &mut execution)?
    {
        unwritten = Some(RunFailure {
            verdict: Verdict::Wa,
            reason: format!("it did not write {name}"),
        });
    }
    let failure = precedence::failure(&execution, setup.limits).or(unwritten);
    Ok(BatchRun { execution, failure })
}

/// Makes the file at `path` the run's output, and returns whether there is one.
fn take_output(path: &Path, limit: u64, execution: &mut Execution) -> io::Result<bool> {
    // Opening a pipe would block, and a link could lead to the answer.
    let Some(Ok(file)) = (path.is_file() && !path.is_symlink()).then(|| File::open(path)) else {
        return Ok(false);
    };
    let mut output = Collector::default();
    if io::copy(&mut file.take(limit + 1), &mut output)? > limit {
        execution.stop = Some(Stop::Output);
    }
    execution.output = output.finish()?;
    Ok(true)
}
