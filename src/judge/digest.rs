//! Hashes of all that a result depends on. Reused passes, made tests and shards are known by these.
//!
//! Those of a problem, a case and a source are the same on every machine and in every checkout. That
//! of a built program holds on this machine alone.

use std::path::Path;

use super::referees::Referees;
use super::solution_judge::Judge;
use crate::base::files::{paths, read};
use crate::exec::cache::Key;
use crate::exec::process;
use crate::exec::toolchain::digest::{of_file, of_tree};
use crate::exec::toolchain::{Profile, Program};
use crate::model::corpus::{Case, CaseRules, Contents};
use crate::problem::Problem;

const BUILT_EXTENSIONS: [&str; 7] = ["jar", "class", "pyc", "a", "rlib", "gch", "wasm"];

/// Hashes the settings and the helpers.
pub fn of_problem(problem: &Problem) -> String {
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
        toolchain,
        ..
    } = problem;
    // Where no limit can be extended, it is no matter whether a flag or a file gave it.
    let can_extend = allowances.for_slow_languages || *profile == Profile::Sanitized;
    let allowances = can_extend.then_some(allowances);
    let settings = (
        limits, derivation, allowances, streams, protocol, profile, scheme,
    );
    let of_package = (
        judging.passes,
        problem.objective,
        judging.helper_limits,
        &toolchain.package_rules.constants,
    );
    Key::new(&problem.name)
        .with(format!(
            "{settings:?} {of_package:?} {:?}",
            toolchain.languages.as_written()
        ))
        .with([u8::from(
            process::can_confine() && !toolchain.boundary.is_confined,
        )])
        .with_all(&toolchain.flags)
        .with_all(
            problem
                .helpers
                .iter()
                .map(|path| of_source(problem, path, false)),
        )
        .finish()
}

pub fn of_case(problem: &Problem, case: &Case) -> String {
    let content = |file: &Path| of_file(file).unwrap_or_default();
    Key::new(&case.id)
        .with(&*case.group)
        .with(of_rules(problem.rules.of(case)))
        .with(content(&case.input.location()))
        .with(content(&case.answer.location()))
        .finish()
}

/// Hashes a case as a baseline knows it: whatever its name, and however it was saved. Where scores
/// are compared, an answer is only some earlier output.
pub fn of_content(problem: &Problem, case: &Case) -> Option<Box<str>> {
    let Contents { input, answer } = case.open().ok()?;
    let mut key = Key::default();
    for content in [input]
        .into_iter()
        .chain(answer.filter(|_| problem.objective.is_none()))
    {
        key = key.with_plain(&content).ok()?;
    }
    Some(key.finish()[..16].into())
}

pub fn of_rules(rules: &CaseRules) -> String {
    let CaseRules {
        comparison,
        checker_arguments,
        solution_arguments,
        files,
        points,
        ..
    } = rules;
    Key::new("rules")
        .with(format!(
            "{comparison:?} {checker_arguments:?} {solution_arguments:?} {points:?}"
        ))
        .with_all(files.as_deref().map(of_tree))
        .finish()
}

/// Hashes a program before it is built. What was compiled is left out, since each machine may have
/// built its own.
pub fn of_source(problem: &Problem, path: &Path, is_solution: bool) -> String {
    let is_built = |path: &Path| {
        read::is_machine_code(path) || BUILT_EXTENSIONS.contains(&&*paths::extension(path))
    };
    let toolchain = &problem.toolchain;
    let inputs = toolchain.inputs(path, is_solution);
    let files = inputs
        .iter()
        .filter(|path| path.is_file() && !is_built(path));
    let mut digests: Vec<_> = files.flat_map(|path| of_file(path)).collect();
    digests.sort();
    Key::new("source")
        .with_all(digests)
        .with_all(toolchain.boundary.read.iter().map(|path| of_tree(path)))
        .finish()
}

/// Returns `None` if one of the programs is not confined, since it could then read anything.
pub fn of_built<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Option<String> {
    let mut key = Key::new("built");
    for program in programs {
        let digest = program.is_confined().then(|| program.digest())?;
        key = key.with(digest).with(program.environment());
    }
    Some(key.finish())
}

/// Hashes a solution as it is built, with the checkers and the interactor that it meets.
pub fn of_judge(judge: &Judge) -> Option<String> {
    let Referees {
        checkers,
        interactor,
        ..
    } = judge.referees;
    let referees = checkers
        .iter()
        .chain(interactor)
        .map(|referee| &referee.program);
    of_built([judge.program()?].into_iter().chain(referees))
}
