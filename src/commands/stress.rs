//! `casecheck stress`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::common::{self, Starts, Workers};
use crate::cancel::{self, Cancel};
use crate::config::{Settings, Time};
use crate::content::Content;
use crate::corpus::{self, Contents, Filter};
use crate::diagnosis::{self, Behaviour, Observation};
use crate::exit::ExitStatus;
use crate::files::{paths, read};
use crate::judge::{Task, Trial};
use crate::plan::{self, Problem, Purpose, Request};
use crate::process;
use crate::runner::SearchEnd;
use crate::stress::{Budget, Counterexample, Stress, shrink, smallest_generated};
use crate::text::{escape, phrase};
use crate::ui::draw::{self, Naming};
use crate::ui::style::{BAD, BOLD, GOOD, paint};
use crate::ui::{self, Console};
use crate::verdict::Verdict;

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A source or an executable
    #[arg(value_name = "SOLUTION", conflicts_with_all = ["solution", "command"])]
    program: Option<PathBuf>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// Stop searching after this long [default: 10s, unless --runs is given]
    #[arg(long, value_name = "TIME")]
    duration: Option<Time>,
    /// Repeat an earlier search
    #[arg(long)]
    seed: Option<u64>,
    /// Shrink this failing case instead of searching
    #[arg(long, value_name = "CASE")]
    from: Option<PathBuf>,
    /// Write the counterexample into this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    starts: Starts,
    #[command(flatten)]
    workers: Workers,
}

struct Session<'a> {
    arguments: &'a Arguments,
    console: Console,
    problem: &'a Problem,
    /// This is the name of the solution.
    name: &'a Arc<str>,
    stress: Stress<'a>,
    seed: u64,
}

pub fn stress(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    process::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let notes = console.notes();
    let case = arguments.from.as_deref().map(paths::absolute);
    let save = arguments.save.as_deref().map(paths::absolute);
    let problem = plan::problem_near(
        case.as_deref(),
        save.as_deref(),
        &arguments.request(),
        &notes,
    )?;
    common::announce([&problem], console);
    notes.show_now();
    let [solution] = &problem.solutions[..] else {
        bail!("stress takes exactly one solution, as in `casecheck stress main.cpp`");
    };
    if let Some(file) = arguments
        .save
        .iter()
        .flat_map(|folder| folder.ancestors())
        .find(|path| path.is_file())
    {
        bail!("--save takes a folder, and {} is a file", paths::name(file));
    }
    let task = Task::new(&problem, &notes);
    let session = Session {
        arguments,
        console,
        problem: &problem,
        name: &solution.name,
        stress: Stress::new(&pool, &task, &solution.solver, arguments.starts.options())?,
        // The seed is small enough for a generator that reads it into an `int`.
        seed: arguments
            .seed
            .unwrap_or_else(|| rand::random_range(1..1_000_000_000)),
    };
    let status = session.run()?;
    Ok(if cancel::is_interrupted() {
        ExitStatus::Interrupted
    } else {
        status
    })
}

impl Arguments {
    fn request(&self) -> Request {
        let mut flags = self.settings.clone();
        if let Some(program) = &self.program {
            flags.solution = Some(vec![program.clone()]);
        }
        Request {
            purpose: Purpose::Stress,
            paths: Vec::new(),
            flags,
            filter: Filter::default(),
            profile: self.starts.profile(),
        }
    }

    fn budget(&self) -> Budget {
        let unless_counted = self.runs.is_none().then_some(DEFAULT_DURATION);
        Budget {
            runs: self.runs.map_or(usize::MAX, usize::from),
            duration: self.duration.map(|time| time.0).or(unless_counted),
        }
    }
}

