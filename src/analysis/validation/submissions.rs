//! Runs the solutions on the command line, and those of which a package or the settings expect something.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::finding::Finding;
use super::strength::{Strength, Target};
use super::time_range::{TimeRange, Timed, USUAL_OVERRUN};
use crate::analysis::detail::Evidence;
use crate::base::verdict::Verdict;
use crate::judge::runner::{Job, Pool, Runner};
use crate::judge::{Judge, JudgeOptions, JudgedCase, Task, time_limit};
use crate::model::expectation::Expectation;
use crate::problem::{Origin, Problem, Solution, Solver};

#[derive(Default)]
pub struct Submissions {
    pub strength: Option<Strength>,
    pub time_range: Option<TimeRange>,
    pub findings: Vec<Finding>,
}

/// What one solution did.
#[derive(Default)]
struct Results {
    /// The cases that it fails under the problem's own time limit.
    failures: Vec<(Arc<str>, Verdict)>,
    slowest: Duration,
    /// The cases on which it ran until it was stopped.
    stopped: HashSet<Arc<str>>,
}

fn must_pass(solution: &Solution) -> bool {
    solution
        .expectation
        .as_ref()
        .is_some_and(|expected| expected.must_pass() && expected.required.is_empty())
}

pub fn must_fail(solution: &Solution) -> bool {
    solution
        .expectation
        .as_ref()
        .is_none_or(Expectation::demands_failure)
}

/// A solution that is wrong as a whole is held only to the cases that a rule says it must pass. On the others it
/// need only be caught.
fn is_held_to_expectation(solution: &Solution, case: &str) -> bool {
    let mut parts = solution.expectation.iter().flat_map(|own| &own.parts);
    solution
        .expectation
        .as_ref()
        .is_some_and(|own| own.required.is_empty())
        || parts.any(|part| part.covers(case) && part.permitted == Some([Verdict::Ac].into()))
}

fn must_time_out(solution: &Solution) -> bool {
    solution
        .expectation
        .as_ref()
        .is_some_and(|expectation| expectation.required.iter().eq([&Verdict::Tle]))
}

/// Lists the solutions that the user names, and those of which something is expected. The named ones
/// replace only the wrong ones of a package.
pub fn tried(problem: &Problem) -> Vec<Solution> {
    let with_folders = |own: &Solution| {
        let of_folder = || {
            let file = own.solver.files().pop()?;
            Expectation::of_folder(file.parent()?.file_name()?.to_str()?)
        };
        let is_stated = matches!(own.origin, Origin::Flags(_) | Origin::Settings);
        Solution {
            expectation: own
                .expectation
                .clone()
                .or_else(|| of_folder().filter(|_| is_stated)),
            ..own.clone()
        }
    };
    let is_tried = |own: &Solution| match (&own.expectation, own.origin) {
        (Some(expected), _) => expected.demands_anything() && problem.refusal.is_none(),
        (None, origin) => matches!(origin, Origin::Flags(_)),
    };
    let mut tried = Vec::from_iter(problem.solutions.iter().map(with_folders).filter(is_tried));
    let can_run = |path: &&PathBuf| problem.toolchain.obstacle(path).is_none();
    for path in problem.accepted.iter().filter(can_run) {
        let accepted = Solution {
            expectation: Some(Expectation::new("accepted", &[], &[])),
            ..Solution::new(Solver::File(path.clone()), Origin::Package)
        };
        match tried.iter_mut().find(|own| own.name == accepted.name) {
            Some(named) => *named = accepted,
            None => tried.extend(problem.refusal.is_none().then_some(accepted)),
        }
    }
    tried
}

