//! The flags and the steps that several commands share.

use std::collections::HashSet;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use globset::Glob;

use crate::base::cancel::Cancel;
use crate::base::files::paths;
use crate::base::text::phrase;
use crate::cli::flags::{JudgeFlags, RunFlags};
use crate::cli::help;
use crate::discover::conventions;
use crate::discover::plan::{Plan, Request};
use crate::exec::toolchain::Profile;
use crate::judge::JudgeOptions;
use crate::judge::runner::Pool;
use crate::model::config::Allowed;
use crate::model::corpus::Filter;
use crate::model::note::Notes;
use crate::model::omission::Omission;
use crate::problem::Problem;
use crate::report::terminal::Console;

/// Which cases, and under which settings.
#[derive(Clone, Debug, clap::Args)]
pub struct Selection {
    /// Folders of cases, case files and solutions
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    judge: JudgeFlags,
    /// Only the cases whose name, or its end, matches (repeats)
    #[arg(long, help_heading = help::RUNNING, value_name = "GLOB")]
    filter: Vec<Glob>,
    /// Leave out the cases that match (repeats)
    #[arg(long, help_heading = help::RUNNING, value_name = "GLOB")]
    skip: Vec<Glob>,
}

impl Selection {
    pub fn request(&self, starts: Starts) -> Result<Request> {
        let mut flags = self
            .judge
            .clone()
            .added_to(self.run.clone().into_settings());
        flags.solution = flags.solution.as_deref().map(paths::expanded);
        Ok(Request {
            paths: paths::expanded(&self.paths),
            flags,
            filter: Filter::new(&self.filter, &self.skip)?,
            profile: starts.build.profile(),
            is_cold: starts.cold,
        })
    }
}

/// Makes the plan, and says which files it follows, since they may name programs to run.
pub fn make_plan(request: &Request, pool: &Pool, notes: &Notes, console: Console) -> Result<Plan> {
    let plan = pool.install(|| Plan::make(request, notes))?;
    announce(plan.selected_problems(), console);
    Ok(plan)
}

/// Returns the absolute path of the folder that `--save` names.
pub fn folder_to_save(typed: Option<&Path>) -> Result<Option<PathBuf>> {
    let save = typed.map(paths::absolute);
    if let Some(file) = save
        .iter()
        .flat_map(|folder| folder.ancestors())
        .find(|path| path.is_file())
    {
        bail!("--save takes a folder, and {} is a file", paths::name(file));
    }
    Ok(save)
}

/// A file that names a program gets a line of its own. Many other files share one.
pub fn announce<'a>(problems: impl IntoIterator<Item = &'a Problem>, console: Console) {
    const MOST_LINES: usize = 3;
    let mut seen = HashSet::new();
    let files = problems.into_iter().flat_map(|problem| &problem.provenance);
    let files: Vec<_> = files.filter(|file| seen.insert(file.to_string())).collect();
    let is_brief = files.len() > MOST_LINES && !console.is_verbose;
    let (brief, whole): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| is_brief && file.programs.is_empty());
    for file in whole {
        console.aside(&format!("using {file}"));
    }
    if !brief.is_empty() {
        let names = phrase::listed(brief.iter().map(ToString::to_string));
        console.aside(&format!("using {names}"));
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Strictness {
    /// Fail on what is only counted as left out, such as a source without cases; in validate, on warnings
    #[arg(long, help_heading = help::OMISSIONS)]
    pub strict: bool,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Workers {
    /// How many cases run at once [default: one for each core]
    #[arg(short, long, help_heading = help::RUNNING, value_name = "N", value_parser = at_most_1024)]
    jobs: Option<NonZeroU16>,
}

fn at_most_1024(text: &str) -> Result<NonZeroU16, &'static str> {
    text.parse()
        .ok()
        .filter(|jobs: &NonZeroU16| jobs.get() <= 1024)
        .ok_or("write a number from 1 to 1024")
}

impl Workers {
    pub fn pool(self, cancel: Cancel) -> Result<Pool> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Pool::new(
            self.jobs.map_or_else(cores, |jobs| jobs.get().into()),
            cancel,
        )
    }
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Build {
    /// Build C and C++ with the sanitizers, to find the line that crashes
    #[arg(long, help_heading = help::SOLUTIONS)]
    sanitize: bool,
}

impl Build {
    pub fn profile(self) -> Profile {
        if self.sanitize {
            Profile::Sanitized
        } else {
            Profile::Judge
        }
    }
}

/// How solutions are built and started.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Starts {
    #[command(flatten)]
    pub build: Build,
    /// Start the program afresh for every case
    #[arg(long, help_heading = help::SOLUTIONS)]
    cold: bool,
}

impl Starts {
    pub fn options(self) -> JudgeOptions {
        JudgeOptions {
            is_cold: self.cold,
            ..JudgeOptions::default()
        }
    }
}

/// Finds a problem, adds to the flags the helpers that lie beside its solutions, and finds it with those.
pub fn with_conventions(
    request: &mut Request,
    find: impl Fn(&Request, &Notes) -> Result<(Problem, Vec<Omission>)>,
    wants_answers: bool,
    console: Console,
    notes: &Notes,
) -> Result<(Problem, Vec<Omission>)> {
    let (stated, _) = find(request, &Notes::unshown())?;
    let (found, unclear) = conventions::add_to(&mut request.flags, &stated, notes)?;
    if !found.is_empty() {
        console.aside(&format!("using {}", found.join(", ")));
    }
    let (problem, mut omissions) = find(request, notes)?;
    if wants_answers {
        omissions.extend(unclear);
        omissions.extend(problem.stricter_case());
    }
    Allowed::apply(&problem.allowed, &mut omissions);
    Ok((problem, omissions))
}
