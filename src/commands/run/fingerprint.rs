//! Tells one job from another, the same on every machine and in every checkout.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use crate::corpus::{Case, CaseRules};
use crate::files::read;
use crate::plan::{Problem, Solution, Solver};
use crate::runner::Job;
use crate::toolchain::{Key, Profile};

/// Of a larger file, this much of the start stands for it, with its size. Every shard reads them
/// all.
const SAMPLED: u64 = 1 << 20;

pub fn of(jobs: &[Job]) -> String {
    let mut key = Key::new("job");
    for jobs in jobs.chunk_by(|left, right| std::ptr::eq(left.task, right.task)) {
        let problem = jobs[0].task.problem;
        let cases: Vec<_> = jobs[0]
            .cases
            .par_iter()
            .map(|&index| of_case(problem, &problem.cases[index]))
            .collect();
        key = key.with(of_settings(problem)).with_all(cases);
        for Solution {
            name,
            solver,
            expectation,
            ..
        } in jobs.iter().map(|job| job.solution)
        {
            key = key.with(&**name).with(format!("{expectation:?}"));
            if let Solver::File(path) = solver {
                key = key.with(of_program(problem, path));
            }
        }
    }
    key.finish()
}

fn of_case(problem: &Problem, case: &Case) -> String {
    let CaseRules {
        comparison,
        checker_arguments,
        solution_arguments,
        ..
    } = problem.rules.of(case);
    Key::new(&case.id)
        .with(&*case.group)
        .with(format!(
            "{comparison:?} {checker_arguments:?} {solution_arguments:?}"
        ))
        .with(of_file(&case.input.path()))
        .with(of_file(&case.answer.path()))
        .finish()
}

fn of_settings(problem: &Problem) -> String {
    // A derived time limit depends on the machine, so it is the way of deriving it that counts.
    let Problem {
        limits,
        derivation,
        allowances,
        streams,
        protocol,
        profile,
        ..
    } = problem;
    // Where no limit can be extended, it is no matter whether a flag or a file gave it.
    let can_extend = allowances.for_slow_languages || *profile == Profile::Sanitized;
    let allowances = can_extend.then_some(allowances);
    // A package's flags hold the path of its checkout.
    let languages =
        (!problem.is_package).then(|| format!("{:?}", problem.toolchain.languages.custom()));
    Key::new(&problem.name)
        .with(format!(
            "{limits:?} {derivation:?} {allowances:?} {streams:?} {protocol:?} {profile:?}"
        ))
        .with_all(languages)
        .with_all(problem.helpers.iter().map(|path| of_program(problem, path)))
        .finish()
}

/// Machine code is left out, since each machine may have built its own.
fn of_program(problem: &Problem, path: &Path) -> String {
    let mut sources = problem.toolchain.dependencies(path);
    sources.retain(|path| path.is_file() && !read::is_machine_code(path));
    let mut digests: Vec<_> = sources.iter().map(|path| of_file(path)).collect();
    digests.sort();
    Key::new("program").with_all(digests).finish()
}

fn of_file(path: &Path) -> String {
    let size = fs::metadata(path).map_or(0, |file| file.len());
    Key::new("file")
        .with(size.to_le_bytes())
        .with(read::head(path, SAMPLED))
        .finish()
}
