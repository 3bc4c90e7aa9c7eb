//! Builds and runs the programs that a problem brings beside its solutions.

use std::fs::File;
use std::io::Seek;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::precedence;
use crate::base::files::paths;
use crate::base::limits::Limits;
use crate::base::text::{escape, phrase};
use crate::exec::process::{self, Execution, Lane, RunSpec, Status, Stop, Worker};
use crate::exec::toolchain::{CompileError, Profile, Program, Toolchain};

/// Builds a program that the job needs, so that its failure to compile is the job's.
pub fn build(
    worker: &mut Worker,
    toolchain: &Toolchain,
    role: &str,
    path: &Path,
    profile: Profile,
) -> Result<Program> {
    check_support(toolchain, role, path)?;
    let built = toolchain
        .build_helper(path, profile, worker)
        .with_context(|| format!("the {role}"))?;
    built.map_err(|error| does_not_compile(role, path, &error))
}

/// BAPCtools' validators can generate too, and know from the path that they are run by which is wanted.
pub fn build_generator(worker: &mut Worker, toolchain: &Toolchain, path: &Path) -> Result<Program> {
    let program = build(worker, toolchain, "generator", path, Profile::Judge)?;
    match path
        .parent()
        .filter(|folder| folder.ends_with("generators"))
    {
        Some(_) => {
            program.run_as(&Path::new("generators").join(path.file_name().unwrap_or_default()))
        }
        None => Ok(program),
    }
}

/// Refuses a program that would be run as something else than it is, such as Python 2 as Python 3.
pub fn check_support(toolchain: &Toolchain, role: &str, path: &Path) -> Result<()> {
    if let Some(cause) = toolchain.lack_of_support(path) {
        bail!(
            "the {role} {} is not run, since {cause}; port it, or set `run` for its language in casecheck.toml",
            paths::name(path)
        );
    }
    Ok(())
}

pub fn does_not_compile(role: &str, path: &Path, error: &CompileError) -> anyhow::Error {
    let output = escape::first_lines(error.output.as_bytes(), 20).join("\n");
    anyhow!(
        "the {role} {} does not compile:\n{output}",
        paths::name(path)
    )
}

pub fn spec<'a>(
    program: &'a Program,
    arguments: &[String],
    folder: &'a Path,
    limits: Limits,
    input: File,
) -> RunSpec<'a> {
    let invocation = program.invocation(limits, arguments);
    RunSpec {
        wall_limit: limits.time,
        ..RunSpec::new(&program.name, invocation, folder, limits, input)
    }
}

/// A warm run counts only if it ends with an exit code of the program's own choosing. Any other end
/// may come of the warm start, so a cold run decides.
pub fn run_under(
    worker: &mut Worker,
    program: &Program,
    arguments: &[String],
    folder: &Path,
    input: File,
    limits: Limits,
) -> Result<Execution> {
    run_trusting_known_failures(worker, program, arguments, folder, input, limits, |_| false)
}

/// Like `run_under`, but a warm run is not repeated cold if `is_known` returns true for it.
pub fn run_trusting_known_failures(
    worker: &mut Worker,
    program: &Program,
    arguments: &[String],
    folder: &Path,
    mut input: File,
    limits: Limits,
    is_known: impl Fn(&Execution) -> bool,
) -> Result<Execution> {
    program.bring_files(folder)?;
    if let Some(start) = program.warm.as_ref().filter(|start| start.takes(arguments)) {
        let warm = RunSpec {
            invocation: program.warm_invocation(start, limits, arguments),
            ..spec(program, arguments, folder, limits, input.try_clone()?)
        };
        let is_orderly = |run: &Execution| match run.status {
            Status::Exited(code) => breakdown(run, &[code], limits).is_none() || is_known(run),
            _ => false,
        };
        if let Some(run) = worker.run(Lane::Helper, warm).ok().filter(is_orderly) {
            return Ok(run);
        }
        input.rewind()?;
    }
    let spec = spec(program, arguments, folder, limits, input);
    program.blame_cache(worker.run(Lane::Helper, spec))
}

/// Returns why a helper's run means nothing, unless it ended with one of `exits`.
pub fn breakdown(run: &Execution, exits: &[i32], limits: Limits) -> Option<String> {
    // Python, Java, Go, node and Ruby start a trace with these.
    let trace = regex::bytes::regex!(
        r#"(?m-u)^(?:Traceback \(most recent call last\)|Exception in thread "|goroutine \d+ \[|\s+at .+:\d+:\d+\)?$|\S+:\d+:in [`'])"#
    );
    match (run.stop, run.status) {
        // After an uncaught exception, Go exits with 2 and the others with 1.
        (None, Status::Exited(1 | 2)) if trace.is_match(&run.errors) => {
            Some("it ended in an uncaught exception".to_owned())
        }
        (None, Status::Exited(code)) if exits.contains(&code) => None,
        (None, status) => Some(process::describe_status(status)),
        (Some(Stop::Wall { .. }), _) => Some(format!(
            "it did not end within {}",
            phrase::duration(run.usage.wall)
        )),
        (Some(_), _) => precedence::failure(run, limits).map(|failure| failure.reason),
    }
}

/// Adds the end of a helper's standard error to the reason for its breakdown.
pub fn with_last_words(reason: String, run: &Execution) -> String {
    let mut lines = vec![reason];
    lines.extend(escape::last_lines(&run.errors, 8));
    if run.shows_refusal() {
        lines.push(format!(
            "it is confined, which may be why; {}",
            process::IF_REFUSED
        ));
    }
    lines.join("\n")
}
