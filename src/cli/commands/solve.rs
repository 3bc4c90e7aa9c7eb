//! `casecheck solve`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::common::Build;
use crate::analysis::detail::Evidence;
use crate::base::cancel::Cancel;
use crate::base::content::Content;
use crate::base::exit::ExitStatus;
use crate::base::files::{paths, read};
use crate::base::limits::MIB;
use crate::base::verdict::Verdict;
use crate::cli::flags::RunFlags;
use crate::discover::archive;
use crate::discover::plan::{self, Plan, Request};
use crate::exec::process::{self, KeptErrors};
use crate::judge::runner::Pool;
use crate::judge::{Judge, JudgeOptions, Task, by_hand};
use crate::model::corpus::Filter;
use crate::model::note::Notes;
use crate::problem::roles::ParsedInput;
use crate::report::terminal::{self, Console, Stream, draw};
use crate::snake;

const LARGEST_INPUT: u64 = 2048 * MIB;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A source or an executable [default: the built-in Snake solver]
    #[arg(value_name = "SOLUTION")]
    first: Option<PathBuf>,
    /// The input [default: standard input]
    #[arg(value_name = "FILE")]
    second: Option<PathBuf>,
    /// Draw the Snake game
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    build: Build,
}

pub fn solve(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    let mut flags = arguments.run.clone().into_settings();
    let mut files = Vec::new();
    for path in arguments.first.iter().chain(&arguments.second) {
        if plan::is_solution(path) {
            flags.solution.get_or_insert_default().push(path.clone());
        } else {
            files.push(path.as_path());
        }
    }
    let file = match files[..] {
        [] => Path::new("-"),
        [file] => file,
        [first, ..] => bail!(
            "{} is no solution in a known language; name one solution and one input",
            paths::argument_name(first)
        ),
    };
    if !flags.names_solutions() {
        return solve_game(file, arguments.trace, console);
    }
    if arguments.trace {
        bail!("--trace draws the built-in solver's game; drop it, or the solution");
    }
    let request = Request {
        paths: Vec::new(),
        flags,
        filter: Filter::default(),
        profile: arguments.build.profile(),
        is_cold: true,
    };
    let console = Console {
        stream: Stream::Errors,
        ..console
    };
    run_solution(&request, file, console)
}

fn solve_game(file: &Path, wants_trace: bool, console: Console) -> Result<ExitStatus> {
    match snake::read(&read::argument(file)?) {
        Ok(instance) if wants_trace => console.print(&draw::picture(&instance.trace())),
        Ok(instance) => console.print(&String::from_utf8_lossy(&instance.answer())),
        Err(fault) => {
            console.error(&format!("{}:{fault}", paths::argument_name(file)));
            return Ok(ExitStatus::Failed);
        }
    }
    Ok(ExitStatus::Passed)
}

fn run_solution(request: &Request, file: &Path, console: Console) -> Result<ExitStatus> {
    let notes = console.notes();
    let is_file = !paths::is_standard_stream(file);
    let path = is_file.then(|| archive::open(file)).transpose()?;
    let mut plan = Plan::near(path.as_deref(), None, request, &Notes::unshown())?;
    let Some(problem) = plan.problems.pop() else {
        bail!(plan.errors.join("\n"));
    };
    let [solution] = &problem.solutions[..] else {
        bail!("solve runs one solution; name only one");
    };
    for file in &problem.provenance {
        if console.is_verbose || !file.programs.is_empty() {
            console.aside(&format!("using {file}"));
        }
    }
    let is_typed = !is_file && io::stdin().is_terminal();
    if is_typed {
        console.aside(&format!(
            "type the input, and end it with {}",
            process::END_OF_INPUT
        ));
    }
    let is_live = is_typed && !problem.streams.uses_files();
    // The input is read while Ctrl-C still ends the program at once.
    let input = match is_live {
        true => Content::default(),
        false => read_input(path.as_deref())
            .with_context(|| format!("cannot read {}", paths::argument_name(file)))?,
    };

    process::catch_interrupts()?;
    let task = Task::new(&problem, &notes);
    let options = JudgeOptions {
        is_cold: true,
        kept_errors: KeptErrors::All,
    };
    let pool = Pool::new(1, Cancel::default())?;
    let judge = pool.with_worker(|worker| Judge::new(&task, &solution.solver, options, worker))?;
    let live = judge.program().filter(|_| is_live);
    let judgement = pool.with_worker(|worker| match live {
        Some(program) => by_hand::play(&judge, program, worker),
        None => judge.run(worker, &input, &problem.rules.general),
    })?;
    if let Some(run) = judgement.execution.as_ref().filter(|_| live.is_none()) {
        terminal::pass_on(run)?;
    }
    notes.show_now();
    let evidence = Evidence {
        judge: &judge,
        case: None,
        contents: None,
        judgement: &judgement,
    };
    let mut result = evidence.result(&solution.name, &solution.name)?;
    // A run that ends well and prints nothing may have written to a file.
    let is_silent = judgement.output().and_then(Content::in_memory) == Some(&[]);
    if is_silent && result.detail.is_none() {
        result.detail = Some(Box::new(evidence.explain()?.detail));
    }
    console.print(&draw::lone_run(&result, judge.limits, console.columns()));
    Ok(ExitStatus::failed_if(result.verdict != Verdict::Ac))
}

fn read_input(path: Option<&Path>) -> Result<Content> {
    let stream: Box<dyn Read> = match path {
        Some(path) if path.is_file() => return Ok(Content::load(path)?),
        Some(path) => Box::new(File::open(path)?),
        None => Box::new(io::stdin()),
    };
    let mut bounded = stream.take(LARGEST_INPUT + 1);
    let input = Content::collect(&mut bounded)?;
    if bounded.limit() == 0 {
        bail!("it is over {} GiB; save it to a file", LARGEST_INPUT >> 30);
    }
    Ok(input)
}