impl Session<'_> {
    fn run(&self) -> Result<ExitStatus> {
        let stress = &self.stress;
        if !stress.judge.compiles() {
            self.show_compile_error()?;
            return Ok(ExitStatus::Failed);
        }
        let (found, index) = match &self.arguments.from {
            Some(case) => (self.try_case(case)?, None),
            None => self.search()?.unzip(),
        };
        let Some(mut found) = found else {
            return Ok(ExitStatus::Passed);
        };
        let mut is_stable = stress.is_stable(&found)?;
        if is_stable {
            found = self.shrink(found, index)?;
            is_stable = cancel::is_interrupted() || stress.is_stable(&found)?;
        }
        let saved = self.save(&found)?;
        self.show_failure(&found)?;
        self.show_input(found.input(), saved.as_deref());
        if !is_stable {
            let advice = "the failure does not always repeat on this input. Look for memory that \
                is read before it is set: for C and C++, run again with --sanitize";
            self.console
                .print(&format!(" {}  {advice}\n", paint(BAD, "unstable")));
        } else if !cancel::is_interrupted() {
            self.show_diagnosis(&found)?;
        }
        match saved {
            Some(name) => self.console.say(&format!(" saved as {name}")),
            None => self
                .console
                .say(&format!(" to save it: {}", self.saving_command())),
        }
        Ok(ExitStatus::Failed)
    }

    fn try_case(&self, case: &Path) -> Result<Option<Counterexample>> {
        // Reports name a case without its `.in`.
        let with_extension = case.with_added_extension("in");
        let path = if !case.is_file() && with_extension.is_file() {
            &with_extension
        } else {
            case
        };
        let name = paths::argument_name(path);
        let mut bytes = Vec::new();
        Content::Memory(read::argument(path)?).write(&mut bytes, self.problem.streams.form)?;
        let input = Content::Memory(bytes);
        let found =
            self.stress
                .pool
                .with_worker(|worker| match self.stress.objection(worker, &input)? {
                    Some(objection) => bail!("it is invalid: {objection}; name a valid case"),
                    None => self.stress.try_input(worker, input),
                });
        let found = found.with_context(|| name.clone())?;
        let verb = if found.is_some() { "fails" } else { "passes" };
        self.console.say(&format!(" {} {verb} {name}", self.name));
        Ok(found)
    }

    /// Gives the counterexample with its index in the seed's series.
    fn search(&self) -> Result<Option<(Counterexample, usize)>> {
        let Self {
            arguments,
            console,
            seed,
            name,
            ..
        } = self;
        console.say(&format!(" seed {seed}"));
        let progress = ui::progress(*console, arguments.runs.map(usize::from));
        let started = Instant::now();
        let end = self
            .stress
            .search(*seed, &arguments.budget(), || progress.inc(1))?;
        drop(progress);
        match end {
            SearchEnd::Found { index, found } => {
                let origin = self.stress.origin(*seed, index);
                let size = phrase::counted(found.input().lines().count(), "line");
                console.say(&format!(" {name} fails {origin}, which has {size}"));
                Ok(Some((found, index)))
            }
            SearchEnd::Nothing { tried: 0 } if !cancel::is_interrupted() => {
                bail!("no input was tried; give a longer --duration")
            }
            SearchEnd::Nothing { tried } => {
                let totals = format!("no counterexample in {}", phrase::counted(tried, "input"));
                console.print(&format!(
                    " {}: {}, in {:.2} s\n",
                    escape::visible(&***name),
                    paint(GOOD, totals),
                    started.elapsed().as_secs_f64()
                ));
                Ok(None)
            }
        }
    }

    /// `index` is the place of `found` in the seed's series, if it is from there.
    fn shrink(&self, found: Counterexample, index: Option<usize>) -> Result<Counterexample> {
        match (&self.problem.roles.shrinker, index) {
            (Some(shrinker), _) => shrink(&self.stress, &**shrinker, found),
            (None, Some(index)) => {
                let rest = index + 1..self.arguments.budget().runs;
                smallest_generated(&self.stress, self.seed, rest, found)
            }
            (None, None) => {
                bail!("shrinking a case needs --validator, to tell which smaller inputs are valid")
            }
        }
    }

    /// Gives the name of the new case, if one was asked for.
    fn save(&self, found: &Counterexample) -> Result<Option<String>> {
        let extension = self.problem.new_cases.answer_extension;
        let add = |folder| corpus::add_case(folder, "stress", &found.contents, extension);
        self.arguments.save.as_deref().map(add).transpose()
    }

    fn show_compile_error(&self) -> Result<()> {
        let contents = Contents::default();
        let trial = Trial::of(&contents, &self.problem.rules.general);
        let judgement = self
            .stress
            .pool
            .with_worker(|worker| self.stress.judge.judge(worker, trial))?;
        self.show_failure(&Counterexample {
            contents,
            judgement,
        })
    }

    fn show_failure(&self, found: &Counterexample) -> Result<()> {
        // An input that failed only warm has nothing to show.
        if found.judgement.verdict() != Verdict::Ac {
            let result = self
                .stress
                .evidence(found)
                .result(self.name, &"counterexample".into())?;
            self.console
                .print(&format!("\n{}", draw::failure(&result, Naming::Case)));
        }
        Ok(())
    }

    /// The input is shown bare, so that it can be copied. One that is saved need not fill the
    /// screen.
    fn show_input(&self, input: &[u8], saved_as: Option<&str>) {
        let shown = match saved_as {
            Some(_) => escape::first_lines(input, 40).join("\n"),
            None => escape::visible_lines(input),
        };
        let heading = format!("input, {}:", phrase::counted(input.lines().count(), "line"));
        self.console
            .print(&format!(" {}\n{shown}\n\n", paint(BOLD, heading)));
    }

    fn show_diagnosis(&self, found: &Counterexample) -> Result<()> {
        let observation = Behaviour::of(&found.judgement).map(|behaviour| Observation {
            name: "this game".to_owned(),
            input: found.input().to_vec(),
            behaviour,
        });
        if let Some(finding) =
            diagnosis::diagnose(self.stress.pool, &self.stress.judge, observation)?
        {
            self.console
                .print(&draw::hints(&finding.diagnoses(self.name)));
            self.console
                .print(&draw::turning_point(&finding.case, &finding.picture));
        }
        Ok(())
    }

    fn saving_command(&self) -> String {
        let mut words = vec!["casecheck".to_owned(), "stress".to_owned()];
        if self.arguments.seed.is_none() && self.arguments.from.is_none() {
            words.extend(["--seed".to_owned(), self.seed.to_string()]);
        }
        words.extend([
            "--save".to_owned(),
            paths::name(&self.problem.new_cases.folder),
        ]);
        words.extend(
            std::env::args_os()
                .skip(2)
                .map(|word| paths::lossless(&word)),
        );
        shell_words::join(words)
    }
}