/// With `is_thorough`, every case that catches a wrong solution is found, and not just the first.
pub fn check(pool: &Pool, task: &Task, is_thorough: bool) -> Result<Submissions> {
    let (problem, solutions) = (task.problem, tried(task.problem));
    let mut task = Task::new(problem, task.notes);
    if !solutions.is_empty() {
        time_limit::set_time_limit(pool, &mut task)?;
    }
    // A part of the cases says nothing of the limit.
    let mut is_timed =
        solutions.iter().any(must_pass) && problem.selected.len() == problem.cases.len();
    let (limit, margins) = (task.limits.time, problem.judging.margins);
    let overrun = if is_timed {
        margins.map_or(USUAL_OVERRUN, |margins| margins.too_slow)
    } else {
        1.0
    };
    task.limits.time = limit.mul_f64(overrun);

    let mut checked = Submissions::default();
    let (mut targets, mut accepted, mut too_slow) = (Vec::new(), Vec::new(), Vec::new());
    for solution in &solutions {
        let name = solution.name.to_string();
        let is_held = |case: &str| is_held_to_expectation(solution, case);
        let cases = problem.selected.iter();
        let (held, others) = cases.partition(|&&index| is_held(&problem.cases[index].id));
        let mut results = Results::default();
        let parts: [(Vec<_>, _); 2] = [(held, false), (others, !is_thorough)];
        for (cases, ends_early) in parts.into_iter().filter(|(cases, _)| !cases.is_empty()) {
            let job = Job::new(&task, solution, cases);
            run(pool, job, overrun, ends_early, &mut results)?;
        }
        let Results {
            failures,
            slowest,
            stopped,
        } = results;
        let timed = Timed {
            name: name.clone(),
            time: slowest,
        };
        let wrong = failures.iter().find(|(case, verdict)| {
            let mut expected = solution.expectation.iter();
            (*verdict != Verdict::Tle || stopped.contains(case))
                && is_held(case)
                && expected.any(|expected| !expected.permits(case, *verdict))
        });
        checked.findings.extend(wrong.map(|(case, verdict)| {
            let message = format!("it gets {verdict} on {case}; fix it, or that case");
            Finding::error("accepted-fails", name.clone(), message)
        }));
        if !must_fail(solution) {
            // Its time is not known.
            is_timed &= stopped.is_empty() || !must_pass(solution);
            accepted.extend(must_pass(solution).then_some(timed));
            continue;
        }
        too_slow.extend(
            must_time_out(solution)
                .then_some(timed)
                .filter(|_| failures.iter().all(|(_, verdict)| *verdict == Verdict::Tle)),
        );
        let complaint = format!("no case catches {name}; `casecheck stress` can search for one");
        let mut target = Target::new(&name, &name, complaint);
        target
            .caught_by
            .extend(failures.into_iter().map(|(case, _)| case));
        targets.push(target);
    }
    let scope = || problem.scope.clone();
    checked.strength = (!targets.is_empty()).then(|| Strength {
        scope: scope(),
        noun: "wrong solution",
        targets,
        unreached_bounds: Vec::new(),
    });
    checked.time_range = accepted
        .into_iter()
        .filter(|_| is_timed)
        .max_by_key(|own| own.time)
        .map(|slowest_accepted| TimeRange {
            scope: scope(),
            limit,
            margins,
            slowest_accepted,
            quickest_too_slow: too_slow.into_iter().min_by_key(|own| own.time),
        });
    Ok(checked)
}

/// The task's time limit is `overrun` times the problem's.
fn run(pool: &Pool, job: Job, overrun: f64, ends_early: bool, results: &mut Results) -> Result<()> {
    let solution = job.solution;
    let jobs = [job];
    let options = JudgeOptions {
        is_cold: must_pass(solution),
        ..JudgeOptions::default()
    };
    let record = |_, judge: &Judge, judged: JudgedCase| {
        let (usage, own) = (judged.judgement.usage(), judged.judgement.verdict());
        let time = match own {
            Verdict::Ce | Verdict::Je => bail!(
                "{} got {own}: {}",
                solution.name,
                Evidence::of(judge, &judged).explain()?.message
            ),
            Verdict::Tle => judge.limits.time,
            _ => usage.time(),
        };
        let verdict = match own {
            Verdict::Ac if time > judge.limits.time.div_f64(overrun) => Verdict::Tle,
            Verdict::Bad => Verdict::Ac,
            own => own,
        };
        Ok((judged.case.id.clone(), verdict, time, own))
    };
    let errors = Runner {
        pool,
        jobs: &jobs,
        options,
    }
    .run(
        record,
        |&(.., own)| ends_early && !matches!(own, Verdict::Ac | Verdict::Bad),
        |_, (case, verdict, time, own)| {
            results
                .stopped
                .extend((own == Verdict::Tle).then(|| case.clone()));
            results
                .failures
                .extend((verdict != Verdict::Ac).then_some((case, verdict)));
            results.slowest = results.slowest.max(time);
        },
    );
    match errors.first() {
        Some(error) => bail!("cannot run the solutions on the cases: {error}"),
        None => Ok(()),
    }
}
