//! `casecheck stress`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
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
use crate::explain::Evidence;
use crate::files::{paths, read};
use crate::judge::{Judgement, Task, Trial};
use crate::plan::{self, Problem, Purpose, Request, Solution};
use crate::runner::{Pool, SearchEnd};
use crate::stress::{Budget, Failure, Stress};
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
    pool: &'a Pool,
    suite: &'a Problem,
    entrant: Solution,
    stress: Stress<'a>,
    seed: u64,
}

pub fn stress(arguments: &Arguments, console: Console) -> Result<ExitStatus> {
    cancel::catch_interrupts()?;
    let pool = arguments.workers.pool(Cancel::default())?;
    let mut flags = arguments.settings.clone();
    flags.solution = arguments
        .program
        .clone()
        .map(|program| vec![program])
        .or(flags.solution);
    let near = arguments.from.as_deref().map(paths::absolute);
    let request = Request {
        purpose: Purpose::Stress,
        paths: Vec::new(),
        flags,
        filter: Filter::default(),
        profile: arguments.starts.profile(),
    };
    let notes = console.notes();
    let suite = plan::problem_near(near.as_deref(), &request, &notes)?;
    common::announce([&suite], console);
    notes.show_now();
    let Ok([entrant]) = <[_; 1]>::try_from(suite.solutions.clone()) else {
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
    let rules = suite.rules.general.clone();
    let task = Task::new(&suite, &notes);
    let referees = pool.with_worker(|worker| task.referees(worker))?;
    let stress = Stress::new(
        &pool,
        &task,
        referees,
        rules,
        &entrant.solver,
        arguments.starts.options(),
    )?;
    // Small enough for a generator that reads it into an `int`.
    let seed = arguments
        .seed
        .unwrap_or_else(|| rand::random_range(1..1_000_000_000));
    let session = Session {
        arguments,
        console,
        pool: &pool,
        suite: &suite,
        entrant,
        stress,
        seed,
    };
    let code = session.run()?;
    Ok(if cancel::is_interrupted() {
        ExitStatus::Interrupted
    } else {
        code
    })
}

impl Session<'_> {
    fn run(&self) -> Result<ExitStatus> {
        let Self {
            stress, console, ..
        } = self;
        if !stress.judge.compiles() {
            let trial = Trial {
                input: &Content::default(),
                answer: None,
                rules: &stress.rules,
            };
            self.show(
                self.pool
                    .with_worker(|worker| stress.judge.judge(worker, trial))?,
                &Contents::default(),
            )?;
            return Ok(ExitStatus::Failed);
        }
        let runs = self.arguments.runs.map_or(usize::MAX, usize::from);
        let found = match &self.arguments.from {
            Some(case) => self.known_failure(case)?.map(|failure| (None, failure)),
            None => self
                .search(runs)?
                .map(|(index, failure)| (Some(index), failure)),
        };
        let Some((index, mut failure)) = found else {
            return Ok(ExitStatus::Passed);
        };
        let mut is_stable = stress.is_stable(&failure)?;
        if is_stable {
            let shrunk = match index {
                _ if stress.can_shrink() => stress.shrink(failure)?,
                Some(index) => stress.smallest_generated(failure, self.seed, index, runs)?,
                None => bail!(
                    "shrinking a case needs --validator, to tell which smaller inputs are valid"
                ),
            };
            if !shrunk.is_minimal {
                console.note("shrinking was cut short; --from on the saved case goes on with it");
            }
            failure = shrunk.failure;
            is_stable = cancel::is_interrupted() || stress.is_stable(&failure)?;
        }
        self.report(failure, is_stable).map(|()| ExitStatus::Failed)
    }

    fn known_failure(&self, case: &Path) -> Result<Option<Failure>> {
        // Reports name a case without its `.in`.
        let with_extension =
            Some(case.with_added_extension("in")).filter(|path| !case.is_file() && path.is_file());
        let path = with_extension.as_deref().unwrap_or(case);
        let name = paths::argument_name(path);
        let mut input = Vec::new();
        Content::Memory(read::argument(path)?).write(&mut input, self.suite.streams.form)?;
        let failure =
            self.pool
                .with_worker(|worker| match self.stress.objection(worker, &input)? {
                    Some(reason) => bail!("it is invalid: {reason}; name a valid case"),
                    None => self.stress.try_input(worker, input),
                });
        let failure = failure.with_context(|| name.clone())?;
        self.console.say(&format!(
            " {} {} {name}",
            self.entrant.name,
            if failure.is_some() { "fails" } else { "passes" }
        ));
        Ok(failure)
    }

    fn search(&self, runs: usize) -> Result<Option<(usize, Failure)>> {
        let Self {
            arguments,
            console,
            seed,
            ..
        } = self;
        let duration = arguments
            .duration
            .map(|time| time.0)
            .or(arguments.runs.is_none().then_some(DEFAULT_DURATION));
        console.say(&format!(" seed {seed}"));
        let (progress, started) = (
            ui::progress(*console, arguments.runs.map(usize::from)),
            Instant::now(),
        );
        let (found, tried) = match self
            .stress
            .search(*seed, &Budget { runs, duration }, || progress.inc(1))?
        {
            SearchEnd::Found { index, found } => (Some((index, found)), 0),
            SearchEnd::Nothing { tried } => (None, tried),
        };
        drop(progress);
        let name = escape::visible(&*self.entrant.name);
        match &found {
            Some((index, failure)) => {
                let size = phrase::counted(failure.input.lines().count(), "line");
                console.say(&format!(
                    " {name} fails {}, which has {size}",
                    self.stress.origin(*seed, *index)
                ));
            }
            None if tried == 0 && !cancel::is_interrupted() => {
                bail!("no input was tried; give a longer --duration")
            }
            None => {
                let totals = paint(
                    GOOD,
                    format!("no counterexample in {}", phrase::counted(tried, "input")),
                );
                console.print(&format!(
                    " {name}: {totals}, in {:.2} s\n",
                    started.elapsed().as_secs_f64()
                ));
            }
        }
        Ok(found)
    }

    fn show(&self, judgement: Judgement, contents: &Contents) -> Result<()> {
        let evidence = Evidence {
            judge: &self.stress.judge,
            case: None,
            contents: Some(contents),
            judgement: &judgement,
        };
        let result = evidence.result(&self.entrant.name, &"counterexample".into())?;
        self.console
            .print(&format!("\n{}", draw::failure(&result, Naming::Case)));
        Ok(())
    }

    fn report(
        &self,
        Failure {
            input,
            answer,
            judgement,
        }: Failure,
        is_stable: bool,
    ) -> Result<()> {
        let Self {
            console, entrant, ..
        } = self;
        let (conduct, verdict) = (Behaviour::of(&judgement), judgement.verdict());
        let contents = Contents {
            input: Content::Memory(input.clone()),
            answer,
        };
        if verdict != Verdict::Ac {
            self.show(judgement, &contents)?;
        }
        let extension = self.suite.new_cases.answer_extension;
        let saved = self
            .arguments
            .save
            .as_ref()
            .map(|folder| corpus::add_case(folder, "stress", &contents, extension))
            .transpose()?;
        // Bare, so that it can be copied. Once it is in a file, a large one need not fill the screen.
        let shown = if saved.is_some() {
            escape::first_lines(&input, 40).join("\n")
        } else {
            escape::visible_lines(&input)
        };
        console.print(&format!(
            " {}\n{shown}\n\n",
            paint(
                BOLD,
                format!("input, {}:", phrase::counted(input.lines().count(), "line"))
            )
        ));
        if let Some(conduct) = conduct.filter(|_| {
            is_stable
                && self.suite.roles.mistakes.is_some()
                && self.suite.has_one_answer()
                && !cancel::is_interrupted()
        }) {
            let observation = Observation {
                name: "this game".to_owned(),
                input,
                behaviour: conduct,
            };
            if let Some(finding) =
                diagnosis::diagnose(self.pool, &self.stress.judge, [observation].into_iter())?
            {
                console.print(&draw::hints(&finding.diagnoses(&entrant.name)));
                console.print(&draw::turning_point(&finding.case, &finding.picture));
            }
        }
        if !is_stable {
            let advice = "Look for memory that is read before it is set: for C and C++, run again with --sanitize";
            console.print(&format!(
                " {}  the failure does not always repeat on this input. {advice}\n",
                paint(BAD, "unstable")
            ));
        }
        match saved {
            Some(name) => console.say(&format!(" saved as {name}")),
            None => console.say(&format!(" to save it: {}", self.saving_command())),
        }
        Ok(())
    }

    fn saving_command(&self) -> String {
        let mut words: Vec<_> = std::env::args_os()
            .map(|word| paths::lossless(&word))
            .collect();
        "casecheck".clone_into(&mut words[0]);
        let seed = (self.arguments.seed.is_none() && self.arguments.from.is_none())
            .then(|| ["--seed".to_owned(), self.seed.to_string()]);
        let folder = &self.suite.new_cases.folder;
        words.splice(
            2..2,
            seed.into_iter()
                .flatten()
                .chain(["--save".to_owned(), paths::name(folder)]),
        );
        shell_words::join(words)
    }
}
