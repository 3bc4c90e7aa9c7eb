//! Tells one job from another, the same on every machine and in every checkout.

use std::fs::File;
use std::path::Path;

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::corpus::{Case, CaseRules};
use crate::files::{paths, read};
use crate::plan::{Problem, Solution};
use crate::runner::Job;
use crate::toolchain::{Key, Profile};

const BUILT_EXTENSIONS: [&str; 6] = ["jar", "pyc", "a", "rlib", "gch", "wasm"];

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
            key = key.with_all(solver.files().iter().map(|path| of_program(problem, path)));
        }
    }
    key.finish()
}

fn of_case(problem: &Problem, case: &Case) -> String {
    let CaseRules {
        comparison,
        checker_arguments,
        solution_arguments,
        files,
        points,
        ..
    } = problem.rules.of(case);
    Key::new(&case.id)
        .with(&*case.group)
        .with(format!(
            "{comparison:?} {checker_arguments:?} {solution_arguments:?} {points:?}"
        ))
        .with(of_file(&case.input.location()))
        .with(of_file(&case.answer.location()))
        .with_all(files.as_deref().map(of_folder))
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
        scheme,
        judging,
        ..
    } = problem;
    // Where no limit can be extended, it is no matter whether a flag or a file gave it.
    let can_extend = allowances.for_slow_languages || *profile == Profile::Sanitized;
    let allowances = can_extend.then_some(allowances);
    // A package's flags hold the path of its checkout.
    let languages = problem
        .package_root
        .is_none()
        .then(|| format!("{:?}", problem.toolchain.languages.as_written()));
    Key::new(&problem.name)
        .with(format!(
            "{limits:?} {derivation:?} {allowances:?} {streams:?} {protocol:?} {profile:?}"
        ))
        .with(format!(
            "{scheme:?} {:?} {:?}",
            judging.passes, problem.toolchain.customs.constants
        ))
        .with_all(languages)
        .with_all(&problem.toolchain.flags)
        .with_all(problem.helpers.iter().map(|path| of_program(problem, path)))
        .finish()
}

/// What was compiled is left out, since each machine may have built its own.
fn of_program(problem: &Problem, path: &Path) -> String {
    let is_built = |path: &Path| {
        read::is_machine_code(path) || BUILT_EXTENSIONS.contains(&&*paths::extension(path))
    };
    let mut sources = problem.toolchain.dependencies(path);
    sources.retain(|path| path.is_file() && !is_built(path));
    let mut digests: Vec<_> = sources.iter().map(|path| of_file(path)).collect();
    digests.sort();
    Key::new("program").with_all(digests).finish()
}

fn of_folder(folder: &Path) -> String {
    let mut key = Key::new("folder");
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in entries.min_depth(1).into_iter().flatten() {
        key = key
            .with(entry.file_name().as_encoded_bytes())
            .with(of_file(entry.path()));
    }
    key.finish()
}

fn of_file(path: &Path) -> String {
    // Opening a pipe would block.
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let key = file.and_then(|file| Key::new("file").with_stream(file).ok());
    key.unwrap_or_default().finish()
}
