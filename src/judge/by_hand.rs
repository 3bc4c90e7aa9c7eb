//! Runs a solution that the user talks to.

use std::io;
use std::time::Duration;

use anyhow::Result;

use super::precedence;
use super::ruling::{Judgement, Ruling};
use super::setup::Setup;
use super::solution_judge::Judge;
use crate::exec::process::{self, KeptErrors, Lane, RunSpec, Worker};
use crate::exec::toolchain::Program;

const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

/// Passes standard input on to the program as it comes, and shows what the program prints at once.
pub fn play(judge: &Judge, program: &Program, worker: &mut Worker) -> Result<Judgement> {
    let problem = judge.task.problem;
    let setup = Setup {
        program,
        warm: None,
        limits: judge.limits,
        streams: &problem.streams,
        rules: &problem.rules.general,
        kept_errors: KeptErrors::Shown,
        is_hurried: false,
        is_compared: false,
    };
    let folder = setup.prepare_folder(worker)?;
    let (input, mut typed) = process::pipe()?;
    // A read of the terminal cannot be cancelled, so this thread ends with the process.
    std::thread::spawn(move || io::copy(&mut io::stdin(), &mut typed));
    let spec = RunSpec {
        wall_limit: LONGEST_WAIT,
        ..setup.spec(&folder, input)
    };
    let execution = program.blame_cache(worker.run(Lane::Solution, spec))?;
    let failure = precedence::failure(&execution, judge.limits);
    Ok(Judgement::new(
        failure.map_or(Ruling::ACCEPTED, Ruling::from),
        Some(execution),
    ))
}
