//! The time limit of a package that leaves it to be derived.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::base::cancel::Cancelled;
use crate::base::text::phrase;
use crate::base::verdict::Verdict;
use crate::judge::runner::{Job, Pool, Runner};
use crate::judge::{Judge, JudgeOptions, JudgedCase, Task};
use crate::model::note::Note;

/// The accepted submissions run under this limit while they are timed.
const GENEROUS: Duration = Duration::from_secs(30);

pub fn set_time_limit(pool: &Pool, task: &mut Task) -> Result<()> {
    let Some(derivation) = task.problem.derivation else {
        return Ok(());
    };
    task.limits.time = GENEROUS;
    let slowest = slowest_time(pool, task)?;
    let limit = slowest.map_or(task.problem.limits.time, |time| derivation.limit(time));
    task.limits.time = limit;
    let problem = task.problem.name.to_string();
    task.notes.add(match slowest {
        Some(_) => Note::new(
            "derived-time-limit",
            format!(
                "{problem}: the time limit of {} is derived from the slowest submission that \
                 must be in time",
                phrase::duration(limit)
            ),
        ),
        None => Note::new(
            "default-time-limit",
            format!(
                "{problem}: the package states no time limit, so the default of {} is used",
                phrase::duration(limit)
            ),
        )
        .with_help("-t sets one"),
    });
    Ok(())
}

/// Every case is timed, whatever is selected, so that a filter or a shard gets the same limit.
fn slowest_time(pool: &Pool, task: &Task) -> Result<Option<Duration>> {
    let problem = task.problem;
    let mut jobs = Vec::new();
    for solution in &problem.timed {
        let parts = || {
            solution
                .expectation
                .iter()
                .flat_map(|expectation| &expectation.parts)
        };
        let is_timed = |index: &usize| {
            let case = &problem.cases[*index].id;
            solution.sets_time_limit
                || parts().any(|part| part.sets_time_limit && part.covers(case))
        };
        jobs.push(Job::new(
            task,
            solution,
            (0..problem.cases.len()).filter(is_timed).collect(),
        ));
    }
    let runner = Runner {
        pool,
        jobs: &jobs,
        options: JudgeOptions {
            is_cold: true,
            ..JudgeOptions::default()
        },
    };
    let time = |_, _: &Judge, judged: JudgedCase| {
        let is_in_time =
            |time: &Duration| *time <= GENEROUS && judged.judgement.verdict() != Verdict::Tle;
        Ok(judged.judgement.usage().cpu.filter(is_in_time))
    };
    let mut slowest = None;
    let errors = runner.run(time, |_| false, |_, time| slowest = slowest.max(time));
    if pool.cancel.is_requested() {
        return Err(Cancelled.into());
    }
    match errors.into_iter().next() {
        Some(error) => bail!(error),
        None => Ok(slowest),
    }
}
